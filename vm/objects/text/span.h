/* What str, bytes and bytearray have in common: a run of characters of one width. */
#pragma once
#include "runtime/runtime.h"

typedef struct Span {
    const void *data;
    int64_t length;
    unsigned width; /* bytes a character: 1, 2 or 4 */
} Span;

enum {
    UNICODE_MAX = 0x10ffff
};

static inline Span span_of_str(const Str *string)
{
    return (Span){ string->data, string->length, str_width(string) };
}

static inline Span span_of_view(ByteView view)
{
    return (Span){ view.data, view.length, 1 };
}

static inline uint32_t span_at(Span span, int64_t index)
{
    if (LIKELY(span.width == 1))
        return ((const uint8_t *)span.data)[index];
    if (span.width == 2)
        return ((const uint16_t *)span.data)[index];
    return ((const uint32_t *)span.data)[index];
}

static inline Span span_slice(Span span, int64_t start, int64_t end)
{
    return (Span){ (const char *)span.data + start * span.width, end - start, span.width };
}

static inline void char_store(void *data, unsigned width, int64_t index, uint32_t character)
{
    if (LIKELY(width == 1))
        ((uint8_t *)data)[index] = (uint8_t)character;
    else if (width == 2)
        ((uint16_t *)data)[index] = (uint16_t)character;
    else
        ((uint32_t *)data)[index] = character;
}

/* A "widest" is the OR of some characters: enough to tell their width and whether all are ASCII. */
static inline unsigned width_for(uint32_t widest)
{
    return widest < 0x100 ? 1 : widest < 0x10000 ? 2 : 4;
}

static inline uint32_t str_widest(const Str *string)
{
    if (str_is_ascii(string))
        return 0x7f;
    return str_width(string) == 1 ? 0xff : str_width(string) == 2 ? 0xffff : 0x1fffff;
}

uint32_t span_widest(Span span);
/* Stores the characters from index `at` of `data`. Each must fit in `width`. */
void span_copy(void *data, unsigned width, int64_t at, Span span);
bool span_equal(Span left, Span right);
/* Negative, zero or positive. */
int span_compare(Span left, Span right);

enum {
    NOT_FOUND = -1,
    SEARCH_FAILED = -2
};

/* The index of the first or last occurrence. They charge for as much as they look at. */
MUST_USE int64_t span_find(Vm *vm, Span haystack, Span needle);
MUST_USE int64_t span_find_last(Vm *vm, Span haystack, Span needle);
/* Occurrences that do not overlap, up to `most`; or SEARCH_FAILED. */
MUST_USE int64_t span_count(Vm *vm, Span haystack, Span needle, int64_t most);
/* Costs no steps. */
int64_t span_find_char(Span haystack, uint32_t character);

/* An exact str for the caller to fill with characters that need just the width of `widest`. Pass
 * it through str_finish, which swaps in the shared strings. These three cost no steps. */
MUST_USE Str *str_allocate(Vm *vm, int64_t length, uint32_t widest);
MUST_USE Value str_from_span(Vm *vm, Span span);
/* The same text as an instance of exactly `type`. */
MUST_USE Value str_as_type(Vm *vm, Value string, Type *type);

static inline Value str_finish(Vm *vm, const Str *string)
{
    if (string->length == 1 && str_width(string) == 1)
        return vm->latin1[*(const uint8_t *)string->data];
    return string->length == 0 ? vm->empty_str : from_object(string);
}

static inline Value str_exact(Vm *vm, Value string)
{
    return is_exact(string, TYPE_STR) ? string : str_as_type(vm, string, vm->types[TYPE_STR]);
}

void str_trace(Vm *vm, Object *object);

void text_add_span(TextBuilder *text, Span span);
/* \xhh, \uhhhh or \Uhhhhhhhh, whichever is shortest. */
void text_add_escape(TextBuilder *text, uint32_t character);
/* As in the repr of text: \n and the like, a backslash before what is printable, else the above. */
void text_add_literal_escape(TextBuilder *text, uint32_t character);
/* For a builder that was given only characters below 256. */
MUST_USE Value text_finish_bytes(TextBuilder *text);

static inline Span span_of_builder(const TextBuilder *text)
{
    return (Span){ text->data ? text->data : "", text->length, width_for(text->widest) };
}

/* Writes one to four bytes; surrogates are encoded too. */
static inline size_t utf8_put(uint8_t *out, uint32_t character)
{
    if (character < 0x80) {
        out[0] = (uint8_t)character;
        return 1;
    }
    size_t size = character < 0x800 ? 2 : character < 0x10000 ? 3 : 4;
    for (size_t i = size - 1; i > 0; i--, character >>= 6)
        out[i] = (uint8_t)(0x80 | (character & 0x3f));
    out[0] = (uint8_t)((0xf00 >> size) | character);
    return size;
}

/* Reads the character at *at and steps past it. Lenient: what is malformed gives U+FFFD. */
uint32_t utf8_take(const uint8_t *data, size_t size, size_t *at);
size_t utf8_size(Span span);
