/* Making strings: from C data, by slicing, by joining and by appending. */
#include "objects/text/span.h"

/* The characters are in an AppendBuffer, not after the Str. */
enum {
    STR_IN_BUFFER = STR_FIRST_FREE_FLAG
};

/* Holds the characters of several strings, each a prefix of the next. Only the longest, whose
 * length is `used`, may be extended in place. */
typedef struct AppendBuffer {
    uint32_t used, capacity;
    char data[];
} AppendBuffer;

enum {
    BUFFERED_LENGTH_MIN = 96,
    BUFFERED_LENGTH_MAX = INT32_MAX
};

static AppendBuffer *buffer_of(const Str *string)
{
    return (AppendBuffer *)string->data - 1;
}

void str_trace(Vm *vm, Object *object)
{
    if (object->flags & STR_IN_BUFFER)
        heap_mark(vm, from_object(buffer_of((Str *)object)));
}

static Str *str_prepare(Str *string, int64_t length, uint32_t widest)
{
    if (string) {
        string->head.flags = widest < 0x80 ? STR_ASCII : 0;
        string->head.extra = (uint16_t)width_for(widest);
        string->length = length;
        string->data = string + 1;
    }
    return string;
}

Str *str_allocate(Vm *vm, int64_t length, uint32_t widest)
{
    size_t size = array_size(sizeof(Str), length, width_for(widest));
    return str_prepare(heap_object(vm, TYPE_STR, size), length, widest);
}

static inline Value str_from_measured(Vm *vm, Span span, uint32_t widest)
{
    if (span.length == 0)
        return vm->empty_str;
    if (span.length == 1 && widest < 0x100)
        return vm->latin1[span_at(span, 0)];
    Str *string = str_allocate(vm, span.length, widest);
    if (string)
        span_copy(string->data, str_width(string), 0, span);
    return object_or_error(string);
}

Value str_from_span(Vm *vm, Span span)
{
    return str_from_measured(vm, span, span_widest(span));
}

Value str_as_type(Vm *vm, Value string, Type *type)
{
    const Str *source = as_str(string);
    size_t size = (size_t)source->length * str_width(source);
    if (!meter_charge(vm, cost_of_copying((int64_t)size)))
        return VALUE_ERROR;
    if (type == vm->types[TYPE_STR])
        return str_from_measured(vm, span_of_str(source), str_widest(source));
    Str *copy =
        str_prepare(object_new(vm, type, sizeof(Str) + size), source->length, str_widest(source));
    if (copy)
        memcpy(copy->data, source->data, size);
    return object_or_error(copy);
}

Value str_from_ascii(Vm *vm, const char *text, size_t size)
{
    return str_from_measured(vm, (Span){ text, (int64_t)size, 1 }, 0x7f);
}

Value str_from_utf8(Vm *vm, const char *text, size_t size)
{
    if (span_widest((Span){ text, (int64_t)size, 1 }) < 0x80)
        return str_from_ascii(vm, text, size);
    const uint8_t *bytes = (const uint8_t *)text;
    int64_t length = 0;
    uint32_t widest = 0;
    for (size_t at = 0; at < size; length++)
        widest |= utf8_take(bytes, size, &at);
    Str *string = str_allocate(vm, length, widest);
    if (!string)
        return VALUE_ERROR;
    size_t at = 0;
    for (int64_t i = 0; i < length; i++)
        char_store(string->data, str_width(string), i, utf8_take(bytes, size, &at));
    return str_finish(vm, string);
}

Value str_from_c(Vm *vm, const char *text)
{
    return str_from_utf8(vm, text, strlen(text));
}

Value str_from_char(Vm *vm, uint32_t character)
{
    if (LIKELY(character < 0x100))
        return vm->latin1[character];
    return str_from_measured(vm, (Span){ &character, 1, 4 }, character);
}

Value str_from_chars(Vm *vm, const uint32_t *characters, int64_t count)
{
    return str_from_span(vm, (Span){ characters, count, 4 });
}

const char *str_to_utf8(Vm *vm, Value string, size_t *size)
{
    Span span = span_of_str(as_str(string));
    bool ascii = str_is_ascii(as_str(string));
    if (!meter_charge(vm, ascii ? cost_of_copying(span.length) : cost_of_scanning(span.length)))
        return NULL;
    size_t total = ascii ? (size_t)span.length : utf8_size(span);
    uint8_t *bytes = heap_bytes(vm, total + 1);
    if (!bytes)
        return NULL;
    if (ascii) {
        memcpy(bytes, span.data, total);
    } else {
        uint8_t *out = bytes;
        for (int64_t i = 0; i < span.length; i++)
            out += utf8_put(out, span_at(span, i));
    }
    if (size)
        *size = total;
    return (const char *)bytes;
}

