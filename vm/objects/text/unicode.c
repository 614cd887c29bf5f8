/* Character properties, case mappings and names, from libunistring. */
#include "objects/text/unicode.h"

#include <stdio.h>
#include <stdlib.h>
#include <unicase.h>
#include <unictype.h>
#include <uniname.h>

#include "objects/text/repertoire.h"

const uint16_t ascii_classes[128] = {
    ['\t'] = CHAR_SPACE | CHAR_BYTE_SPACE,
    ['\n' ... '\r'] = CHAR_SPACE | CHAR_BYTE_SPACE | CHAR_LINE_BREAK,
    [0x1c ... 0x1e] = CHAR_SPACE | CHAR_LINE_BREAK,
    [0x1f] = CHAR_SPACE,
    [' '] = CHAR_SPACE | CHAR_BYTE_SPACE | CHAR_PRINTABLE,
    ['!' ... '/'] = CHAR_PRINTABLE,
    ['0' ... '9'] = CHAR_DECIMAL | CHAR_DIGIT | CHAR_NUMERIC | CHAR_PRINTABLE,
    [':' ... '@'] = CHAR_PRINTABLE,
    ['A' ... 'Z'] = CHAR_UPPER | CHAR_ALPHA | CHAR_PRINTABLE,
    ['[' ... '^'] = CHAR_PRINTABLE,
    ['_'] = CHAR_UNDERSCORE | CHAR_PRINTABLE,
    ['`'] = CHAR_PRINTABLE,
    ['a' ... 'z'] = CHAR_LOWER | CHAR_ALPHA | CHAR_PRINTABLE,
    ['{' ... '~'] = CHAR_PRINTABLE,
};

/* Numerals of the Unihan database, which libunistring leaves out. */
static const struct {
    uint32_t character;
    double value;
} han_numerals[] = {
    { 0x3405, 5 },   { 0x3483, 2 },     { 0x382a, 5 },   { 0x3b4d, 7 },    { 0x4e00, 1 },
    { 0x4e03, 7 },   { 0x4e07, 10000 }, { 0x4e09, 3 },   { 0x4e5d, 9 },    { 0x4e8c, 2 },
    { 0x4e94, 5 },   { 0x4e96, 4 },     { 0x4ebf, 1e8 }, { 0x4ec0, 10 },   { 0x4edf, 1000 },
    { 0x4ee8, 3 },   { 0x4f0d, 5 },     { 0x4f70, 100 }, { 0x5104, 1e8 },  { 0x5146, 1e12 },
    { 0x5169, 2 },   { 0x516b, 8 },     { 0x516d, 6 },   { 0x5341, 10 },   { 0x5343, 1000 },
    { 0x5344, 20 },  { 0x5345, 30 },    { 0x534c, 40 },  { 0x53c1, 3 },    { 0x53c2, 3 },
    { 0x53c3, 3 },   { 0x53c4, 3 },     { 0x56db, 4 },   { 0x58f1, 1 },    { 0x58f9, 1 },
    { 0x5e7a, 1 },   { 0x5efe, 9 },     { 0x5eff, 20 },  { 0x5f0c, 1 },    { 0x5f0d, 2 },
    { 0x5f0e, 3 },   { 0x5f10, 2 },     { 0x62fe, 10 },  { 0x634c, 8 },    { 0x67d2, 7 },
    { 0x6f06, 7 },   { 0x7396, 9 },     { 0x767e, 100 }, { 0x8086, 4 },    { 0x842c, 10000 },
    { 0x8cae, 2 },   { 0x8cb3, 2 },     { 0x8d30, 2 },   { 0x9621, 1000 }, { 0x9646, 6 },
    { 0x964c, 100 }, { 0x9678, 6 },     { 0x96f6, 0 },   { 0x20001, 7 },   { 0x20064, 4 },
    { 0x200e2, 4 },  { 0x20121, 5 },    { 0x2092a, 1 },  { 0x20983, 30 },  { 0x2098c, 40 },
    { 0x2099c, 40 }, { 0x20aea, 6 },    { 0x20afd, 3 },  { 0x20b19, 3 },   { 0x22390, 2 },
    { 0x22998, 3 },  { 0x23b1b, 3 },    { 0x2626d, 4 },
};

