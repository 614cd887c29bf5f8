/* Stands in for libFuzzer: gives a target each file named. In a file called *.seeds, lines of "%%"
 * divide several inputs. */
#include <stdbool.h>
#include <string.h>

#include "tests/fuzz/fuzz.h"
#include "vm/tools/support.h"

static const char divider[] = "\n%%\n";

/* A block of exactly its size, so that reading past the end shows. */
static void replay(const char *input, size_t size)
{
    uint8_t *copy = malloc(size ? size : 1);
    require(copy);
    memcpy(copy, input, size);
    require(LLVMFuzzerTestOneInput(copy, size) == 0);
    free(copy);
}

int main(int argc, char **argv)
{
    size_t count = 0;
    for (int i = 1; i < argc; i++) {
        size_t size;
        char *contents = read_whole_file(argv[i], &size);
        const char *at = contents, *end = contents + size, *suffix = strrchr(argv[i], '.');
        bool is_list = suffix && strcmp(suffix, ".seeds") == 0;
        for (size_t number = 1; at; number++, count++) {
            const char *next =
                is_list ? memmem(at, (size_t)(end - at), divider, strlen(divider)) : NULL;
            (void)fprintf(stderr, "%s, input %zu\n", argv[i], number);
            replay(at, (size_t)((next ? next : end) - at));
            at = next ? next + strlen(divider) : NULL;
        }
        free(contents);
    }
    printf("%zu inputs replayed\n", count);
    return count > 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
