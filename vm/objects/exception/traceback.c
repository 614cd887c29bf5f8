/* Traceback objects. */
#include "objects/exception/fields.h"
#include "runtime/runtime.h"

static Traceback *as_traceback(Value value)
{
    return (Traceback *)as_object(value);
}

int32_t traceback_line(const Traceback *entry)
{
    if (entry->line != 0)
        return entry->line;
    return code_position(frame_code(frame_of_object(entry->frame)), entry->instruction).line;
}

static bool set_next_entry(Vm *vm, Value self, Value value)
{
    if (value == VALUE_NULL) {
        vm_raise(vm, EXC_TYPE_ERROR, "can't delete tb_next attribute");
        return false;
    }
    if (value != VALUE_NONE && !is_exact(value, TYPE_TRACEBACK)) {
        vm_raise(vm, EXC_TYPE_ERROR, "expected traceback object, got '%T'", value);
        return false;
    }
    Traceback *next = value == VALUE_NONE ? NULL : as_traceback(value);
    for (const Traceback *entry = next; entry; entry = entry->next) {
        if (!meter_charge(vm, COST_ITEM))
            return false;
        if (entry == as_traceback(self)) {
            vm_raise(vm, EXC_VALUE_ERROR, "traceback loop detected");
            return false;
        }
    }
    as_traceback(self)->next = next;
    return true;
}

static Value traceback_create(Vm *vm, Type *type, Args args)
{
    Value given[4];
    int offset, line;
    if (!args_bind(vm, "TracebackType", "tb_next tb_frame tb_lasti tb_lineno", 4, args, given))
        return VALUE_ERROR;
    if (!is_exact(given[1], TYPE_FRAME))
        return vm_raise(vm, EXC_TYPE_ERROR,
                        "TracebackType() argument 'tb_frame' must be frame, not %T", given[1]);
    if (!arg_c_int(vm, given[2], &offset) || !arg_c_int(vm, given[3], &line))
        return VALUE_ERROR;
    if (given[0] != VALUE_NONE && !is_exact(given[0], TYPE_TRACEBACK))
        return vm_raise(vm, EXC_TYPE_ERROR, "expected traceback object or None, got '%T'",
                        given[0]);
    FrameObject *frame = (FrameObject *)as_object(given[1]);
    if (offset < 0 || offset % 2 != 0 || line == 0 ||
        (uint32_t)offset / 2 >= frame_code(frame_of_object(frame))->instruction_count)
        return vm_unsupported(vm, "a traceback at an offset in CPython's bytecode");
    Traceback *entry = heap_object(vm, TYPE_TRACEBACK, sizeof *entry);
    if (entry)
        *entry = (Traceback){ entry->head, given[0] == VALUE_NONE ? NULL : as_traceback(given[0]),
                              frame, (uint32_t)offset / 2, line };
    return object_or_error(entry);
}

static Value get_next_entry(Vm *vm, Value self)
{
    return or_none(from_object(as_traceback(self)->next));
}

static Value get_line(Vm *vm, Value self)
{
    int32_t line = traceback_line(as_traceback(self));
    return line ? from_small_int(line) : VALUE_NONE;
}

static Value get_offset(Vm *vm, Value self)
{
    return from_small_int((int64_t)as_traceback(self)->instruction * 2);
}

static Value traceback_dir(Vm *vm, Value self, Args args)
{
    static const char *const names[] = { "tb_frame", "tb_next", "tb_lasti", "tb_lineno" };
    List *list = list_new(vm, COUNT_OF(names));
    for (size_t i = 0; list && i < COUNT_OF(names); i++) {
        Value name = str_intern_c(vm, names[i]);
        if (name == VALUE_ERROR || !list_append(vm, list, name))
            return VALUE_ERROR;
    }
    return object_or_error(list);
}

static const MethodDef traceback_methods[] = {
    { "__dir__", traceback_dir, 0, 0 },
    { 0 },
};

static const GetterDef traceback_getters[] = {
    { "tb_frame", .offset = offsetof(Traceback, frame) },
    { "tb_lasti", get_offset },
    { "tb_next", get_next_entry, set_next_entry },
    { "tb_lineno", get_line },
    { 0 },
};

const TypeDef traceback_type = {
    .name = "traceback",
    .size = sizeof(Traceback),
    .references = 2,
    .slots = { .create = traceback_create },
    .methods = traceback_methods,
    .getters = traceback_getters,
};
