#include "objects/float/decimal.h"

#include <stdlib.h>

#include "objects/float/rounding.h"
#include "objects/int/digits.h"

enum {
    WIDE_LIMBS = 48,     /* holds 2**55 * 5**1074 */
    FIVES_IN_LIMB = 27,  /* 5**27 < 2**63 */
    EXACT_TENS_MAX = 22, /* 1e22 is a double */
    PLACES_MIN = -310    /* every double rounds to zero there */
};

typedef struct Wide {
    int64_t count;
    Limb limbs[WIDE_LIMBS];
} Wide;

static Limb power_of_five(int exponent)
{
    Limb power = 1;
    for (Limb square = 5; exponent > 0; exponent >>= 1, square *= square)
        power *= exponent & 1 ? square : 1;
    return power;
}

static void wide_push(Wide *wide, Limb carry)
{
    if (carry != 0)
        wide->limbs[wide->count++] = carry;
}

/* Returns whether bits were lost. */
static bool wide_shift(Wide *wide, int bits)
{
    int whole = abs(bits) / LIMB_BITS;
    unsigned part = (unsigned)abs(bits) % LIMB_BITS;
    if (bits >= 0) {
        Limb carry = limbs_shift_left(wide->limbs + whole, wide->limbs, wide->count, part);
        memset(wide->limbs, 0, (size_t)whole * sizeof(Limb));
        wide->count += whole;
        wide_push(wide, carry);
        return false;
    }
    bool lost = mpn_scan1(wide->limbs, 0) < (unsigned)-bits;
    if (whole >= wide->count) {
        wide->limbs[0] = 0;
        wide->count = 1;
    } else {
        wide->count -= whole;
        limbs_shift_right(wide->limbs, wide->limbs + whole, wide->count, part);
    }
    return lost;
}

/* Rounds `whole * 2**twos * 10**tens` down, and sets its lowest bit if that changed it. So the
 * result compares with any even number as the true value does. `whole` is not zero. */
static void scale_to_odd(Wide *out, uint64_t whole, int twos, int tens)
{
    twos += tens;
    if (tens >= 0 && tens <= FIVES_IN_LIMB && twos <= 0 && twos > -128) {
        unsigned __int128 product = (unsigned __int128)whole * power_of_five(tens);
        unsigned __int128 kept = product >> -twos;
        out->limbs[0] = (Limb)kept | (kept << -twos != product);
        out->count = 1;
        wide_push(out, (Limb)(kept >> 64));
        return;
    }
    out->limbs[0] = whole;
    out->count = 1;
    for (int left = tens; left > 0; left -= FIVES_IN_LIMB) {
        Limb factor = power_of_five(left < FIVES_IN_LIMB ? left : FIVES_IN_LIMB);
        wide_push(out, mpn_mul_1(out->limbs, out->limbs, out->count, factor));
    }
    bool lost = wide_shift(out, twos);
    for (int left = -tens; left > 0; left -= FIVES_IN_LIMB) {
        Limb factor = power_of_five(left < FIVES_IN_LIMB ? left : FIVES_IN_LIMB);
        lost |= mpn_divrem_1(out->limbs, 0, out->limbs, out->count, factor) != 0;
    }
    out->limbs[0] |= lost;
    out->count = limbs_trim(out->limbs, out->count);
}

static uint64_t scale_to_odd_word(uint64_t whole, int twos, int tens)
{
    Wide wide;
    scale_to_odd(&wide, whole, twos, tens);
    return wide.limbs[0];
}

/* limbs / 10**places */
static void decimal_set(Decimal *out, Limb *limbs, int64_t count, int places)
{
    char *end = out->digits + sizeof out->digits;
    char *start = limbs_to_decimal(end, limbs, count);
    out->point = (end - start) - places;
    while (end > start && end[-1] == '0')
        end--;
    out->count = (int)(end - start);
    if (out->count == 0)
        out->point = 1;
    memmove(out->digits, start, (size_t)out->count);
}

