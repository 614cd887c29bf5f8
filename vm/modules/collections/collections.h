/* The types of the collections module that are written in C. */
#pragma once
#include "runtime/type.h"

extern const TypeDef deque_type, defaultdict_type, ordered_dict_type;
/* Forwards, and backwards. */
extern const TypeDef deque_iterator_types[2];

/* What __reduce__ gives for a container that is rebuilt as `type(self)(*arguments)`, given its
 * __getstate__, and then filled from an iterator of items, or of pairs if it is a dict. */
MUST_USE Value reduce_container(Vm *vm, Value self, Value arguments, bool has_state);
