#include "server/grade/python/bans.h"

#include <stdint.h>

#include "server/grade/python/tokens.h"

typedef struct {
    const Bans *bans;
    BannedUse first;                       /* of a module or a method */
    size_t builtin_line[BANNED_NAMES_MAX]; /* of each one's first use */
    bool rebound[BANNED_NAMES_MAX];        /* the source gives the name a meaning of its own */
    size_t method_line[BANNED_NAMES_MAX];
    bool redefined[BANNED_NAMES_MAX];
} Search;

static int find_name(const json_t *names, Bytes name)
{
    for (size_t i = 0; i < json_array_size(names); i++)
        if (bytes_equal(json_bytes(json_array_get(names, i)), name))
            return (int)i;
    return -1;
}

static void note_use(Search *search, size_t line, const char *kind, const json_t *names, size_t at)
{
    if (line && (!search->first.line || line < search->first.line))
        search->first = (BannedUse){ line, kind, json_string_value(json_array_get(names, at)) };
}

static void note_module(Search *search, Bytes name, size_t line)
{
    int at = find_name(search->bans->modules, take_until(&name, "."));
    if (at >= 0)
        note_use(search, line, "module", search->bans->modules, (size_t)at);
}

/* What is known of the statement around a token. */
typedef struct {
    Token before, previous;
    bool in_import, in_from, in_definition, in_lambda;
    uint64_t calls; /* bit N: the bracket at depth N holds a call's arguments */
} Context;

static void follow(Context *context, Token token)
{
    Token previous = context->previous;
    if (token.kind == TOKEN_NEWLINE || token_is(token, ";"))
        *context = (Context){ 0 };
    if (token_is(token, "from"))
        context->in_from = true;
    else if (token_is(token, "import"))
        context->in_import = true;
    else if (token_is_among(token, "def case"))
        context->in_definition = true;
    else if (token_is(token, "lambda"))
        context->in_lambda = true;
    else if (token_is(token, ":"))
        context->in_lambda = false, context->in_definition &= token.depth > 0;
    if (token_is_among(token, "( [ {") && token.depth < 64) {
        bool is_call = token_is(token, "(") && previous.kind == TOKEN_NAME &&
                       !token_is_among(previous, "for as") && !context->in_definition;
        context->calls &= ~(UINT64_C(1) << token.depth);
        context->calls |= (uint64_t)is_call << token.depth;
    }
    context->before = previous;
    context->previous = token;
}

static bool may_bind(const Context *context, Token token, Token next)
{
    bool is_argument = token.depth && token.depth <= 64 && context->calls >> (token.depth - 1) & 1;
    if (context->in_import || context->in_lambda || token_is(next, ":") ||
        token_is_among(context->previous, "def class as for global nonlocal"))
        return true;
    return !token_is(context->previous, "=") && token_is_among(next, "= , ) ] } in") &&
           (!is_argument || token_is(next, "in"));
}

static void look_at_name(Search *search, const Context *context, Token token, Token next)
{
    const Bans *bans = search->bans;
    Token previous = context->previous;
    bool is_attribute = token_is(previous, ".");
    bool starts_item = token_is_among(previous, "import ,");
    if ((token_is(previous, "from") && token_is_among(next, "import .")) ||
        (context->in_import && !context->in_from && starts_item))
        note_module(search, token.text, token.line);

    int at = find_name(bans->methods, token.text);
    if (at >= 0 && token_is(previous, "def") && token_is(next, "(") && token.column > 4)
        search->redefined[at] = true;
    else if (at >= 0 && is_attribute && token_is(next, "(") && !search->method_line[at])
        search->method_line[at] = token.line;

    at = find_name(bans->builtins, token.text);
    if (at < 0 || (is_attribute && !token_is(context->before, "builtins")))
        return;
    if (may_bind(context, token, next))
        search->rebound[at] = true;
    else if (!token_is(next, "=") && !search->builtin_line[at])
        search->builtin_line[at] = token.line;
}

static void search_source(Search *search, Bytes source, size_t line, bool is_field);

/* Each field of an f-string is an expression. */
static void search_fields(Search *search, Token string)
{
    for (Bytes rest = string.body; take_until(&rest, "{"), rest.size;) {
        if (bytes_start_with(rest, "{"))
            rest = bytes_after(rest, 1);
        else
            search_source(search, take_until(&rest, "}"), string.line, true);
    }
}

static void search_source(Search *search, Bytes source, size_t line, bool is_field)
{
    Scanner scanner = scanner_start(source);
    scanner.line = line;
    Context context = { 0 };
    for (Token token = scanner_next(&scanner), next; token.kind != TOKEN_END; token = next) {
        next = scanner_next(&scanner);
        if (token.kind == TOKEN_NAME)
            look_at_name(search, &context, token, next);
        else if (token.kind == TOKEN_STRING && token_has_prefix(token, 'f') && !is_field)
            search_fields(search, token);
        else if (token.kind == TOKEN_STRING && token_is(context.previous, "(") &&
                 token_is_among(context.before, "__import__ import_module"))
            note_module(search, token.body, token.line);
        follow(&context, token);
    }
}

BannedUse bans_find_use(const Bans *bans, Bytes source)
{
    Search search = { bans };
    search_source(&search, source, 1, false);
    for (size_t i = 0; i < BANNED_NAMES_MAX; i++) {
        if (!search.rebound[i])
            note_use(&search, search.builtin_line[i], "built-in", bans->builtins, i);
        if (!search.redefined[i])
            note_use(&search, search.method_line[i], "method", bans->methods, i);
    }
    return search.first;
}
