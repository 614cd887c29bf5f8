#include "objects/int/digits.h"

char *word_to_decimal(char *end, uint64_t word)
{
    for (; word >= 100; word /= 100) {
        unsigned pair = (unsigned)(word % 100);
        *--end = (char)('0' + pair % 10);
        *--end = (char)('0' + pair / 10);
    }
    *--end = (char)('0' + word % 10);
    if (word >= 10)
        *--end = (char)('0' + word / 10);
    return end;
}

char *limbs_to_decimal(char *end, Limb *limbs, int64_t count)
{
    const int chunk_digits = 19;
    const Limb chunk = UINT64_C(10000000000000000000);
    for (; count > 1; count = limbs_trim(limbs, count)) {
        char *start = word_to_decimal(end, mpn_divrem_1(limbs, 0, limbs, count, chunk));
        end -= chunk_digits;
        memset(end, '0', (size_t)(start - end));
    }
    return word_to_decimal(end, count > 0 ? limbs[0] : 0);
}
