/* The docstrings of built-ins and of the library. This VM does not have CPython's, so a program
 * that reads one is stopped as unsupported. */
#include "objects/class/internal.h"
#include "runtime/frame.h"

typedef struct DocstringState {
    bool passing_along; /* while find_docstring is asking */
    bool met_unknown;
} DocstringState;

static DocstringState *docstring_state(Vm *vm)
{
    static const char key;
    return vm_state(vm, &key, CELL_BYTES, sizeof(DocstringState));
}

static Value refuse_docstring(Vm *vm, Value self)
{
    return vm_unsupported(vm, "the docstring of a built-in");
}

Value builtin_docstring(Vm *vm, Value self)
{
    DocstringState *state = docstring_state(vm);
    if (!state)
        return VALUE_ERROR;
    state->met_unknown = true;
    if (state->passing_along || (vm->frame && (frame_code(vm->frame)->flags & CODE_LIBRARY)))
        return VALUE_NONE;
    return refuse_docstring(vm, self);
}

Value find_docstring(Vm *vm, Value value)
{
    DocstringState *state = docstring_state(vm);
    if (!state)
        return VALUE_ERROR;
    bool before = state->passing_along;
    *state = (DocstringState){ .passing_along = true };
    Value doc = find_attr(vm, value, NAME(vm, __doc__));
    state->passing_along = before;
    return doc;
}

int docstring_is_unknown(Vm *vm, Value value)
{
    const DocstringState *state = docstring_state(vm);
    return !state || find_docstring(vm, value) == VALUE_ERROR ? -1 : state->met_unknown;
}

static Value unknown_get(Vm *vm, Value self, Value instance, Value owner)
{
    return builtin_docstring(vm, self);
}

/* It has no descriptor_set, so an instance's own __doc__ hides it. */
static const TypeDef unknown_docstring_type = {
    .name = "docstring",
    .size = sizeof(Object),
    .slots = { .repr = refuse_docstring, .descriptor_get = unknown_get },
};

Value unknown_docstring_new(Vm *vm)
{
    return object_or_error(object_from_def(vm, &unknown_docstring_type));
}
