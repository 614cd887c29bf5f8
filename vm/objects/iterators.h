/* The built-in iterators that belong to no one container. */
#pragma once
#include "runtime/type.h"

extern const TypeDef enumerate_type, zip_type, map_type, filter_type, reversed_type;

/* iter_next for a `next` slot that passes the end on: a StopIteration stays in flight. */
MUST_USE Value iter_pass_next(Vm *vm, Value iterator);

/* iter(callable, sentinel) */
MUST_USE Value callable_iterator_new(Vm *vm, Value callable, Value sentinel);

/* An iterator that counts its way through a sequence. */
typedef struct IndexIterator {
    Object head;
    Value sequence; /* VALUE_NULL once it has ended */
    int64_t index;  /* of the next item */
} IndexIterator;

extern const TypeDef list_iterator_type, list_reverse_iterator_type, tuple_iterator_type,
    str_ascii_iterator_type;

MUST_USE Value index_iterator_new(Vm *vm, const TypeDef *def, Value sequence, int64_t index);
/* __reduce__ and __setstate__, for a forward IndexIterator over any other sequence. */
extern const MethodDef index_iterator_pickling[];

/* A __reduce__ method: iter() of a list of what is left, which is found by running a copy of the
 * iterator's struct. */
Value iterator_reduce_to_list(Vm *vm, Value self, Args args);

/* For `for a, b in` an enumerate, a zip or a dict's items: takes the next two values without making
 * their tuple, and returns the steps owed, at most PAIR_COST_MAX. Returns -1, having done nothing,
 * unless the values are at hand and taking them can neither fail nor run Python code. */
int64_t iterator_take_pair(Vm *vm, Value iterator, Value pair[2]);
bool dict_iterator_take_pair(const Vm *vm, Value iterator, Value pair[2]);
#define PAIR_COST_MAX (2 * COST_ITEM)

/* A tuple of an iterator over each positional argument. */
MUST_USE Tuple *iterators_of_args(Vm *vm, Args args);
