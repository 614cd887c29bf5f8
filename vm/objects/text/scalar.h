/* Numbers as machine bytes, by the one-letter codes of struct and memoryview. */
#pragma once
#include "runtime/runtime.h"

/* The native size for one of "cbB?hHiIlLqQnNPefd"; else 0. */
int scalar_native_size(uint32_t code);

static inline bool scalar_is_signed(char code)
{
    return code >= 'a' && code <= 'z';
}

static inline bool scalar_is_real(char code)
{
    return code == 'e' || code == 'f' || code == 'd';
}

MUST_USE Value scalar_load(Vm *vm, char code, const uint8_t *data, int size, bool big_endian);
/* `number` satisfies is_int. False, with nothing raised, if it does not fit. */
bool scalar_bits_of_int(Vm *vm, Value number, int size, bool is_signed, uint64_t *bits);
/* False if a finite number is too large for `size` bytes. */
bool scalar_bits_of_real(double number, int size, uint64_t *bits);
void scalar_store(uint8_t *data, int size, bool big_endian, uint64_t bits);
