/* Sets of characters, and what it means to ignore case. */
#include <unicase.h>

#include "modules/re/program.h"
#include "objects/text/repertoire.h"

/* Characters that match a lower-case letter without being its upper or title case. */
static const struct {
    uint16_t character, letter;
} odd_cases[] = {
    { 0xb5, 0x3bc },   { 0x130, 0x69 },   { 0x131, 0x69 },    { 0x17f, 0x73 },
    { 0x345, 0x3b9 },  { 0x3c2, 0x3c3 },  { 0x3d0, 0x3b2 },   { 0x3d1, 0x3b8 },
    { 0x3d5, 0x3c6 },  { 0x3d6, 0x3c0 },  { 0x3f0, 0x3ba },   { 0x3f1, 0x3c1 },
    { 0x3f4, 0x3b8 },  { 0x3f5, 0x3b5 },  { 0x1c80, 0x432 },  { 0x1c81, 0x434 },
    { 0x1c82, 0x43e }, { 0x1c83, 0x441 }, { 0x1c84, 0x442 },  { 0x1c85, 0x442 },
    { 0x1c86, 0x44a }, { 0x1c87, 0x463 }, { 0x1c88, 0xa64b }, { 0x1e9b, 0x1e61 },
    { 0x1e9e, 0xdf },  { 0x1fbe, 0x3b9 }, { 0x1fd3, 0x390 },  { 0x1fe3, 0x3b0 },
    { 0x2126, 0x3c9 }, { 0x212a, 0x6b },  { 0x212b, 0xe5 },   { 0xfb06, 0xfb05 },
};

uint32_t regex_lower(uint32_t character, bool unicode)
{
    return unicode && character >= 0x80 ? known_mapping(character, uc_tolower(character))
                                        : ascii_lower(character);
}

/* The same for all the characters that match one another. */
static uint32_t fold(uint32_t character)
{
    for (size_t i = 0; i < COUNT_OF(odd_cases) && odd_cases[i].character <= character; i++) {
        if (odd_cases[i].character == character)
            return odd_cases[i].letter;
    }
    return regex_lower(character, true);
}

bool regex_has_case(uint32_t character, bool unicode)
{
    return unicode ? char_is(character, CHAR_CASED) : ascii_is(character, CHAR_CASED);
}

static bool in_ranges(const CharSet *set, const CharRange *ranges, uint32_t character)
{
    for (uint32_t i = set->first_range; i < set->first_range + set->range_count; i++) {
        if (character >= ranges[i].first && character <= ranges[i].last)
            return true;
    }
    return false;
}

static bool other_case_in_ranges(const CharSet *set, const CharRange *ranges, uint32_t character)
{
    if (!set->unicode)
        return in_ranges(set, ranges, character ^ 32);
    uint32_t letter = fold(character);
    const uint32_t forms[] = { letter, known_mapping(letter, uc_toupper(letter)),
                               known_mapping(letter, uc_totitle(letter)) };
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        if (in_ranges(set, ranges, forms[i]) && fold(forms[i]) == letter)
            return true;
    }
    for (size_t i = 0; i < COUNT_OF(odd_cases); i++) {
        if (odd_cases[i].letter == letter && in_ranges(set, ranges, odd_cases[i].character))
            return true;
    }
    return false;
}

static inline bool in_category(const CharSet *set, unsigned category, unsigned classes,
                               uint32_t character)
{
    if (!(set->categories & (category | category << 1)))
        return false;
    bool inside = set->unicode ? char_is(character, classes) : ascii_is(character, classes);
    return set->categories & (inside ? category : category << 1);
}

static inline bool in_categories(const CharSet *set, uint32_t character)
{
    return in_category(set, CATEGORY_DIGIT, CHAR_DECIMAL, character) ||
           in_category(set, CATEGORY_SPACE, set->unicode ? CHAR_SPACE : CHAR_BYTE_SPACE,
                       character) ||
           in_category(set, CATEGORY_WORD, CHAR_WORD, character);
}

bool charset_test(const CharSet *set, const CharRange *ranges, uint32_t character)
{
    bool member = in_ranges(set, ranges, character) || in_categories(set, character) ||
                  (set->ignore_case && regex_has_case(character, set->unicode) &&
                   other_case_in_ranges(set, ranges, character));
    return member != set->negated;
}

static void include_ascii(CharSet *set, uint32_t character)
{
    set->ascii[character >> 6] |= UINT64_C(1) << (character & 63);
}

void charset_finish(CharSet *set, const CharRange *ranges)
{
    for (uint32_t i = set->first_range; i < set->first_range + set->range_count; i++) {
        for (uint32_t character = ranges[i].first; character <= ranges[i].last && character < 0x80;
             character++)
            include_ascii(set, character);
    }
    for (uint32_t character = 0; set->categories && character < 0x80; character++) {
        if (in_categories(set, character))
            include_ascii(set, character);
    }
    if (set->ignore_case) {
        for (size_t i = 0; set->unicode && i < COUNT_OF(odd_cases); i++) {
            if (odd_cases[i].letter < 0x80 && in_ranges(set, ranges, odd_cases[i].character))
                include_ascii(set, odd_cases[i].letter);
        }
        /* The two cases of a letter are 32 apart, in the second word. */
        uint64_t letters = (set->ascii[1] | set->ascii[1] >> 32) & 0x07fffffe;
        set->ascii[1] |= letters | letters << 32;
    }
    if (set->negated) {
        set->ascii[0] = ~set->ascii[0];
        set->ascii[1] = ~set->ascii[1];
    }
}
