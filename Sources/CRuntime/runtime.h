// Entry points that the Swift runtime, libdispatch and glibc export, but that no Swift module declares.
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <sys/auxv.h>

typedef struct {
    const char *name;
    void (*freeName)(const char *name);
    bool isStrong;
    bool isVariable;
} ObjectDBFieldInfo;

// The stored properties of a class, those of its superclasses first.
intptr_t swift_reflectionMirror_recursiveCount(const void *type);
intptr_t swift_reflectionMirror_recursiveChildOffset(const void *type, intptr_t index);
const void *swift_reflectionMirror_recursiveChildMetadata(const void *type, intptr_t index, ObjectDBFieldInfo *field);

const void *objectdb_typeDescriptor(const void *type) __asm__("swift_getTypeContextDescriptor") __attribute__((swiftcall));

// Calls `visit` with the section table of each loaded image, while it returns true.
void swift_enumerateAllMetadataSections(bool (*visit)(const void *sections, void *context), void *context);

// Retains the object and returns it, or returns null if it is null or being deinitialized.
void *swift_tryRetain(void *object);

// A number that the Swift side gives each thread, or zero. Being weak, the variable is one for the whole program.
// Without its initializer Swift emits no definition, and the name then resolves to the thread's control block.
__attribute__((weak)) _Thread_local intptr_t objectdb_threadNumberStorage = 0;
static inline intptr_t objectdb_threadNumber(void) { return objectdb_threadNumberStorage; }
static inline void objectdb_setThreadNumber(intptr_t number) { objectdb_threadNumberStorage = number; }

// The class that this thread is about to make an accessor of, or zero.
__attribute__((weak)) _Thread_local uintptr_t objectdb_accessorClassStorage = 0;
static inline uintptr_t objectdb_accessorClass(void) { return objectdb_accessorClassStorage; }
static inline void objectdb_setAccessorClass(uintptr_t type) { objectdb_accessorClassStorage = type; }

void *swift_task_getCurrent(void);
uint64_t swift_task_getJobTaskId(void *job);

// The serial executor that the running job is on. Its identity is zero if there is none.
typedef struct {
    uintptr_t identity;
    uintptr_t implementation;
} ObjectDBExecutor;
ObjectDBExecutor objectdb_currentExecutor(void) __asm__("swift_task_getCurrentExecutor") __attribute__((swiftcall));

void *dispatch_get_specific(const void *key);

// Queues by address. They go by other names here, so as not to clash with the Dispatch module's declarations.
uintptr_t objectdb_currentQueue(void) __asm__("dispatch_get_current_queue");
void objectdb_retainQueue(uintptr_t queue) __asm__("dispatch_retain");
void objectdb_releaseQueue(uintptr_t queue) __asm__("dispatch_release");
extern char objectdb_mainQueueStorage __asm__("_dispatch_main_q");
static inline uintptr_t objectdb_mainQueue(void) { return (uintptr_t)&objectdb_mainQueueStorage; }
// Queues of one kind, such as serial or concurrent, begin with the same word.
static inline uintptr_t objectdb_currentQueueKind(void) { return *(uintptr_t *)objectdb_currentQueue(); }

// The path that was passed to `exec`, or null.
static inline const char *objectdb_startedPath(void) { return (const char *)getauxval(AT_EXECFN); }