/* floor(log10(2**twos)), or of three quarters of that power. */
static int tens_in(int twos, bool three_quarters)
{
    const int64_t log_two = 661971961083, log_four_thirds = 274743187321; /* times 2**41 */
    return (int)((twos * log_two - (three_quarters ? log_four_thirds : 0)) >> 41);
}

/* Giulietti's method, with exact arithmetic in place of its table. The unit is the largest power of
 * ten that fits in the interval which reads back as the number. So that interval holds at most one
 * multiple of ten units, and otherwise one of the two whole units next to the number. */
void decimal_shortest(Decimal *out, double number)
{
    BinaryFloat parts = split_double(number);
    if (parts.mantissa == 0) {
        decimal_set(out, NULL, 0, 0);
        return;
    }
    bool narrow_below =
        parts.mantissa == UINT64_C(1) << (DOUBLE_BITS - 1) && parts.exponent > DOUBLE_EXPONENT_MIN;
    int places = -tens_in(parts.exponent, narrow_below);
    uint64_t open = parts.mantissa & 1, quarters = 4 * parts.mantissa;
    /* These three are in quarter units. */
    uint64_t exact = scale_to_odd_word(quarters, parts.exponent, places);
    uint64_t least = scale_to_odd_word(quarters - 2 + narrow_below, parts.exponent, places) + open;
    uint64_t most = scale_to_odd_word(quarters + 2, parts.exponent, places) - open;

    Limb below = exact / 4, tens_below = below / 10 * 10, chosen;
    if (4 * tens_below >= least)
        chosen = tens_below;
    else if (4 * (tens_below + 10) <= most)
        chosen = tens_below + 10;
    else if (4 * below < least || 4 * (below + 1) > most)
        chosen = below + (4 * below < least);
    else
        chosen = below + (exact % 4 + (below & 1) > 2);
    decimal_set(out, &chosen, 1, places);
}

void decimal_fixed(Decimal *out, double number, int64_t places)
{
    BinaryFloat parts = split_double(number);
    if (parts.mantissa == 0 || places < PLACES_MIN) {
        decimal_set(out, NULL, 0, 0);
        return;
    }
    int exact_places = parts.exponent < 0 ? -parts.exponent : 0;
    int tens = places < exact_places ? (int)places : exact_places;
    Wide wide;
    scale_to_odd(&wide, parts.mantissa, parts.exponent + 2, tens);
    /* Adding a quarter, and one more to an odd number, rounds ties to even. */
    wide_push(&wide, mpn_add_1(wide.limbs, wide.limbs, wide.count, 1 + (wide.limbs[0] >> 2 & 1)));
    limbs_shift_right(wide.limbs, wide.limbs, wide.count, 2);
    decimal_set(out, wide.limbs, limbs_trim(wide.limbs, wide.count), tens);
}

void decimal_significant(Decimal *out, double number, int64_t count)
{
    BinaryFloat parts = split_double(number);
    int point = tens_in(parts.exponent + word_bit_length(parts.mantissa) - 1, false) + 1;
    decimal_fixed(out, number, count - point);
    if (out->point > point) /* the estimate can be one too low */
        decimal_fixed(out, number, count - point - 1);
}

double decimal_to_double(Decimal *decimal)
{
    if (decimal->count == 0)
        return 0;
    int64_t exponent = decimal->point - decimal->count;
    if (decimal->count <= 15 && word_magnitude(exponent) <= EXACT_TENS_MAX) {
        /* Both numbers are exact, so one rounding gives the answer. */
        int64_t whole = 0;
        for (int i = 0; i < decimal->count; i++)
            whole = whole * 10 + (decimal->digits[i] - '0');
        int tens = (int)word_magnitude(exponent);
        double power = (double)power_of_five(tens) * (double)(1 << tens);
        return exponent < 0 ? (double)whole / power : (double)whole * power;
    }
    /* Without a decimal point, strtod does not depend on the locale. */
    char text[24], *end = text + sizeof text;
    *--end = 0;
    char *start = word_to_decimal(end, word_magnitude(exponent));
    *--start = exponent < 0 ? '-' : '+';
    *--start = 'e';
    memcpy(decimal->digits + decimal->count, start, (size_t)(end + 1 - start));
    return strtod(decimal->digits, NULL);
}
