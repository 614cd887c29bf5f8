/* The abstract streams, whose methods work through one another. */
#include "modules/io/streams.h"
#include "objects/classes.h"
#include "objects/exception/fields.h"

enum {
    BASE_CLOSED = 1 /* in head.flags */
};

const TypeDef unsupported_operation_type = {
    .name = "io.UnsupportedOperation",
    .base = EXCEPTION_DEF(EXC_OS_ERROR),
    .second_base = EXCEPTION_DEF(EXC_VALUE_ERROR),
    .flags = TYPE_SUBCLASSABLE | TYPE_HAS_DICT,
};

Value raise_unsupported_operation(Vm *vm, const char *message)
{
    return vm_raise_type(vm, type_from_def(vm, &unsupported_operation_type), "%s", message);
}

bool arg_size(Vm *vm, Value value, int64_t *size)
{
    *size = -1;
    if (is_given(value) && !value_has_index(vm, value)) {
        vm_raise(vm, EXC_TYPE_ERROR, "argument should be integer or None, not '%T'", value);
        return false;
    }
    if (is_given(value) && !arg_index_or(vm, value, EXC_OVERFLOW_ERROR, size))
        return false;
    *size = *size < 0 ? INT64_MAX : *size;
    return true;
}

bool arg_newline(Vm *vm, Value value, const char *complaint, Newline *newline)
{
    static const char *const spellings[] = {
        [NEWLINE_ANY] = "", [NEWLINE_LF] = "\n", [NEWLINE_CR] = "\r", [NEWLINE_CRLF] = "\r\n"
    };
    *newline = NEWLINE_TRANSLATED;
    if (!is_given(value))
        return true;
    for (*newline = NEWLINE_ANY; *newline <= NEWLINE_CRLF; ++*newline) {
        if (str_equal_c(as_str(value), spellings[*newline]))
            return true;
    }
    *newline = NEWLINE_LF;
    vm_raise(vm, EXC_VALUE_ERROR, complaint, value);
    return false;
}

Value newlines_for_output(Vm *vm, Value text, Newline newline)
{
    if (newline != NEWLINE_CR && newline != NEWLINE_CRLF)
        return text;
    TextBuilder result = { .vm = vm };
    for (int64_t i = 0; i < as_str(text)->length && !result.failed; i++) {
        uint32_t character = str_at(as_str(text), i);
        if (character == '\n')
            text_add_c(&result, newline == NEWLINE_CR ? "\r" : "\r\n");
        else
            text_add_char(&result, character);
    }
    return text_finish(&result);
}

Value newlines_unified(Vm *vm, Value text)
{
    const Str *source = as_str(text);
    if (text == VALUE_ERROR ||
        !memchr(source->data, '\r', (size_t)source->length * str_width(source)))
        return text;
    TextBuilder result = { .vm = vm };
    for (int64_t i = 0; i < source->length && !result.failed; i++) {
        uint32_t character = str_at(source, i);
        i += character == '\r' && i + 1 < source->length && str_at(source, i + 1) == '\n';
        text_add_char(&result, character == '\r' ? '\n' : character);
    }
    return text_finish(&result);
}

Value stream_create(Vm *vm, Type *type, Args args)
{
    const TypeDef *def = type->def;
    while (def->size == 0)
        def = def->base;
    return object_or_error(object_new(vm, type, def->size));
}

Value stream_refuse_pickling(Vm *vm, Value self, Args args)
{
    return vm_raise(vm, EXC_TYPE_ERROR, "cannot pickle '%T' object", self);
}

static bool check_open(Vm *vm, Value self)
{
    Value closed = get_attr_c(vm, self, "closed");
    int truth = closed == VALUE_ERROR ? -1 : value_truth(vm, closed);
    if (truth > 0)
        vm_raise(vm, EXC_VALUE_ERROR, "I/O operation on closed file.");
    return truth == 0;
}

static Value base_iter(Vm *vm, Value self)
{
    return check_open(vm, self) ? self : VALUE_ERROR;
}

Value stream_next(Vm *vm, Value self)
{
    Value line = vm_call_method(vm, self, NAME(vm, readline), NO_ARGS);
    int64_t length = line == VALUE_ERROR ? -1 : value_length(vm, line);
    return length < 0 ? VALUE_ERROR : length == 0 ? VALUE_NULL : line;
}

static Value base_enter(Vm *vm, Value self, Args args)
{
    return base_iter(vm, self);
}

static Value base_exit(Vm *vm, Value self, Args args)
{
    return vm_call_method(vm, self, NAME(vm, close), NO_ARGS);
}

static Value base_flush(Vm *vm, Value self, Args args)
{
    if (as_object(self)->flags & BASE_CLOSED)
        return vm_raise(vm, EXC_VALUE_ERROR, "I/O operation on closed file.");
    return VALUE_NONE;
}

static Value base_close(Vm *vm, Value self, Args args)
{
    if (as_object(self)->flags & BASE_CLOSED)
        return VALUE_NONE;
    Value flushed = vm_call_method(vm, self, NAME(vm, flush), NO_ARGS);
    as_object(self)->flags |= BASE_CLOSED;
    return none_or_error(flushed != VALUE_ERROR);
}