static const char ideograph_prefix[] = "CJK UNIFIED IDEOGRAPH-";

static bool is_unified_ideograph(uint32_t character)
{
    return uc_is_property_unified_ideograph(character) &&
           (character < 0xf900 || character > 0xfaff);
}

bool char_numeric_value(uint32_t character, double *number)
{
    for (size_t i = 0; character >= han_numerals[0].character && i < COUNT_OF(han_numerals); i++) {
        if (han_numerals[i].character == character) {
            *number = han_numerals[i].value;
            return true;
        }
    }
    uc_fraction_t fraction = uc_numeric_value(known_char(character));
    if (fraction.denominator == 0)
        return false;
    /* Two Pahawh Hmong numerals do not fit libunistring's int. */
    if (character == 0x16b60 || character == 0x16b61)
        *number = character == 0x16b60 ? 1e10 : 1e12;
    else
        *number = (double)fraction.numerator / fraction.denominator;
    return true;
}

bool wide_char_is(uint32_t character, unsigned classes)
{
    character = known_char(character);
    uint32_t categories = 0;
    if (classes & CHAR_TITLE)
        categories |= UC_CATEGORY_MASK_Lt;
    if (classes & CHAR_ALPHA)
        categories |= UC_CATEGORY_MASK_L;
    if (classes & CHAR_DECIMAL)
        categories |= UC_CATEGORY_MASK_Nd;
    if (classes & CHAR_SPACE)
        categories |= UC_CATEGORY_MASK_Z;
    if (classes & CHAR_LINE_BREAK)
        categories |= UC_CATEGORY_MASK_Zl | UC_CATEGORY_MASK_Zp;
    if (classes & CHAR_PRINTABLE)
        categories |= UC_CATEGORY_MASK_L | UC_CATEGORY_MASK_M | UC_CATEGORY_MASK_N |
                      UC_CATEGORY_MASK_P | UC_CATEGORY_MASK_S;
    double number;
    return (categories && uc_is_general_category_withtable(character, categories)) ||
           (classes & (CHAR_SPACE | CHAR_LINE_BREAK) && character == 0x85) ||
           (classes & CHAR_LOWER && uc_is_property_lowercase(character)) ||
           (classes & CHAR_UPPER && uc_is_property_uppercase(character)) ||
           (classes & CHAR_DIGIT && uc_digit_value(character) >= 0) ||
           (classes & CHAR_NUMERIC && char_numeric_value(character, &number));
}

bool char_is_case_ignorable(uint32_t character)
{
    return uc_is_property_case_ignorable(known_char(character));
}

/* u32_totitle allocates, so a title of several characters is derived from the upper case. */
static int char_to_title(uint32_t character, uint32_t mapped[CASE_MAPPING_MAX])
{
    enum {
        CAPITAL_IOTA = 0x399,
        IOTA_SUBSCRIPT = 0x345
    };
    int count = char_to_case(character, CASE_UPPER, mapped);
    if (count == 1 || uc_totitle(character) != character || char_is(character, CHAR_TITLE)) {
        mapped[0] = known_mapping(character, uc_totitle(character));
        return 1;
    }
    for (int i = 1; i < count; i++) {
        if (mapped[i] == CAPITAL_IOTA)
            mapped[i] = IOTA_SUBSCRIPT;
        else if (char_is(mapped[0], CHAR_UPPER))
            mapped[i] = uc_tolower(mapped[i]);
    }
    return count;
}

