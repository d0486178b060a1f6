#pragma once

#include <malloc.h>
#include <sqlite3.h>

// The bytes that the allocator has handed out and not got back.
static inline size_t heap_in_use(void) {
    struct mallinfo2 info = mallinfo2();
    return info.uordblks + info.hblkhd;
}
