/* Reads a pattern or a replacement template, in tokens: a character, or a backslash and one more.
 * After a mistake, which it raises as re.error, it gives only TOKEN_END. */
#pragma once
#include "modules/re/program.h"

enum {
    TOKEN_ESCAPED = 1 << 21, /* added to the character */
    TOKEN_END = 1 << 22,
    GROUPS_MAX = INT32_MAX / 2
};

typedef struct Reader {
    Vm *vm;
    Value source;
    Span text;
    int64_t at;    /* where `next` begins */
    uint32_t next; /* the token to come */
    bool failed;
} Reader;

void reader_seek(Reader *reader, int64_t at);
uint32_t reader_take(Reader *reader);
bool reader_accept(Reader *reader, uint32_t token);
/* Gives up after some other error was raised. */
void reader_abandon(Reader *reader);
/* The format is str_format's. A position of -1 means none. */
void reader_fail(Reader *reader, int64_t position, const char *format, ...);
/* As reader_fail at `start`, with the text from there to the present place for the format's %S. */
void reader_fail_quoting(Reader *reader, int64_t start, const char *format);
/* Raises something other than re.error; the format is given `detail`. */
void reader_raise(Reader *reader, TypeId type, const char *format, Value detail);
void reader_warn(Reader *reader, TypeId category, const char *format, ...);

static inline int token_length(uint32_t token)
{
    return token & TOKEN_ESCAPED ? 2 : 1;
}

static inline bool is_octal_digit(uint32_t token)
{
    return token - '0' < 8;
}

/* The str up to `terminator`, which is taken too. VALUE_NULL after a mistake. */
Value reader_take_name(Reader *reader, char terminator, const char *what);
/* These are for the name that was just taken, and blame its start. */
void reader_fail_name(Reader *reader, Value name, const char *format);
bool reader_check_identifier(Reader *reader, Value name);
/* The name as a group's number below GROUPS_MAX, or -1. */
int64_t reader_group_number(Reader *reader, Value name);

/* For the letter of \n and its like; else 0. */
uint32_t control_escape(uint32_t letter);
/* Takes the rest of an octal escape that began at `start` with the digit `first`. */
uint32_t reader_take_octal(Reader *reader, int64_t start, uint32_t first);
/* Takes the rest of "\1" to "\99", which give a group, or of three octal digits, which give a
 * character. Returns whether it is a group. */
bool reader_take_numbered(Reader *reader, int64_t start, uint32_t first, uint32_t *number);
