#include "sandbox/wire/codec.h"

static void put(WireWriter *writer, const void *data, size_t size)
{
    if (writer->failed || size > writer->capacity - writer->size) {
        writer->failed = true;
        return;
    }
    if (writer->data && size)
        memcpy(writer->data + writer->size, data, size);
    writer->size += size;
}

void wire_put_u32(WireWriter *writer, uint32_t value)
{
    put(writer, &value, sizeof value);
}

void wire_put_u64(WireWriter *writer, uint64_t value)
{
    put(writer, &value, sizeof value);
}

void wire_put_bytes(WireWriter *writer, Bytes bytes)
{
    if (bytes.size > UINT32_MAX)
        writer->failed = true;
    wire_put_u32(writer, (uint32_t)bytes.size);
    put(writer, bytes.data, bytes.size);
}

void wire_put_string(WireWriter *writer, const char *text)
{
    wire_put_bytes(writer, (Bytes){ text, strlen(text) + 1 });
}

/* The one place where input is consumed, and so the one bounds check. */
static Bytes take(WireReader *reader, size_t size)
{
    if (reader->failed || size > reader->rest.size) {
        reader->failed = true;
        return (Bytes){ 0 };
    }
    if (size == 0)
        return (Bytes){ 0 };
    Bytes taken = { reader->rest.data, size };
    reader->rest.data += size;
    reader->rest.size -= size;
    return taken;
}

static void get(WireReader *reader, void *value, size_t size)
{
    Bytes taken = take(reader, size);
    if (taken.data)
        memcpy(value, taken.data, size);
}

uint32_t wire_get_u32(WireReader *reader)
{
    uint32_t value = 0;
    get(reader, &value, sizeof value);
    return value;
}

uint64_t wire_get_u64(WireReader *reader)
{
    uint64_t value = 0;
    get(reader, &value, sizeof value);
    return value;
}

Bytes wire_get_bytes(WireReader *reader)
{
    return take(reader, wire_get_u32(reader));
}

const char *wire_get_string(WireReader *reader)
{
    Bytes bytes = wire_get_bytes(reader);
    if (bytes.size && memchr(bytes.data, '\0', bytes.size) == bytes.data + bytes.size - 1)
        return bytes.data;
    reader->failed = true;
    return "";
}
