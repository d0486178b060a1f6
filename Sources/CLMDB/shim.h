#pragma once

#if !__has_include(<lmdb.h>)
#error "ObjectDB needs LMDB. On Debian or Ubuntu: apt-get install liblmdb-dev. On Fedora: dnf install lmdb-devel."
#endif
#include <lmdb.h>

// glibc declares this only under _GNU_SOURCE, which Swift's Glibc module does not define.
int memfd_create(const char *name, unsigned int flags);
