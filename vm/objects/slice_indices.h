/* slice.indices, for sequences of any length. */
#pragma once
#include "objects/slice.h"

/* Fills `indices` with exact ints. `length` is an exact int, not negative. */
MUST_USE bool slice_indices(Vm *vm, Value slice, Value length, Slice *indices);
