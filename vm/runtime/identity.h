#pragma once
#include "runtime/value.h"

/* Equal immediate numbers are one value here, while in CPython they may be two objects. */
static inline bool may_be_several_objects(Value value)
{
    if (is_small_int(value))
        return as_small_int(value) < -5 || as_small_int(value) > 256;
    return is_small_float(value);
}
