/* bytes and bytearray. */
#pragma once
#include "runtime/type.h"

typedef struct Bytes {
    Object head;
    int64_t length;
    int64_t hash;   /* 0 until it is first needed */
    uint8_t data[]; /* with a NUL after the last */
} Bytes;

static inline bool is_bytes(Value value)
{
    return has_layout(value, TYPE_BYTES);
}

static inline Bytes *as_bytes(Value value)
{
    return (Bytes *)as_object(value);
}

/* Zeroed, for the caller to fill. */
MUST_USE Bytes *bytes_new(Vm *vm, int64_t length);
MUST_USE Value bytes_from(Vm *vm, const void *data, size_t size);

/* The contents of a bytes-like object. They stay readable, but may go stale if Python code runs. */
typedef struct ByteView {
    uint8_t *data;
    int64_t length;
    bool writable;
} ByteView;

/* False, with nothing raised, if the value is not bytes-like. */
bool byte_view_of(Vm *vm, Value value, ByteView *view);
/* Else TypeError, "a bytes-like object is required, not ...". */
MUST_USE bool arg_bytes(Vm *vm, Value value, ByteView *view);
