/* Most changes to bytes make a syntax error. These keep a program valid more often, by putting a
 * word or a line where another was. */
#include <ctype.h>
#include <stdbool.h>
#include <string.h>

#include "tests/fuzz/fuzz.h"

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t max_size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed);

typedef struct Piece {
    const char *start;
    size_t size;
} Piece;

/* clang-format off */
static const char *const expressions[] = {
    "0", "-1", "255", "2**31", "2**47", "(2**63-1)", "(-2**63)", "2**64", "10**30", "1e308", "-0.0",
    "float('nan')", "1j", "None", "True", "...", "''", "'\\xe9'", "'\\U0001f600'", "'\\ud800'",
    "b''", "bytearray(3)", "()", "[]", "{}", "{1}", "[[]]*9", "range(9)", "slice(None,None,-1)",
    "iter('ab')", "object()", "type", "int", "(lambda*a,**k:a)", "(yield)", "locals()", "super()",
};
/* clang-format on */

static bool is_word(char c)
{
    return isalnum((unsigned char)c) || c == '_';
}

static bool is_in_line(char c)
{
    return c != '\n';
}

/* The first run of such characters that ends after a random place. */
static Piece pick(Piece text, bool (*belongs)(char), unsigned *seed)
{
    size_t start = (size_t)rand_r(seed) % text.size;
    while (start < text.size && !belongs(text.start[start]))
        start++;
    size_t end = start;
    while (start > 0 && belongs(text.start[start - 1]))
        start--;
    while (end < text.size && belongs(text.start[end]))
        end++;
    return (Piece){ text.start + start, end - start };
}

static Piece unindented(Piece line)
{
    while (line.size > 0 && *line.start == ' ')
        line = (Piece){ line.start + 1, line.size - 1 };
    return line;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed)
{
    int kind = rand_r(&seed) % 8;
    if (size == 0 || kind < 3)
        return LLVMFuzzerMutate(data, size, max_size);
    Piece text = { (const char *)data, size };
    bool (*belongs)(char) = kind == 3 ? is_in_line : is_word;
    Piece old = unindented(pick(text, belongs, &seed));
    Piece new = unindented(pick(text, belongs, &seed));
    if (kind > 5) {
        new.start = expressions[(size_t)rand_r(&seed) % (sizeof expressions / sizeof *expressions)];
        new.size = strlen(new.start);
    }
    char copy[256];
    if (new.size > sizeof copy || size - old.size + new.size > max_size)
        return LLVMFuzzerMutate(data, size, max_size);
    size_t at = (size_t)(old.start - text.start);
    memcpy(copy, new.start, new.size);
    memmove(data + at + new.size, data + at + old.size, size - at - old.size);
    memcpy(data + at, copy, new.size);
    return size - old.size + new.size;
}
