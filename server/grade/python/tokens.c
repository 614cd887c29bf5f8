#include "server/grade/python/tokens.h"

#include <ctype.h>

Scanner scanner_start(Bytes source)
{
    Bytes rest = without_bom(source.size ? source : bytes_of(""));
    return (Scanner){ .rest = rest, .line_start = rest.data, .line = 1 };
}

static int peek(const Scanner *scanner, size_t offset)
{
    return offset < scanner->rest.size ? (unsigned char)scanner->rest.data[offset] : -1;
}

static bool is_one_of(int c, const char *set)
{
    return c > 0 && strchr(set, c);
}

static bool is_name_part(int c)
{
    return c >= 0x80 || c == '_' || (c > 0 && isalnum(c));
}

/* Passes one byte, or the two of CRLF. */
static void skip(Scanner *scanner)
{
    int c = peek(scanner, 0);
    scanner->rest = bytes_after(scanner->rest, c == '\r' && peek(scanner, 1) == '\n' ? 2 : 1);
    if (is_one_of(c, "\r\n")) {
        scanner->line++;
        scanner->line_start = scanner->rest.data;
    }
}

static void skip_blanks(Scanner *scanner)
{
    for (bool in_comment = false; scanner->rest.size; skip(scanner)) {
        int c = peek(scanner, 0);
        if (is_one_of(c, "\r\n")) {
            if (scanner->depth == 0)
                return;
            in_comment = false;
        } else if (in_comment || c == '#') {
            in_comment = true;
        } else if (c == '\\' && is_one_of(peek(scanner, 1), "\r\n")) {
            skip(scanner);
        } else if (!is_one_of(c, " \t\f")) {
            return;
        }
    }
}

static bool at_quotes(const Scanner *scanner, int quote, size_t count)
{
    return peek(scanner, 0) == quote &&
           (count == 1 || (peek(scanner, 1) == quote && peek(scanner, 2) == quote));
}

static void scan_string(Scanner *scanner, Token *token)
{
    int quote = peek(scanner, 0);
    size_t quotes = at_quotes(scanner, quote, 3) ? 3 : 1;
    scanner->rest = bytes_after(scanner->rest, quotes);
    token->body.data = scanner->rest.data;
    for (; !at_quotes(scanner, quote, quotes); skip(scanner)) {
        int c = peek(scanner, 0);
        if ((token->unclosed = c < 0 || (quotes == 1 && is_one_of(c, "\r\n"))))
            break;
        if (c == '\\')
            skip(scanner);
    }
    token->body.size = (size_t)(scanner->rest.data - token->body.data);
    scanner->rest = bytes_after(scanner->rest, token->unclosed ? 0 : quotes);
}

static void scan_number(Scanner *scanner)
{
    bool is_hex = is_one_of(peek(scanner, 1), "xX");
    for (int c; (c = peek(scanner, 0)) == '.' || is_name_part(c); skip(scanner))
        if (!is_hex && is_one_of(c, "eE") && is_one_of(peek(scanner, 1), "+-"))
            skip(scanner);
}

static TokenKind scan(Scanner *scanner, Token *token)
{
    int c = peek(scanner, 0);
    size_t prefix = 0;
    while (prefix < 2 && is_one_of(peek(scanner, prefix), "rRbBuUfF"))
        prefix++;
    if (is_one_of(peek(scanner, prefix), "'\"")) {
        scanner->rest = bytes_after(scanner->rest, prefix);
        scan_string(scanner, token);
        return TOKEN_STRING;
    }
    if (is_one_of(c == '.' ? peek(scanner, 1) : c, "0123456789")) {
        scan_number(scanner);
        return TOKEN_NUMBER;
    }
    if (is_name_part(c)) {
        while (is_name_part(peek(scanner, 0)))
            skip(scanner);
        return TOKEN_NAME;
    }
    if (is_one_of(c, "=!<>") && peek(scanner, 1) == '=')
        skip(scanner);
    skip(scanner);
    if (is_one_of(c, "([{"))
        scanner->depth++;
    else if (is_one_of(c, ")]}") && scanner->depth)
        token->depth = --scanner->depth;
    return c < 0 ? TOKEN_END : is_one_of(c, "\r\n") ? TOKEN_NEWLINE : TOKEN_OPERATOR;
}

Token scanner_next(Scanner *scanner)
{
    skip_blanks(scanner);
    Token token = {
        .text.data = scanner->rest.data,
        .line = scanner->line,
        .column = (size_t)(scanner->rest.data - scanner->line_start),
        .depth = scanner->depth,
    };
    token.kind = scan(scanner, &token);
    token.text.size = (size_t)(scanner->rest.data - token.text.data);
    return token;
}

bool token_is(Token token, const char *text)
{
    return bytes_equal(token.text, bytes_of(text));
}

bool token_is_among(Token token, const char *list)
{
    return has_word(bytes_of(list), token.text);
}

bool token_has_prefix(Token token, char letter)
{
    for (const char *at = token.text.data; *at != '\'' && *at != '"'; at++)
        if (tolower(*at) == letter)
            return true;
    return false;
}