int str_compare(const Str *left, const Str *right)
{
    int order = span_compare(span_of_str(left), span_of_str(right));
    return (order > 0) - (order < 0);
}

bool str_equal_c(const Str *string, const char *ascii)
{
    return span_equal(span_of_str(string), (Span){ ascii, (int64_t)strlen(ascii), 1 });
}

Value str_substring(Vm *vm, Value string, int64_t start, int64_t end)
{
    const Str *source = as_str(string);
    if (end - start == source->length && is_exact(string, TYPE_STR))
        return string;
    Span part = span_slice(span_of_str(source), start, end);
    if (!meter_charge(vm, cost_of_copying(part.length * part.width)))
        return VALUE_ERROR;
    return str_from_measured(vm, part, str_is_ascii(source) ? 0x7f : span_widest(part));
}

/* Appending to the longest string of a buffer pays only for what is added: the buffer grows by half
 * when it is full, and the copying that this takes was paid for as it filled. */
static Value concat_buffered(Vm *vm, const Str *left, const Str *right, uint32_t widest)
{
    int64_t length = left->length + right->length;
    unsigned width = width_for(widest);
    AppendBuffer *buffer = left->head.flags & STR_IN_BUFFER ? buffer_of(left) : NULL;
    bool extends = buffer && buffer->used == left->length && str_width(left) == width;
    if (!meter_charge(vm, cost_of_copying((extends ? right->length : length) * width)))
        return VALUE_ERROR;
    if (!extends || length > buffer->capacity) {
        int64_t capacity = extends ? length + length / 2 : length;
        AppendBuffer *fresh = heap_bytes(vm, array_size(sizeof *fresh, capacity, width));
        if (!fresh)
            return VALUE_ERROR;
        fresh->capacity = (uint32_t)capacity;
        span_copy(fresh->data, width, 0, span_of_str(left));
        if (extends)
            buffer->used = 0; /* so that this copy is free only once */
        buffer = fresh;
    }
    Str *result = str_prepare(heap_object(vm, TYPE_STR, sizeof(Str)), length, widest);
    if (!result)
        return VALUE_ERROR;
    span_copy(buffer->data, width, left->length, span_of_str(right));
    buffer->used = (uint32_t)length;
    result->data = buffer->data;
    result->head.flags |= STR_IN_BUFFER;
    return from_object(result);
}

Value str_concat(Vm *vm, Value left, Value right)
{
    const Str *first = as_str(left), *second = as_str(right);
    if (first->length == 0 || second->length == 0)
        return str_exact(vm, first->length == 0 ? right : left);
    int64_t length = first->length + second->length;
    uint32_t widest = str_widest(first) | str_widest(second);
    if (first->length >= BUFFERED_LENGTH_MIN && length <= BUFFERED_LENGTH_MAX)
        return concat_buffered(vm, first, second, widest);
    unsigned width = width_for(widest);
    Str *result =
        meter_charge(vm, cost_of_copying(length * width)) ? str_allocate(vm, length, widest) : NULL;
    if (!result)
        return VALUE_ERROR;
    span_copy(result->data, width, 0, span_of_str(first));
    span_copy(result->data, width, first->length, span_of_str(second));
    return from_object(result);
}

Value str_join_parts(Vm *vm, Value separator, const Value *parts, int64_t count)
{
    if (count <= 1)
        return count == 0 ? vm->empty_str : str_exact(vm, parts[0]);
    Span between = span_of_str(as_str(separator));
    uint32_t widest = str_widest(as_str(separator));
    __int128 total = (__int128)between.length * (count - 1);
    for (int64_t i = 0; i < count; i++) {
        total += as_str(parts[i])->length;
        widest |= str_widest(as_str(parts[i]));
    }
    if (total > SMALL_INT_MAX / 4)
        return vm_raise(vm, EXC_OVERFLOW_ERROR, "join() result is too long for a Python string");
    unsigned width = width_for(widest);
    if (!meter_charge(vm, cost_of_scanning(count) + cost_of_copying((int64_t)total * width)))
        return VALUE_ERROR;
    Str *result = str_allocate(vm, (int64_t)total, widest);
    if (!result)
        return VALUE_ERROR;
    for (int64_t i = 0, at = 0; i < count; i++) {
        if (i > 0 && between.length > 0) {
            span_copy(result->data, width, at, between);
            at += between.length;
        }
        const Str *part = as_str(parts[i]);
        if (width == 1 && part->length == 1)
            ((uint8_t *)result->data)[at] = *(const uint8_t *)part->data;
        else
            span_copy(result->data, width, at, span_of_str(part));
        at += part->length;
    }
    return str_finish(vm, result);
}
