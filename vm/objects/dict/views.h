/* The views and iterators of a dict. */
#pragma once
#include "objects/dict/table.h"

/* Which part of each entry a view or an iterator gives. It is kept in head.flags. */
typedef enum DictPart {
    DICT_KEYS,
    DICT_VALUES,
    DICT_ITEMS,
    DICT_PART_COUNT
} DictPart;

typedef struct DictView {
    Object head;
    Dict *dict;
} DictView;

typedef struct DictIterator {
    Object head;
    Dict *dict; /* NULL once it has ended */
    int64_t position;
    int64_t expected_length; /* of the dict */
    int64_t remaining;
} DictIterator;

extern const TypeDef dict_keys_type, dict_values_type, dict_items_type;

static inline DictView *as_dict_view(Value value)
{
    return (DictView *)as_object(value);
}

static inline DictPart dict_part_of(Value view_or_iterator)
{
    return (DictPart)as_object(view_or_iterator)->flags;
}

MUST_USE Value dict_view_new(Vm *vm, const TypeDef *def, Dict *dict, DictPart part);
MUST_USE Value dict_iterator_new(Vm *vm, Dict *dict, DictPart part, bool reversed);
