#undef _FORTIFY_SOURCE
#define _GNU_SOURCE
#include "DiskCalls.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

static DiskCallWillRun will_run;
static DiskCallDidSucceed did_succeed;
static _Thread_local bool is_in_handler;

void watch_disk_calls(DiskCallWillRun before, DiskCallDidSucceed after) {
    will_run = before;
    did_succeed = after;
}

/// Asks a handler, and returns whether the call is to fail. LMDB reads `errno` even after a success, so that is kept.
static bool fails(DiskCall call, const long *result) {
    if (!will_run || is_in_handler) return false;
    int saved = errno;
    is_in_handler = true;
    int error = result ? did_succeed(call, *result) : will_run(call);
    is_in_handler = false;
    errno = error ? error : saved;
    return error != 0;
}

#define REAL(function) ((__typeof__(function) *)dlsym(RTLD_NEXT, #function))

/// The body of a function that returns -1 and sets `errno` when it fails.
#define WATCH(function, kind, descriptor, path, offset, ...)                       \
    DiskCall call = {#function, DiskCallKind##kind, descriptor, path, offset};     \
    if (fails(call, NULL)) return -1;                                              \
    long result = REAL(function)(__VA_ARGS__);                                     \
    return result >= 0 && fails(call, &result) ? -1 : result

// Names

int open(const char *path, int flags, ...) {
    va_list rest;
    va_start(rest, flags);
    mode_t mode = flags & (O_CREAT | O_TMPFILE) ? va_arg(rest, mode_t) : 0;
    va_end(rest);
    WATCH(open, Naming, -1, path, 0, path, flags, mode);
}

int mkstemp(char *path) { WATCH(mkstemp, Naming, -1, path, 0, path); }
int link(const char *from, const char *to) { WATCH(link, Naming, -1, to, 0, from, to); }
int unlink(const char *path) { WATCH(unlink, Naming, -1, path, 0, path); }
int rename(const char *from, const char *to) { WATCH(rename, Naming, -1, to, 0, from, to); }

int renameat2(int from_directory, const char *from, int to_directory, const char *to, unsigned int flags) {
    WATCH(renameat2, Naming, -1, to, 0, from_directory, from, to_directory, to, flags);
}

// Contents

ssize_t pwrite(int file, const void *bytes, size_t count, off_t offset) {
    WATCH(pwrite, Write, file, NULL, offset, file, bytes, count, offset);
}

ssize_t writev(int file, const struct iovec *parts, int count) {
    WATCH(writev, Write, file, NULL, REAL(lseek)(file, 0, SEEK_CUR), file, parts, count);
}

int ftruncate(int file, off_t size) { WATCH(ftruncate, Allocation, file, NULL, 0, file, size); }

int posix_fallocate(int file, off_t offset, off_t count) {
    DiskCall call = {"posix_fallocate", DiskCallKindAllocation, file, NULL, offset};
    return fails(call, NULL) ? errno : REAL(posix_fallocate)(file, offset, count);
}

int fsync(int file) { WATCH(fsync, Sync, file, NULL, 0, file); }
int fdatasync(int file) { WATCH(fdatasync, Sync, file, NULL, 0, file); }

// Questions

ssize_t pread(int file, void *bytes, size_t count, off_t offset) {
    WATCH(pread, Other, file, NULL, offset, file, bytes, count, offset);
}

off_t lseek(int file, off_t offset, int origin) { WATCH(lseek, Other, file, NULL, 0, file, offset, origin); }
int fstat(int file, struct stat *status) { WATCH(fstat, Other, file, NULL, 0, file, status); }
int stat(const char *path, struct stat *status) { WATCH(stat, Other, -1, path, 0, path, status); }
int lstat(const char *path, struct stat *status) { WATCH(lstat, Other, -1, path, 0, path, status); }

int statx(int directory, const char *path, int flags, unsigned int mask, struct statx *status) {
    WATCH(statx, Other, -1, path, 0, directory, path, flags, mask, status);
}

char *realpath(const char *path, char *resolved) {
    DiskCall call = {"realpath", DiskCallKindOther, -1, path, 0};
    if (fails(call, NULL)) return NULL;
    // An old glibc answers dlsym with the realpath that needs a buffer.
    return resolved ? REAL(realpath)(path, resolved) : canonicalize_file_name(path);
}

// Locks. Releasing one needs nothing that could run out, so it never fails.

int flock(int file, int operation) {
    if (operation == LOCK_UN) return REAL(flock)(file, operation);
    WATCH(flock, Other, file, NULL, 0, file, operation);
}

int fcntl(int file, int command, ...) {
    va_list rest;
    va_start(rest, command);
    struct flock *lock = va_arg(rest, struct flock *);
    va_end(rest);
    bool is_about_lock = command == F_GETLK || command == F_SETLK || command == F_SETLKW || command == F_OFD_GETLK ||
                         command == F_OFD_SETLK || command == F_OFD_SETLKW;
    if (!is_about_lock || lock->l_type == F_UNLCK) return REAL(fcntl)(file, command, lock);
    WATCH(fcntl, Other, file, NULL, 0, file, command, lock);
}
