#include "objects/dict/views.h"
#include "objects/iterators.h"

static inline Value advance(Vm *vm, Value self, DictPart part, int direction)
{
    DictIterator *iterator = (DictIterator *)as_object(self);
    const Dict *dict = iterator->dict;
    if (!dict)
        return VALUE_NULL;
    if (UNLIKELY(dict->length != iterator->expected_length)) {
        iterator->expected_length = -1;
        return vm_raise(vm, EXC_RUNTIME_ERROR, "dictionary changed size during iteration");
    }
    int64_t at = dict_seek(vm, dict, iterator->position, direction);
    if (UNLIKELY(at < 0 || (iterator->remaining == 0 && direction > 0))) {
        iterator->dict = NULL;
        if (at >= 0)
            return vm_raise(vm, EXC_RUNTIME_ERROR, "dictionary keys changed during iteration");
        return at == SEARCH_ABSENT ? VALUE_NULL : VALUE_ERROR;
    }
    iterator->position = at + direction;
    iterator->remaining--;
    return dict_entry_part(vm, &dict->entries[at], part);
}

static Value next_forwards(Vm *vm, Value self)
{
    return advance(vm, self, dict_part_of(self), 1);
}

static Value next_backwards(Vm *vm, Value self)
{
    return advance(vm, self, dict_part_of(self), -1);
}

bool dict_iterator_take_pair(const Vm *vm, Value self, Value pair[2])
{
    if (type_of(vm, self)->slots.next != next_forwards || dict_part_of(self) != DICT_ITEMS)
        return false;
    DictIterator *iterator = (DictIterator *)as_object(self);
    const Dict *dict = iterator->dict;
    if (!dict || dict->length != iterator->expected_length || iterator->remaining == 0 ||
        iterator->position >= dict->used || dict->entries[iterator->position].key == VALUE_NULL)
        return false;
    pair[0] = dict->entries[iterator->position].key;
    pair[1] = dict->entries[iterator->position++].value;
    iterator->remaining--;
    return true;
}

static Value length_hint(Vm *vm, Value self, Args args)
{
    const DictIterator *iterator = (const DictIterator *)as_object(self);
    bool is_sound = iterator->dict && iterator->dict->length == iterator->expected_length;
    return from_small_int(is_sound && iterator->remaining > 0 ? iterator->remaining : 0);
}

static const MethodDef methods[] = {
    { "__length_hint__", length_hint, 0, 0 },
    { "__reduce__", iterator_reduce_to_list, 0, 0 },
    { 0 },
};

#define DICT_ITERATOR(type_name, next_slot) \
    { \
        .name = (type_name), .size = sizeof(DictIterator), .references = 1, \
        .slots = { .iter = iter_self, .next = (next_slot) }, .methods = methods \
    }

static const TypeDef iterator_types[2][DICT_PART_COUNT] = {
    {
        DICT_ITERATOR("dict_keyiterator", next_forwards),
        DICT_ITERATOR("dict_valueiterator", next_forwards),
        DICT_ITERATOR("dict_itemiterator", next_forwards),
    },
    {
        DICT_ITERATOR("dict_reversekeyiterator", next_backwards),
        DICT_ITERATOR("dict_reversevalueiterator", next_backwards),
        DICT_ITERATOR("dict_reverseitemiterator", next_backwards),
    },
};

Value dict_iterator_new(Vm *vm, Dict *dict, DictPart part, bool reversed)
{
    DictIterator *iterator = object_from_def(vm, &iterator_types[reversed][part]);
    if (iterator)
        dict_iterator_start(iterator, dict, part, reversed);
    return object_or_error(iterator);
}
