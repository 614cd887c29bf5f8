/* The callable objects of the operator module. */
#pragma once
#include "runtime/type.h"

extern const TypeDef itemgetter_type, attrgetter_type, methodcaller_type;
