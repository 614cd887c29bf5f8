/* Warnings that the VM itself issues. */
#include "compiler/compile.h"
#include "host/source.h"
#include "modules/io/stdio.h"
#include "runtime/frame.h"
#include "runtime/runtime.h"

bool vm_warn(Vm *vm, TypeId category, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    Value message = str_format_list(vm, format, arguments);
    va_end(arguments);
    Value warn = message == VALUE_ERROR ? message : library_attribute(vm, "warnings", "warn");
    return warn != VALUE_ERROR &&
           vm_call(vm, warn, ARGS(message, from_object(vm->types[category]))) != VALUE_ERROR;
}

/* Before the program starts the filters are the default ones, so their module need not load. */
static bool warn_by_default(Vm *vm, TypeId category, Value message, Value filename, int32_t line)
{
    if (category == EXC_DEPRECATION_WARNING || !vm->host_state)
        return true;
    TextBuilder text = { .vm = vm };
    text_add_format(&text, "%S:%d: %N: %S\n", filename, line, vm->types[category], message);
    Value source = program_line(vm, filename, line);
    if (source != VALUE_NULL && source != VALUE_ERROR)
        source = vm_call_method_c(vm, source, "strip", NO_ARGS);
    if (source == VALUE_ERROR)
        return false;
    if (source != VALUE_NULL)
        text_add_format(&text, "  %S\n", source);
    return stderr_write(vm, text_finish(&text));
}

bool vm_warn_at(Vm *vm, TypeId category, Value message, Value filename, int32_t line)
{
    if (!vm->frame)
        return warn_by_default(vm, category, message, filename, line);
    Value warn = library_attribute(vm, "warnings", "warn_explicit");
    return warn != VALUE_ERROR && vm_call(vm, warn,
                                          ARGS(message, from_object(vm->types[category]), filename,
                                               from_small_int(line))) != VALUE_ERROR;
}
