#include "server/grade/text.h"

#include <stdlib.h>
#include <unictype.h>
#include <unistr.h>

#include "server/base/text.h"
#include "server/base/text_stream.h"

enum {
    EXCERPT_SIZE = 100,
    EXCERPT_LEAD = 40 /* how much is shown before the focus */
};

Bytes bytes_after(Bytes text, size_t count)
{
    count = count < text.size ? count : text.size;
    return count ? (Bytes){ text.data + count, text.size - count } : text;
}

Bytes bytes_before(Bytes text, size_t count)
{
    return (Bytes){ text.data, count < text.size ? count : text.size };
}

bool bytes_start_with(Bytes text, const char *prefix)
{
    return bytes_equal(bytes_before(text, strlen(prefix)), bytes_of(prefix));
}

bool bytes_end_with(Bytes text, const char *suffix)
{
    size_t size = strlen(suffix);
    return text.size >= size && bytes_equal(bytes_after(text, text.size - size), bytes_of(suffix));
}

const char *bytes_find(Bytes text, const char *part)
{
    return text.size ? memmem(text.data, text.size, part, strlen(part)) : NULL;
}

Bytes without_bom(Bytes text)
{
    return bytes_after(text, bytes_start_with(text, "\xEF\xBB\xBF") ? 3 : 0);
}

static bool is_space(char c)
{
    return c == ' ' || (c >= '\t' && c <= '\r');
}

Bytes trim_end(Bytes text)
{
    while (text.size && is_space(text.data[text.size - 1]))
        text.size--;
    return text;
}

static Bytes trim_start(Bytes text)
{
    size_t count = 0;
    while (count < text.size && is_space(text.data[count]))
        count++;
    return bytes_after(text, count);
}

Bytes trim(Bytes text)
{
    return trim_end(trim_start(text));
}

Bytes clip(Bytes text, size_t size)
{
    for (int i = 0; i < 3 && size && size < text.size && (text.data[size] & 0xC0) == 0x80; i++)
        size--;
    return bytes_before(text, size);
}

bool take_word(Bytes *rest, Bytes *word)
{
    *rest = trim_start(*rest);
    size_t size = 0;
    while (size < rest->size && !is_space(rest->data[size]))
        size++;
    *word = bytes_before(*rest, size);
    *rest = bytes_after(*rest, size);
    return size > 0;
}

Bytes take_until(Bytes *rest, const char *separator)
{
    const char *found = bytes_find(*rest, separator);
    Bytes before = found ? bytes_before(*rest, (size_t)(found - rest->data)) : *rest;
    *rest = found ? bytes_after(*rest, before.size + strlen(separator)) : (Bytes){ 0 };
    return before;
}

bool has_word(Bytes text, Bytes word)
{
    for (Bytes next; take_word(&text, &next);)
        if (bytes_equal(next, word))
            return true;
    return false;
}

Bytes line_at(Bytes text, size_t number, bool whole)
{
    for (Bytes line; take_line(&text, &line);)
        if (--number == 0)
            return whole ? (Bytes){ line.data, (size_t)(text.data - line.data) } : line;
    return (Bytes){ 0 };
}

static bool can_be_seen(ucs4_t c)
{
    if (c < 0x7F)
        return c >= ' ';
    return !uc_is_general_category_withtable(c, UC_CATEGORY_MASK_C | UC_CATEGORY_MASK_Z) &&
           !uc_is_property_default_ignorable_code_point(c);
}

static void print_escaped(FILE *out, Bytes text, bool keep_newlines)
{
    while (text.size) {
        ucs4_t c;
        int size = u8_mbtoucr(&c, (const uint8_t *)text.data, text.size);
        if (size < 0)
            fprintf(out, "\\x%02x", (unsigned char)*text.data);
        else if (can_be_seen(c) || (c == '\n' && keep_newlines))
            fwrite(text.data, 1, (size_t)size, out);
        else if (c == '\n' || c == '\r' || c == '\t')
            fputs(c == '\n' ? "\\n" : c == '\r' ? "\\r" : "\\t", out);
        else if (c < 0x80)
            fprintf(out, "\\x%02x", (unsigned)c);
        else
            fprintf(out, c <= 0xFFFF ? "\\u%04x" : "\\U%08x", (unsigned)c);
        text = bytes_after(text, size < 0 ? 1 : (size_t)size);
    }
}

void print_visible(FILE *out, Bytes text)
{
    print_escaped(out, text, true);
}

static void print_part(FILE *out, Bytes text, size_t focus, const char *quote)
{
    bool fits = text.size <= EXCERPT_SIZE || focus <= EXCERPT_LEAD;
    size_t skipped = fits ? 0 : clip(text, focus - EXCERPT_LEAD).size;
    Bytes shown = clip(bytes_after(text, skipped), EXCERPT_SIZE);
    fprintf(out, "%s%s", skipped ? "..." : "", quote);
    print_escaped(out, shown, false);
    fprintf(out, "%s%s", quote, skipped + shown.size < text.size ? "..." : "");
}

void print_excerpt(FILE *out, Bytes text, size_t focus)
{
    print_part(out, text, focus, "");
}

void print_quoted(FILE *out, Bytes text, size_t focus)
{
    print_part(out, text, focus, "\"");
}

size_t common_prefix(Bytes a, Bytes b)
{
    size_t size = 0;
    while (size < a.size && size < b.size && a.data[size] == b.data[size])
        size++;
    return size;
}

bool draft_open(Draft *draft)
{
    *draft = (Draft){ 0 };
    draft->file = text_stream_open(&draft->data, &draft->size);
    return draft->file;
}

bool draft_close(Draft *draft)
{
    bool failed = ferror(draft->file);
    if (fclose(draft->file) != 0 || failed) {
        free(draft->data);
        draft->data = NULL;
        draft->size = 0;
    }
    draft->file = NULL;
    return draft->data;
}

json_t *draft_to_json(Draft *draft)
{
    json_t *text = draft_close(draft) ? json_text(draft->data, draft->size) : NULL;
    free(draft->data);
    return text;
}
