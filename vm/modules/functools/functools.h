/* The types of _functools, on which lib/functools.py builds. */
#pragma once
#include "runtime/type.h"

extern const TypeDef partial_type, lru_cache_type;
