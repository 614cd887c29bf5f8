/* What the daemon reads of Python without running it: literals, tokens, bans and test cases. */
#include "server/grade/python/bans.h"
#include "server/grade/python/cases.h"
#include "server/grade/python/tokens.h"
#include "server/grade/python/value.h"
#include "tests/fuzz/fuzz.h"

enum {
    VALUES_MAX = 1000
};

/* Two literals, with a line of "==" between them. */
static void check_literals(Bytes text)
{
    Bytes first_text = take_until(&text, "\n==\n");
    Value first, second;
    const char *first_fault = value_parse(first_text, &(size_t){ VALUES_MAX }, &first);
    const char *second_fault =
        value_parse(text.data ? text : first_text, &(size_t){ VALUES_MAX }, &second);
    if (!first_fault && !second_fault) {
        const Tolerance none = { -1, -1 };
        bool equal = value_equals(&first, &second, none);
        require(equal == value_equals(&second, &first, none) && (equal || text.data));
        require(value_equals(&first, &second, (Tolerance){ 1e-6, 1e-6 }) || !equal);
    }
    value_free(&first);
    value_free(&second);
}

static void check_tokens(Bytes source)
{
    Scanner scanner = scanner_start(source);
    size_t count = 0;
    for (Token token; (token = scanner_next(&scanner)).kind != TOKEN_END; count++) {
        require(count <= source.size);
        touch_ends(token.text.data, token.text.size);
        touch_ends(token.body.data, token.body.size);
    }
}

static void check_bans(Bytes source)
{
    static json_t *names;
    if (!names)
        names = json_pack("[sss]", "os", "sum", "sort");
    BannedUse use = bans_find_use(&(Bans){ names, names, names }, source);
    require(use.line == 0 || (use.kind && bytes_find(source, use.name)));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Bytes text = { (const char *)data, size };
    check_literals(text);
    check_tokens(text);
    check_bans(text);
    json_decref(unittest_cases(text, &(bool){ false }));
    require(doctest_example_count(text) <= size / 3);
    return 0;
}