static Value base_get_closed(Vm *vm, Value self)
{
    return from_bool(as_object(self)->flags & BASE_CLOSED);
}

static Value base_cannot(Vm *vm, Value self, Args args)
{
    return VALUE_FALSE;
}

static Value base_isatty(Vm *vm, Value self, Args args)
{
    return check_open(vm, self) ? VALUE_FALSE : VALUE_ERROR;
}

static Value base_tell(Vm *vm, Value self, Args args)
{
    return vm_call_method_c(vm, self, "seek", ARGS(from_small_int(0), from_small_int(1)));
}

static Value base_readline(Vm *vm, Value self, Args args)
{
    return vm_unsupported(vm, "readline on a stream that only defines read");
}

static Value base_readlines(Vm *vm, Value self, Args args)
{
    int64_t hint, total = 0;
    if (!arg_size(vm, arg_at(args, 0), &hint))
        return VALUE_ERROR;
    if (hint == 0 || hint == INT64_MAX)
        return object_or_error(list_from_iterable(vm, self));
    Value iterator = value_iter(vm, self), line = VALUE_NULL;
    List *lines = iterator == VALUE_ERROR ? NULL : list_new(vm, 0);
    while (lines && total <= hint && is_present(line = iter_next(vm, iterator))) {
        int64_t length = value_length(vm, line);
        if (length < 0 || !list_append(vm, lines, line))
            return VALUE_ERROR;
        total += length;
    }
    return line == VALUE_ERROR ? VALUE_ERROR : object_or_error(lines);
}

static Value base_writelines(Vm *vm, Value self, Args args)
{
    Value lines = check_open(vm, self) ? value_iter(vm, args.items[0]) : VALUE_ERROR, line = lines;
    while (lines != VALUE_ERROR && is_present(line = iter_next(vm, lines))) {
        if (vm_call_method(vm, self, NAME(vm, write), ARGS(line)) == VALUE_ERROR)
            return VALUE_ERROR;
    }
    return none_or_error(line != VALUE_ERROR);
}

#define REFUSAL(name) \
    static Value refuse_##name(Vm *vm, Value self, Args args) \
    { \
        return raise_unsupported_operation(vm, #name); \
    }
REFUSAL(detach)
REFUSAL(fileno)
REFUSAL(read)
REFUSAL(read1)
REFUSAL(readline)
REFUSAL(seek)
REFUSAL(truncate)
REFUSAL(write)

static Value get_none(Vm *vm, Value self)
{
    return VALUE_NONE;
}

static const MethodDef base_methods[] = {
    { "__enter__", base_enter, 0, 0 },
    { "__exit__", base_exit, 0, ANY_COUNT },
    { "close", base_close, 0, 0 },
    { "fileno", refuse_fileno, 0, 0 },
    { "flush", base_flush, 0, 0 },
    { "isatty", base_isatty, 0, 0 },
    { "readable", base_cannot, 0, 0 },
    { "readline", base_readline, 0, 1 },
    { "readlines", base_readlines, 0, 1 },
    { "seek", refuse_seek, 0, ANY_COUNT },
    { "seekable", base_cannot, 0, 0 },
    { "tell", base_tell, 0, 0 },
    { "truncate", refuse_truncate, 0, ANY_COUNT },
    { "writable", base_cannot, 0, 0 },
    { "writelines", base_writelines, 1, 1 },
    { 0 },
};

static const GetterDef base_getters[] = {
    { "closed", base_get_closed },
    DICT_GETTER,
    { 0 },
};

const TypeDef io_base_type = {
    .name = "io.IOBase",
    .flags = TYPE_SUBCLASSABLE | TYPE_HAS_DICT,
    .size = sizeof(Object),
    .slots = { .create = stream_create, .iter = base_iter, .next = stream_next },
    .methods = base_methods,
    .getters = base_getters,
};

const TypeDef raw_base_type = {
    .name = "io.RawIOBase",
    .base = &io_base_type,
    .flags = TYPE_SUBCLASSABLE | TYPE_HAS_DICT,
};

static const MethodDef buffered_base_methods[] = {
    { "detach", refuse_detach, 0, 0 },
    { "read", refuse_read, 0, ANY_COUNT },
    { "read1", refuse_read1, 0, ANY_COUNT },
    { "write", refuse_write, 0, ANY_COUNT },
    { 0 },
};

const TypeDef buffered_base_type = {
    .name = "io.BufferedIOBase",
    .base = &io_base_type,
    .flags = TYPE_SUBCLASSABLE | TYPE_HAS_DICT,
    .methods = buffered_base_methods,
};

static const MethodDef text_base_methods[] = {
    { "detach", refuse_detach, 0, 0 },
    { "read", refuse_read, 0, ANY_COUNT },
    { "readline", refuse_readline, 0, ANY_COUNT },
    { "write", refuse_write, 0, ANY_COUNT },
    { 0 },
};

static const GetterDef text_base_getters[] = {
    { "encoding", get_none },
    { "errors", get_none },
    { "newlines", get_none },
    { 0 },
};

const TypeDef text_base_type = {
    .name = "io.TextIOBase",
    .base = &io_base_type,
    .flags = TYPE_SUBCLASSABLE | TYPE_HAS_DICT,
    .methods = text_base_methods,
    .getters = text_base_getters,
};
