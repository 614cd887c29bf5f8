/* Reading an int from text. */
#include "objects/int/big.h"
#include "objects/number_protocol.h"
#include "runtime/runtime.h"

enum {
    SHORT_DIGITS_MAX = 18, /* always a small int in base ten */
    SPLIT_DIGITS_MIN = 2000
};

/* Passes a prefix that suits *base, and settles a base of zero. */
static void read_prefix(Scanner *text, int *base)
{
    static const struct {
        const char *text;
        int base;
    } prefixes[] = { { "0x", 16 }, { "0o", 8 }, { "0b", 2 } };
    for (size_t i = 0; i < COUNT_OF(prefixes); i++) {
        if ((*base == 0 || *base == prefixes[i].base) && scanner_accept(text, prefixes[i].text)) {
            *base = prefixes[i].base;
            scanner_accept(text, "_");
            return;
        }
    }
    if (*base == 0)
        *base = 10;
}

/* Passes digits with single underscores between them, and counts them. Zero if malformed. */
static int64_t count_digits(Scanner *text, int base)
{
    int64_t count = 0;
    while (digit_of(scanner_peek(text)) < base) {
        count++;
        text->at++;
        if (scanner_peek(text) == '_') {
            text->at++;
            if (digit_of(scanner_peek(text)) >= base)
                return 0;
        }
    }
    return count;
}

static unsigned next_digit(const char **cursor)
{
    *cursor += **cursor == '_';
    return (unsigned)digit_of(*(*cursor)++);
}

static Value read_power_of_two(Vm *vm, const char **cursor, int64_t digits, int base)
{
    int width = __builtin_ctz((unsigned)base);
    int64_t count = digits * width / LIMB_BITS + 2;
    BigInt *big = big_new(vm, count);
    if (!big)
        return VALUE_ERROR;
    for (int64_t at = (digits - 1) * width; at >= 0; at -= width) {
        unsigned __int128 placed = (unsigned __int128)next_digit(cursor) << (at % LIMB_BITS);
        big->limbs[at / LIMB_BITS] |= (Limb)placed;
        big->limbs[at / LIMB_BITS + 1] |= (Limb)(placed >> 64);
    }
    return big_finish(big, count, false);
}

/* Takes as many digits at a time as fill a limb. */
static Value read_by_limbs(Vm *vm, const char **cursor, int64_t digits, int base)
{
    int64_t room = digits * word_bit_length((uint64_t)base) / LIMB_BITS + 2, count = 1;
    BigInt *big = big_new(vm, room);
    if (!big || !meter_charge(vm, cost_of_limb_pairs(room, room / 2)))
        return VALUE_ERROR;
    while (digits > 0) {
        Limb chunk = 0, scale = 1;
        for (; digits > 0 && scale <= UINT64_MAX / 36; digits--) {
            chunk = chunk * (Limb)base + next_digit(cursor);
            scale *= (Limb)base;
        }
        Limb carry = mpn_mul_1(big->limbs, big->limbs, count, scale);
        carry += mpn_add_1(big->limbs, big->limbs, count, chunk);
        if (carry != 0)
            big->limbs[count++] = carry;
    }
    return big_finish(big, count, false);
}

static Value read_digits(Vm *vm, const char **cursor, int64_t digits, int base)
{
    if ((base & (base - 1)) == 0)
        return read_power_of_two(vm, cursor, digits, base);
    if (digits < SPLIT_DIGITS_MIN)
        return read_by_limbs(vm, cursor, digits, base);
    int64_t low = digits / 2;
    Value high = read_digits(vm, cursor, digits - low, base);
    if (high != VALUE_ERROR)
        high = int_multiply(vm, high, int_power(vm, from_small_int(base), from_small_int(low)));
    return high == VALUE_ERROR ? high : int_add(vm, high, read_digits(vm, cursor, low, base));
}

/* The usual case: a few plain decimal digits. */
static Value read_short_decimal(Scanner text, bool negative)
{
    const char *start = text.at;
    int64_t number = 0;
    while (text.at - start < SHORT_DIGITS_MAX && is_decimal_digit(scanner_peek(&text)))
        number = number * 10 + (*text.at++ - '0');
    if (text.at == start || !scanner_finish(&text))
        return VALUE_NULL;
    return from_small_int(negative ? -number : number);
}

Value int_from_text(Vm *vm, const char *text, size_t size, int base)
{
    if (!meter_charge(vm, cost_of_scanning((int64_t)size)))
        return VALUE_ERROR;
    Scanner scanner = { text, text + size };
    scanner_skip_spaces(&scanner);
    bool negative = scanner_sign(&scanner);
    Value value = base == 10 ? read_short_decimal(scanner, negative) : VALUE_NULL;
    if (value != VALUE_NULL)
        return value;

    bool as_literal = base == 0;
    read_prefix(&scanner, &base);
    const char *cursor = scanner.at;
    bool must_be_zero = as_literal && base == 10 && scanner_peek(&scanner) == '0';
    int64_t digits = count_digits(&scanner, base), limit = vm->int_max_str_digits;
    if (limit > 0 && digits > limit && (base & (base - 1)) != 0)
        return vm_raise(vm, EXC_VALUE_ERROR,
                        "Exceeds the limit (%ld digits) for integer string conversion: value has "
                        "%ld digits; use sys.set_int_max_str_digits() to increase the limit",
                        limit, digits);
    if (digits == 0 || !scanner_finish(&scanner))
        return VALUE_NULL;
    value = read_digits(vm, &cursor, digits, base);
    if (must_be_zero && value != INT_ZERO && value != VALUE_ERROR)
        return VALUE_NULL;
    return negative ? int_negate(vm, value) : value;
}
