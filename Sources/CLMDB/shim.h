#pragma once

#if !__has_include(<lmdb.h>)
#error "ObjectDB needs LMDB. On Debian or Ubuntu: apt-get install liblmdb-dev. On Fedora: dnf install lmdb-devel."
#endif
#include <lmdb.h>

// The previews of 1.0 call themselves 0.9.90.
#if MDB_VERSION_FULL >= MDB_VERINT(0, 9, 90)
#error "ObjectDB needs LMDB 0.9, and this is LMDB 1.0 or later, which has another file format. Install LMDB 0.9."
#endif

#include <linux/membarrier.h>
#include <linux/stat.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/syscall.h>
#include <sys/sysmacros.h>

// glibc declares these only under _GNU_SOURCE, which Swift's Glibc module does not define.
int memfd_create(const char *name, unsigned int flags);
int statx(int directory, const char *path, int flags, unsigned int mask, struct statx *status);
long syscall(long number, ...);
int syncfs(int descriptor);
int renameat2(int from_directory, const char *from, int to_directory, const char *to, unsigned int flags);

static inline dev_t objectdb_device(unsigned int major, unsigned int minor) { return makedev(major, minor); }

// The two halves of a memory barrier: one that costs the frequent side nothing, and one that makes every thread of the
// process pass a real barrier. The second returns whether the system could.
static inline void objectdb_light_barrier(void) { __atomic_signal_fence(__ATOMIC_SEQ_CST); }
static inline bool objectdb_heavy_barrier(void) {
    return syscall(SYS_membarrier, MEMBARRIER_CMD_PRIVATE_EXPEDITED, 0, 0) == 0
        || (syscall(SYS_membarrier, MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED, 0, 0) == 0
            && syscall(SYS_membarrier, MEMBARRIER_CMD_PRIVATE_EXPEDITED, 0, 0) == 0);
}

static inline void objectdb_prefetch(const void *address) { __builtin_prefetch(address); }

// Makes an environment begin transactions again after it failed to write a meta page, and returns whether it could.
//
// LMDB's own remedy is to close and reopen, which would unmap what the process's readers are reading. It has no call
// that clears its flag, so this relies on the first fields of MDB_env, which all of 0.9 shares, after checking them.
static inline bool objectdb_clear_fatal_error(MDB_env *environment) {
    const uint32_t fatal_error = 0x80000000, public_flags = 0x07ffffff;
    struct { int data_descriptor, lock_descriptor, meta_descriptor; uint32_t flags; } *fields = (void *)environment;
    int descriptor;
    unsigned int flags;
    if (mdb_env_get_fd(environment, &descriptor) != 0 || mdb_env_get_flags(environment, &flags) != 0) return false;
    if (fields->data_descriptor != descriptor) return false;
    if ((__atomic_load_n(&fields->flags, __ATOMIC_RELAXED) & public_flags) != flags) return false;
    __atomic_fetch_and(&fields->flags, ~fatal_error, __ATOMIC_RELAXED);
    return true;
}
