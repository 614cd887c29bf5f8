/* Parses what stands for one character: escapes and sets. */
#include "modules/re/tree.h"

void *parser_grow(Parser *parser, void *array, uint32_t count, uint32_t *capacity, size_t size)
{
    if (parser->reader.failed)
        return NULL;
    if (count < *capacity)
        return array;
    *capacity = count * 2 + 8;
    array = heap_grow(parser->reader.vm, CELL_BYTES, array, count * size, *capacity * size);
    if (!array)
        reader_abandon(&parser->reader);
    return array;
}

static CharSet set_begin(const Parser *parser)
{
    return (CharSet){ .first_range = parser->range_count,
                      .unicode = parser->flags & FLAG_UNICODE,
                      .ignore_case = parser->flags & FLAG_IGNORECASE };
}

static void add_range(Parser *parser, uint32_t first, uint32_t last)
{
    /* In a set, CPython 3.11 fails to match such a letter even with itself. */
    if (first == last && first > 0xffff && parser->flags & FLAG_IGNORECASE &&
        regex_lower(first, true) != first)
        parser_give_up(parser, "a capital beyond U+FFFF whose case is ignored");
    CharRange *ranges = parser_grow(parser, parser->pattern->ranges, parser->range_count,
                                    &parser->range_capacity, sizeof *ranges);
    if (ranges) {
        parser->pattern->ranges = ranges;
        ranges[parser->range_count++] = (CharRange){ first, last };
    }
}

static uint32_t set_end(Parser *parser, CharSet set)
{
    CharSet *sets = parser_grow(parser, parser->pattern->sets, parser->set_count,
                                &parser->set_capacity, sizeof *sets);
    if (!sets)
        return 0;
    set.range_count = parser->range_count - set.first_range;
    charset_finish(&set, parser->pattern->ranges);
    parser->pattern->sets = sets;
    sets[parser->set_count] = set;
    return parser->set_count++;
}

uint32_t set_of_category(Parser *parser, unsigned category)
{
    CharSet set = set_begin(parser);
    set.categories = (uint8_t)category;
    return set_end(parser, set);
}

uint32_t set_of_char(Parser *parser, uint32_t character, bool negated, bool ignore_case)
{
    CharSet set = set_begin(parser);
    set.negated = negated;
    set.ignore_case = ignore_case;
    add_range(parser, character, character);
    return set_end(parser, set);
}

unsigned category_escape(uint32_t letter)
{
    uint32_t lower = ascii_lower(letter);
    unsigned category = lower == 'd'   ? CATEGORY_DIGIT
                        : lower == 's' ? CATEGORY_SPACE
                        : lower == 'w' ? CATEGORY_WORD
                                       : 0;
    return category << (lower != letter);
}

static uint32_t parse_hex(Reader *reader, int64_t start, int digits)
{
    uint32_t character = 0;
    for (; digits > 0 && hex_digit_value(reader->next) >= 0; digits--)
        character = character << 4 | (hex_digit_value(reader_take(reader)) & 15);
    if (digits > 0)
        reader_fail_quoting(reader, start, "incomplete escape %S");
    else if (character > UNICODE_MAX)
        reader_fail_quoting(reader, start, "bad escape %S");
    return character;
}

static uint32_t parse_named_char(Reader *reader, int64_t start)
{
    if (!reader_accept(reader, '{'))
        reader_fail(reader, reader->at, "missing {");
    Value name = reader_take_name(reader, '}', "character name");
    uint32_t character = 0;
    if (name && !(str_is_ascii(as_str(name)) &&
                  char_by_name(as_str(name)->data, (size_t)as_str(name)->length, &character)))
        reader_fail(reader, start, "undefined character name %R", name);
    return character;
}

uint32_t parse_char_escape(Parser *parser, int64_t start, uint32_t letter)
{
    Reader *reader = &parser->reader;
    bool in_str = is_str(reader->source);
    if (control_escape(letter))
        return control_escape(letter);
    if (letter == 'x' || (in_str && (letter == 'u' || letter == 'U')))
        return parse_hex(reader, start, letter == 'x' ? 2 : letter == 'u' ? 4 : 8);
    if (letter == 'N' && in_str)
        return parse_named_char(reader, start);
    if (is_octal_digit(letter))
        return reader_take_octal(reader, start, letter);
    if (ascii_is(letter, CHAR_ALNUM))
        reader_fail_quoting(reader, start, "bad escape %S");
    return letter;
}

/* One end of a range, or a lone member. */
typedef struct SetItem {
    Span spelling; /* of its first token */
    uint32_t token, character;
    unsigned category;
} SetItem;

static SetItem parse_item(Parser *parser, int64_t set_start)
{
    Reader *reader = &parser->reader;
    int64_t start = reader->at;
    uint32_t token = reader_take(reader);
    SetItem item = { span_slice(reader->text, start, reader->at), token, token };
    if (token == TOKEN_END)
        reader_fail(reader, set_start, "unterminated character set");
    else if (token & TOKEN_ESCAPED && !(item.category = category_escape(token - TOKEN_ESCAPED)))
        item.character = parse_char_escape(parser, start, token - TOKEN_ESCAPED);
    return item;
}

static void warn_of_operator(Reader *reader, uint32_t token, int64_t position)
{
    const char *name = token == '-'   ? "difference"
                       : token == '&' ? "intersection"
                       : token == '~' ? "symmetric difference"
                       : token == '|' ? "union"
                                      : NULL;
    if (name)
        reader_warn(reader, EXC_FUTURE_WARNING, "Possible set %s at position %ld", name, position);
}

static void parse_range(Parser *parser, int64_t set_start, SetItem low)
{
    Reader *reader = &parser->reader;
    SetItem high = parse_item(parser, set_start);
    if (high.token == '-')
        warn_of_operator(reader, '-', reader->at - 2);
    if (!reader->failed && (low.category || high.category || high.character < low.character))
        reader_fail(reader, reader->at - low.spelling.length - 1 - high.spelling.length,
                    "bad character range %S-%S", str_from_span(reader->vm, low.spelling),
                    str_from_span(reader->vm, high.spelling));
    add_range(parser, low.character, high.character);
}

uint32_t parse_set(Parser *parser, int64_t start)
{
    Reader *reader = &parser->reader;
    CharSet set = set_begin(parser);
    if (reader->next == '[')
        reader_warn(reader, EXC_FUTURE_WARNING, "Possible nested set at position %ld", reader->at);
    set.negated = reader_accept(reader, '^');
    for (bool first = true; !reader->failed && (first || !reader_accept(reader, ']'));
         first = false) {
        SetItem item = parse_item(parser, start);
        if (!first && reader->next == item.token)
            warn_of_operator(reader, item.token, reader->at - 1);
        if (reader_accept(reader, '-')) {
            if (reader->next != ']') {
                parse_range(parser, start, item);
                continue;
            }
            add_range(parser, '-', '-');
        }
        set.categories |= item.category;
        if (!item.category)
            add_range(parser, item.character, item.character);
    }
    return set_end(parser, set);
}
