// Shows a program the file-system calls that it and its libraries make, and lets it fail them.
//
// The program that links this defines those functions itself, so LMDB's calls come here before they reach libc.

#pragma once

typedef enum __attribute__((enum_extensibility(closed))) {
    /// May add a name to a directory, or remove one.
    DiskCallKindNaming,
    /// Changes the contents of a file.
    DiskCallKindWrite,
    /// Takes room on the disk, and changes no contents.
    DiskCallKindAllocation,
    DiskCallKindSync,
    DiskCallKindOther,
} DiskCallKind;

typedef struct {
    const char *_Nonnull name;
    DiskCallKind kind;
    /// Negative if the call takes a path.
    int descriptor;
    const char *_Nullable path;
    /// Where a write begins.
    long offset;
} DiskCall;

/// Returns the `errno` with which the call is to fail without being made, or 0.
typedef int (*DiskCallWillRun)(DiskCall call);
/// Returns the `errno` that the call is to report although it succeeded, or 0.
typedef int (*DiskCallDidSucceed)(DiskCall call, long result);

/// Installs the handlers for good, before a second thread runs. They do not see the calls that they make themselves.
void watch_disk_calls(DiskCallWillRun _Nonnull will_run, DiskCallDidSucceed _Nonnull did_succeed);