int char_to_case(uint32_t character, LetterCase wanted, uint32_t mapped[CASE_MAPPING_MAX])
{
    mapped[0] = character;
    if (character < 0x80) {
        mapped[0] = wanted == CASE_UPPER || wanted == CASE_TITLE ? ascii_upper(character)
                                                                 : ascii_lower(character);
        return 1;
    }
    if (!uc_is_property_changes_when_casemapped(known_char(character)))
        return 1;
    if (wanted == CASE_TITLE)
        return char_to_title(character, mapped);
    /* Given room for the result, these do not allocate. */
    uint32_t room[4 * CASE_MAPPING_MAX];
    size_t count = COUNT_OF(room);
    __auto_type map = wanted == CASE_LOWER   ? u32_tolower
                      : wanted == CASE_UPPER ? u32_toupper
                                             : u32_casefold;
    if (map(&character, 1, NULL, NULL, room, &count) != room || count > CASE_MAPPING_MAX ||
        !char_is_known(room[0]))
        return 1;
    memcpy(mapped, room, count * sizeof *room);
    return (int)count;
}

/* libunistring 1.0 spells this ending of Hangul syllables "NI". */
static bool ends_in_nj(uint32_t character)
{
    return character >= 0xac00 && character <= 0xd7a3 && (character - 0xac00) % 28 == 5;
}

bool char_name(uint32_t character, char name[CHAR_NAME_MAX])
{
    _Static_assert(CHAR_NAME_MAX >= UNINAME_MAX, "room for any name");
    if (!char_is_known(character))
        return false;
    if (is_unified_ideograph(character))
        return snprintf(name, CHAR_NAME_MAX, "%s%X", ideograph_prefix, character) > 0;
    if (!unicode_character_name(character, name))
        return false;
    if (ends_in_nj(character))
        name[strlen(name) - 1] = 'J';
    return true;
}

static bool control_by_name(const char *name, uint32_t *character)
{
    static const char *const controls[] = {
#define CONTROL(code, names) [code] = (names),
#include "objects/text/control_names.def"
#undef CONTROL
    };
    char delimited[CHAR_NAME_MAX + 2];
    if (strchr(name, '|') || snprintf(delimited, sizeof delimited, "|%s|", name) < 0)
        return false;
    for (*character = 0; *character < COUNT_OF(controls); ++*character) {
        if (controls[*character] && strstr(controls[*character], delimited))
            return true;
    }
    return false;
}

bool char_by_name(const char *name, size_t size, uint32_t *character)
{
    char wanted[CHAR_NAME_MAX], found[CHAR_NAME_MAX];
    if (size >= sizeof wanted || memchr(name, 0, size))
        return false;
    for (size_t i = 0; i < size; i++)
        wanted[i] = (char)ascii_upper((uint8_t)name[i]);
    wanted[size] = 0;
    size_t prefix = sizeof ideograph_prefix - 1;
    if (size > prefix && memcmp(name, ideograph_prefix, prefix) == 0) {
        *character = (uint32_t)strtoul(wanted + prefix, NULL, 16);
        return *character <= UNICODE_MAX && char_name(*character, found) && strlen(found) == size &&
               memcmp(found, name, size) == 0;
    }
    *character = unicode_name_character(wanted);
    if (ends_in_nj(*character))
        return wanted[size - 1] == 'J';
    if (*character != UNINAME_INVALID)
        return char_is_known(*character);
    if (control_by_name(wanted, character))
        return true;
    if (size == 0 || wanted[size - 1] != 'J')
        return false;
    wanted[size - 1] = 'I';
    *character = unicode_name_character(wanted);
    return ends_in_nj(*character);
}

bool str_is_identifier(const Str *string)
{
    for (int64_t i = 0; i < string->length; i++) {
        uint32_t character = known_char(str_at(string, i));
        bool allowed;
        if (character < 0x80)
            allowed = ascii_is(character, i == 0 ? CHAR_ALPHA | CHAR_UNDERSCORE : CHAR_WORD);
        else
            allowed = i == 0 ? uc_is_property_xid_start(character)
                             : uc_is_property_xid_continue(character);
        if (!allowed)
            return false;
    }
    return string->length > 0;
}
