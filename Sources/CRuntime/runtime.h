// Entry points that the Swift runtime and libdispatch export, but that no Swift module declares.
#pragma once

#include <stdbool.h>
#include <stdint.h>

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

// Calls `visit` with the section table of each loaded image, while it returns true.
void swift_enumerateAllMetadataSections(bool (*visit)(const void *sections, void *context), void *context);

void *swift_task_getCurrent(void);
uint64_t swift_task_getJobTaskId(void *job);

void *dispatch_get_specific(const void *key);
