#pragma once

#if !__has_include(<sqlite3.h>) || !__has_include(<zlib.h>)
#error "The trait CoreDataImport needs SQLite and zlib. On Debian or Ubuntu: apt-get install libsqlite3-dev zlib1g-dev. On Fedora: dnf install sqlite-devel zlib-devel."
#endif
#include <sqlite3.h>
#include <zlib.h>
