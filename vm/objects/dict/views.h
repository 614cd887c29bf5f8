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

MUST_USE static inline Value dict_entry_part(Vm *vm, const DictEntry *entry, DictPart part)
{
    if (part == DICT_ITEMS)
        return pair_new(vm, entry->key, entry->value);
    return part == DICT_KEYS ? entry->key : entry->value;
}

static inline void dict_iterator_start(DictIterator *iterator, Dict *dict, DictPart part,
                                       bool reversed)
{
    iterator->head.flags = (uint8_t)part;
    iterator->dict = dict;
    iterator->position = reversed ? (int64_t)dict->used - 1 : 0;
    iterator->expected_length = iterator->remaining = dict->length;
}

MUST_USE Value dict_view_new(Vm *vm, const TypeDef *def, Dict *dict, DictPart part);
MUST_USE Value dict_iterator_new(Vm *vm, Dict *dict, DictPart part, bool reversed);
