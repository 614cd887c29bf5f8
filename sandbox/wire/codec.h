/* sandbox/wire/codec.h - length-prefixed values in a buffer, in the host's byte order.
 * Both ends latch their first failure: go on as if all were well, and test `failed` at the end. */
#pragma once
#include <stdint.h>

#include "sandbox/bytes.h"

/* With `data` NULL it only measures. */
typedef struct {
    char *data;
    size_t capacity, size;
    bool failed;
} WireWriter;

void wire_put_u32(WireWriter *writer, uint32_t value);
void wire_put_u64(WireWriter *writer, uint64_t value);
void wire_put_bytes(WireWriter *writer, Bytes bytes);
void wire_put_string(WireWriter *writer, const char *text);

/* After a failure every value reads as zero or empty. What is read points into `rest`. */
typedef struct {
    Bytes rest;
    bool failed;
} WireReader;

uint32_t wire_get_u32(WireReader *reader);
uint64_t wire_get_u64(WireReader *reader);
Bytes wire_get_bytes(WireReader *reader);
const char *wire_get_string(WireReader *reader);
