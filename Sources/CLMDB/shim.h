#pragma once

#if !__has_include(<lmdb.h>)
#error "ObjectDB needs LMDB. On Debian or Ubuntu: apt-get install liblmdb-dev. On Fedora: dnf install lmdb-devel."
#endif
#include <lmdb.h>
#include <linux/stat.h>
#include <sys/sysmacros.h>

// glibc declares these only under _GNU_SOURCE, which Swift's Glibc module does not define.
int memfd_create(const char *name, unsigned int flags);
int statx(int directory, const char *path, int flags, unsigned int mask, struct statx *status);
int renameat2(int from_directory, const char *from, int to_directory, const char *to, unsigned int flags);

static inline dev_t objectdb_device(unsigned int major, unsigned int minor) { return makedev(major, minor); }
