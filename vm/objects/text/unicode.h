/* What Python makes of the Unicode character database. */
#pragma once
#include "objects/text/span.h"

typedef enum CharClass {
    CHAR_LOWER = 1 << 0,
    CHAR_UPPER = 1 << 1,
    CHAR_TITLE = 1 << 2,
    CHAR_ALPHA = 1 << 3,
    CHAR_DECIMAL = 1 << 4,
    CHAR_DIGIT = 1 << 5,
    CHAR_NUMERIC = 1 << 6,
    CHAR_SPACE = 1 << 7,      /* as str.isspace */
    CHAR_BYTE_SPACE = 1 << 8, /* as bytes.isspace */
    CHAR_LINE_BREAK = 1 << 9,
    CHAR_PRINTABLE = 1 << 10,
    CHAR_UNDERSCORE = 1 << 11,
    CHAR_CASED = CHAR_LOWER | CHAR_UPPER | CHAR_TITLE,
    CHAR_ALNUM = CHAR_ALPHA | CHAR_NUMERIC,
    CHAR_WORD = CHAR_ALNUM | CHAR_UNDERSCORE,
} CharClass;

extern const uint16_t ascii_classes[128];
bool wide_char_is(uint32_t character, unsigned classes);

/* Whether it is in any of the `classes`. */
static inline bool ascii_is(uint32_t character, unsigned classes)
{
    return character < 0x80 && (ascii_classes[character] & classes);
}

static inline bool char_is(uint32_t character, unsigned classes)
{
    return LIKELY(character < 0x80) ? ascii_classes[character] & classes
                                    : wide_char_is(character, classes);
}

static inline uint32_t ascii_lower(uint32_t character)
{
    return character - 'A' < 26 ? character + 32 : character;
}

static inline uint32_t ascii_upper(uint32_t character)
{
    return character - 'a' < 26 ? character - 32 : character;
}

/* 0 to 15, or -1. */
static inline int hex_digit_value(uint32_t character)
{
    if (character - '0' < 10)
        return (int)(character - '0');
    return (character | 32) - 'a' < 6 ? (int)((character | 32) - 'a' + 10) : -1;
}

static inline bool is_surrogate(uint32_t character)
{
    return character - 0xd800 < 0x800;
}

static inline uint32_t surrogates_join(uint32_t high, uint32_t low)
{
    return 0x10000 + ((high & 0x3ff) << 10 | (low & 0x3ff));
}

static inline uint32_t high_surrogate_of(uint32_t character)
{
    return 0xd800 | (character - 0x10000) >> 10;
}

static inline uint32_t low_surrogate_of(uint32_t character)
{
    return 0xdc00 | (character & 0x3ff);
}

typedef enum LetterCase {
    CASE_LOWER,
    CASE_UPPER,
    CASE_TITLE,
    CASE_FOLD
} LetterCase;

enum {
    CASE_MAPPING_MAX = 3,
    CHAR_NAME_MAX = 256
};

/* The full mapping, without regard to context. Returns how many characters it stored. */
int char_to_case(uint32_t character, LetterCase wanted, uint32_t mapped[CASE_MAPPING_MAX]);
bool char_is_case_ignorable(uint32_t character);
/* False if it has none. */
bool char_numeric_value(uint32_t character, double *number);
bool char_name(uint32_t character, char name[CHAR_NAME_MAX]);
/* Ignores case, and knows aliases too. */
bool char_by_name(const char *name, size_t size, uint32_t *character);
