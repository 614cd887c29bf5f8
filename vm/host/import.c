#include "host/import.h"

#include "bytecode/instructions.h"
#include "bytecode/intrinsics.h"
#include "compiler/compile.h"
#include "host/cpython_names.h"
#include "host/files.h"
#include "host/library.h"
#include "host/state.h"
#include "objects/exception/fields.h"
#include "runtime/runtime.h"

/* A module among the program's files. A folder without a file is a namespace package. */
typedef struct Found {
    Value path, folder; /* each may be VALUE_NULL */
    File *source;
} Found;

static int64_t last_dot(Value name, int64_t end)
{
    while (--end >= 0 && str_at(as_str(name), end) != '.')
        continue;
    return end;
}

static int64_t first_dot(Value name)
{
    int64_t at = 0;
    while (at < as_str(name)->length && str_at(as_str(name), at) != '.')
        at++;
    return at;
}

static bool find_source(Vm *vm, Value path, Found *found)
{
    File *file;
    if (path == VALUE_ERROR || !files_find(vm, path, &file))
        return false;
    if (file && !file->is_directory) {
        found->path = path;
        found->source = file;
    }
    return true;
}

static bool search_folder(Vm *vm, Value folder, Value name, Found *found)
{
    int64_t length = as_str(folder)->length;
    bool is_plain = length == 0 || str_at(as_str(folder), length - 1) == '/';
    Value stem = str_equal_c(as_str(folder), ".")
                     ? name
                     : str_format(vm, is_plain ? "%S%S" : "%S/%S", folder, name);
    File *directory;
    if (stem == VALUE_ERROR || !files_find(vm, stem, &directory))
        return false;
    bool is_folder = directory && directory->is_directory;
    if (is_folder && !find_source(vm, str_format(vm, "%S/__init__.py", stem), found))
        return false;
    if (found->source) {
        found->folder = stem;
        return true;
    }
    if (!find_source(vm, str_format(vm, "%S.py", stem), found))
        return false;
    if (found->source)
        found->folder = VALUE_NULL;
    else if (is_folder && !found->folder)
        found->folder = stem;
    return true;
}

static bool search(Vm *vm, Value folders, Value name, Found *found)
{
    *found = (Found){ 0 };
    List *list = folders ? list_from_iterable(vm, folders) : list_new(vm, 0);
    for (int64_t i = 0; list && !found->source && i < list->length; i++) {
        if (is_str(list->items[i]) && !search_folder(vm, list->items[i], name, found))
            return false;
    }
    return list != NULL;
}

static Value search_path(Vm *vm)
{
    return dict_get_c(vm, vm->sys, "path");
}

static bool run_source(Vm *vm, Value module, const Found *found)
{
    Dict *globals = as_module(module)->dict;
    CompileRequest request = { found->source->size ? (const char *)found->source->data : "",
                               (size_t)found->source->size, found->path, COMPILE_EXEC };
    if (!meter_charge(vm, request.size * COST_SOURCE_BYTE) ||
        !dict_set_name(vm, globals, NAME(vm, __builtins__), from_object(vm->builtins)))
        return false;
    Code *code = compile_source(vm, &request);
    return code && vm_run_code(vm, code, globals, from_object(globals), NULL) != VALUE_ERROR;
}

static Value cache_path_of(Vm *vm, Value path)
{
    int64_t length = as_str(path)->length, start = length;
    while (start > 0 && str_at(as_str(path), start - 1) != '/')
        start--;
    TextBuilder text = { .vm = vm };
    text_add_slice(&text, as_str(path), 0, start);
    text_add_c(&text, "__pycache__/");
    text_add_slice(&text, as_str(path), start, length - (int64_t)strlen("py"));
    text_add_c(&text, "cpython-311.pyc");
    return text_finish(&text);
}

/* While a module runs, its flag is set, which words the errors of circular imports. */
enum {
    MODULE_INITIALIZING = 0x80
};

static Value load_from_files(Vm *vm, Value name, const Found *found)
{
    Value module = module_create(vm, name);
    if (module == VALUE_ERROR || !module_describe(vm, module, name, found->path, found->folder) ||
        (found->path && !module_add(vm, module, "__cached__", cache_path_of(vm, found->path))) ||
        !dict_set(vm, vm->modules, name, module))
        return VALUE_ERROR;
    as_object(module)->flags |= MODULE_INITIALIZING;
    bool ran = !found->source || run_source(vm, module, found);
    as_object(module)->flags &= (uint8_t)~MODULE_INITIALIZING;
    if (!ran) {
        Value failure = error_take(vm);
        if (failure && dict_remove(vm, vm->modules, name) != VALUE_ERROR)
            vm->raised = failure;
        return VALUE_ERROR;
    }
    module = dict_get(vm, vm->modules, name);
    return module ? module : vm_raise_with(vm, EXC_KEY_ERROR, name);
}

bool module_is_initializing(Value module)
{
    return is_module(module) && (as_object(module)->flags & MODULE_INITIALIZING);
}

static bool is_among(const char *words, const Str *word, int64_t length)
{
    for (const char *end; *words; words = *end ? end + 1 : end) {
        end = strchrnul(words, ' ');
        if (end - words == length && str_is_ascii(word) &&
            !memcmp(words, word->data, (size_t)length))
            return true;
    }
    return false;
}

/* CPython's own module would import a file of the program's that is named like one it needs. */
static bool check_not_undermined(Vm *vm, const char *name)
{
    const char *needed = cpython_dependencies(name);
    Value path, file;
    for (int64_t at = 0; *needed && dict_next(vm->host_state->files, &at, &path, &file);) {
        const Str *text = as_str(path);
        int64_t stem = text->length;
        if (!meter_charge(vm, COST_ITEM))
            return false;
        if (!((File *)as_object(file))->is_directory) {
            stem = first_dot(path);
            if (stem != text->length - 3 || str_at(text, stem + 1) != 'p' ||
                str_at(text, stem + 2) != 'y')
                continue;
        }
        if (is_among(needed, text, stem)) {
            vm_unsupported(vm, "a file named like the module '%.*s', which '%s' imports", (int)stem,
                           (const char *)text->data, name);
            return false;
        }
    }
    return true;
}

static Value load_from_library(Vm *vm, Value name, const char *text)
{
    Value module = check_not_undermined(vm, text) ? library_module(vm, text) : VALUE_ERROR;
    return module != VALUE_ERROR && dict_set(vm, vm->modules, name, module) ? module : VALUE_ERROR;
}

static Value raise_not_found(Vm *vm, Value name, Value message)
{
    return raise_import_error(vm, EXC_MODULE_NOT_FOUND_ERROR, message, name, VALUE_NULL);
}

/* Unless the host knows better, a module that is not here may be installed for CPython. */
static bool is_absent_from_cpython(Vm *vm, const char *name)
{
    return !cpython_has_module(name) && vm->host.lacks_module &&
           vm->host.lacks_module(vm->host.context, name);
}

static Value load_top_level(Vm *vm, Value name, const char *text)
{
    Found found = { 0 };
    if (!cpython_preloads(text) && !search(vm, search_path(vm), name, &found))
        return VALUE_ERROR;
    if (!found.source && library_offers(text))
        return load_from_library(vm, name, text);
    if (found.source || (found.folder && !cpython_has_module(text)))
        return load_from_files(vm, name, &found);
    if (is_absent_from_cpython(vm, text))
        return raise_not_found(vm, name, str_format(vm, "No module named %R", name));
    return vm_unsupported(vm, "the module '%s'", text);
}

static Value load_child(Vm *vm, Value parent, Value name, const char *text, int64_t dot)
{
    bool in_library = library_owns(vm, parent);
    if (in_library && library_offers(text))
        return load_from_library(vm, name, text);
    if (in_library && cpython_has_module(text))
        return vm_unsupported(vm, "the module '%s'", text);

    Value folders = find_attr(vm, parent, NAME(vm, __path__));
    Value tail = str_substring(vm, name, dot + 1, as_str(name)->length);
    Value head = str_substring(vm, name, 0, dot);
    Found found;
    if (folders == VALUE_ERROR || tail == VALUE_ERROR || head == VALUE_ERROR ||
        !search(vm, folders, tail, &found))
        return VALUE_ERROR;
    if (!found.source && !found.folder)
        return raise_not_found(
            vm, name,
            str_format(vm,
                       folders ? "No module named %R" : "No module named %R; %R is not a package",
                       name, head));
    Value module = load_from_files(vm, name, &found);
    if (module == VALUE_ERROR || (tail = str_intern(vm, tail)) == VALUE_ERROR)
        return VALUE_ERROR;
    return set_attr(vm, parent, tail, module) ? module : VALUE_ERROR;
}

/* A program that extends the import system could change what any import finds. */
static bool check_no_import_hooks(Vm *vm)
{
    if (dict_get_c(vm, vm->sys, "meta_path") == VALUE_NULL &&
        dict_get_c(vm, vm->sys, "modules") == from_object(vm->modules))
        return true;
    vm_unsupported(vm, "replacing sys.meta_path or sys.modules");
    return false;
}

static Value import_absolute(Vm *vm, Value name, bool by_library)
{
    const char *text;
    if (name == VALUE_ERROR)
        return VALUE_ERROR;
    if (by_library)
        return (text = str_to_utf8(vm, name, NULL)) ? library_module(vm, text) : VALUE_ERROR;

    Value module = dict_get(vm, vm->modules, name);
    if (module == VALUE_NONE)
        return raise_not_found(vm, name,
                               str_format(vm, "import of %S halted; None in sys.modules", name));
    if (module != VALUE_NULL)
        return module;
    size_t size;
    if (!(text = str_to_utf8(vm, name, &size)) || !check_no_import_hooks(vm) || !c_stack_check(vm))
        return VALUE_ERROR;
    if (strlen(text) != size || strchr(text, '/'))
        return raise_not_found(vm, name, str_format(vm, "No module named %R", name));
    int64_t dot = last_dot(name, as_str(name)->length);
    if (dot <= 0)
        return load_top_level(vm, name, text);
    Value parent = import_absolute(vm, str_substring(vm, name, 0, dot), false);
    if (parent == VALUE_ERROR || (module = dict_get(vm, vm->modules, name)) != VALUE_NULL)
        return parent == VALUE_ERROR ? VALUE_ERROR : module;
    return load_child(vm, parent, name, text, dot);
}

static Value package_from_globals(Vm *vm, Value globals)
{
    if (globals != VALUE_NULL && !is_dict(globals))
        return vm_raise(vm, EXC_TYPE_ERROR, "globals must be a dict");
    Value package = globals ? dict_get_name(as_dict(globals), NAME(vm, __package__)) : VALUE_NULL;
    if (is_given(package))
        return is_str(package) ? package : vm_raise(vm, EXC_TYPE_ERROR, "package must be a string");
    if (globals && !vm_warn(vm, EXC_IMPORT_WARNING,
                            "can't resolve package from __spec__ or __package__, falling back on "
                            "__name__ and __path__"))
        return VALUE_ERROR;
    Value name = globals ? dict_get_name(as_dict(globals), NAME(vm, __name__)) : VALUE_NULL;
    if (name == VALUE_NULL)
        return vm_raise(vm, EXC_KEY_ERROR, "'__name__' not in globals");
    if (!is_str(name))
        return vm_raise(vm, EXC_TYPE_ERROR, "__name__ must be a string");
    if (dict_get_name(as_dict(globals), NAME(vm, __path__)))
        return name;
    int64_t dot = last_dot(name, as_str(name)->length);
    return str_substring(vm, name, 0, dot < 0 ? 0 : dot);
}

static Value resolve_relative(Vm *vm, Value name, Value globals, int level)
{
    Value package = package_from_globals(vm, globals);
    if (package == VALUE_ERROR)
        return VALUE_ERROR;
    int64_t end = as_str(package)->length;
    if (end == 0)
        return vm_raise(vm, EXC_IMPORT_ERROR,
                        "attempted relative import with no known parent package");
    for (int up = 1; up < level; up++) {
        if ((end = last_dot(package, end)) < 0)
            return vm_raise(vm, EXC_IMPORT_ERROR,
                            "attempted relative import beyond top-level package");
    }
    Value base = str_substring(vm, package, 0, end);
    if (base == VALUE_ERROR || as_str(name)->length == 0)
        return base;
    return str_format(vm, "%S.%S", base, name);
}

static bool import_listed_child(Vm *vm, Value package, Value package_name, Value item,
                                bool by_library)
{
    Value name = str_format(vm, "%S.%S", package_name, item);
    const char *text = name == VALUE_ERROR ? NULL : str_to_utf8(vm, name, NULL);
    if (!text)
        return false;
    if (by_library || library_owns(vm, package))
        return !library_has(text) || import_absolute(vm, name, by_library) != VALUE_ERROR;
    Value present = str_intern(vm, item);
    if (present == VALUE_ERROR || (present = find_attr(vm, package, present)) != VALUE_NULL)
        return present != VALUE_ERROR;
    if (import_absolute(vm, name, false) != VALUE_ERROR)
        return true;
    return error_matches(vm, EXC_MODULE_NOT_FOUND_ERROR) &&
           as_exception(vm->raised)->fields[IMPORT_ERROR_NAME] == name &&
           error_catch(vm, EXC_MODULE_NOT_FOUND_ERROR);
}

/* In `from package import a, b`, each name may be a submodule that is not loaded yet. */
static bool import_listed(Vm *vm, Value package, Value package_name, Value names, bool by_library,
                          bool is_all)
{
    List *list = list_from_iterable(vm, names);
    for (int64_t i = 0; list && i < list->length; i++) {
        Value item = list->items[i];
        if (!is_str(item)) {
            vm_raise(vm, EXC_TYPE_ERROR, "Item in %S%s must be str, not %T",
                     is_all ? package_name : vm->empty_str, is_all ? ".__all__" : "``from list''",
                     item);
            return false;
        }
        if (!str_equal_c(as_str(item), "*")) {
            if (!import_listed_child(vm, package, package_name, item, by_library))
                return false;
        } else if (!is_all) {
            Value all = find_attr(vm, package, NAME(vm, __all__));
            if (all == VALUE_ERROR ||
                (all && !import_listed(vm, package, package_name, all, by_library, true)))
                return false;
        }
    }
    return list != NULL;
}

static Value import_module(Vm *vm, Value name, Value globals, Value listed, int level,
                           bool by_library)
{
    Value full_name = level > 0 ? resolve_relative(vm, name, globals, level) : name;
    Value module = import_absolute(vm, full_name, by_library);
    int has_list = module == VALUE_ERROR ? -1 : is_given(listed) ? value_truth(vm, listed) : 0;
    if (has_list < 0)
        return VALUE_ERROR;
    if (has_list) {
        bool is_package =
            is_module(module) && dict_get_name(as_module(module)->dict, NAME(vm, __path__));
        return !is_package || import_listed(vm, module, full_name, listed, by_library, false)
                   ? module
                   : VALUE_ERROR;
    }
    int64_t cut = as_str(name)->length - first_dot(name);
    if (cut == 0)
        return module;
    return import_absolute(vm, str_substring(vm, full_name, 0, as_str(full_name)->length - cut),
                           by_library);
}

Value builtin_import(Vm *vm, Value self, Args args)
{
    Value name = args.items[0];
    int level = 0;
    if (arg_at(args, 4) && !arg_c_int(vm, args.items[4], &level))
        return VALUE_ERROR;
    if (!is_str(name))
        return vm_raise(vm, EXC_TYPE_ERROR, "module name must be a string");
    if (level < 0)
        return vm_raise(vm, EXC_VALUE_ERROR, "level must be >= 0");
    if (level == 0 && as_str(name)->length == 0)
        return vm_raise(vm, EXC_VALUE_ERROR, "Empty module name");
    return import_module(vm, name, arg_at(args, 1), arg_at(args, 3), level, false);
}

static bool running_library_code(const Vm *vm)
{
    return (frame_code(vm->frame)->flags & CODE_LIBRARY) != 0;
}

/* What the library does to import is free: a cache may have done it already. */
static Value import_for_library(Vm *vm, const Value *operands)
{
    MeterPause pause = meter_pause(vm);
    Value module = import_module(vm, operands[0], from_object(frame_globals(vm->frame)),
                                 operands[1], (int)as_small_int(operands[2]), true);
    meter_resume(vm, pause);
    return module;
}

Value intrinsic_import(Vm *vm, const Value *operands)
{
    if (running_library_code(vm))
        return import_for_library(vm, operands);
    Dict *globals = frame_globals(vm->frame);
    Dict *builtins = builtins_of(vm, globals);
    if (!builtins)
        return VALUE_ERROR;
    Value function = dict_get_name(builtins, NAME(vm, __import__));
    if (function == VALUE_NULL)
        return vm_raise(vm, EXC_IMPORT_ERROR, "__import__ not found");
    if (function == vm->host_state->default_import)
        return import_module(vm, operands[0], from_object(globals), operands[1],
                             (int)as_small_int(operands[2]), false);
    Value locals =
        frame_code(vm->frame)->flags & CODE_OPTIMIZED ? VALUE_NONE : frame_locals(vm, vm->frame);
    if (locals == VALUE_ERROR)
        return VALUE_ERROR;
    return vm_call(vm, function,
                   ARGS(operands[0], from_object(globals), locals, operands[1], operands[2]));
}

static Value raise_cannot_import(Vm *vm, Value module, Value module_name, Value name)
{
    Value shown = is_str(module_name) ? module_name : str_from_c(vm, "<unknown module name>");
    Value path =
        is_module(module) ? dict_get_name(as_module(module)->dict, NAME(vm, __file__)) : VALUE_NULL;
    const char *format = "cannot import name %R from %R (%S)";
    if (!is_str(path)) {
        format = "cannot import name %R from %R (unknown location)";
        path = VALUE_NULL;
    } else if (module_is_initializing(module)) {
        format = "cannot import name %R from partially initialized module %R (most likely due to a "
                 "circular import) (%S)";
    }
    if (shown == VALUE_ERROR)
        return VALUE_ERROR;
    return raise_import_error(vm, EXC_IMPORT_ERROR, str_format(vm, format, name, shown, path),
                              is_str(module_name) ? module_name : VALUE_NULL, path);
}

Value intrinsic_import_from(Vm *vm, const Value *operands)
{
    Value module = operands[0], name = operands[1];
    Value value = find_attr(vm, module, name);
    if (value != VALUE_NULL)
        return value;
    Value module_name = find_attr(vm, module, NAME(vm, __name__));
    if (module_name == VALUE_ERROR || !missing_attribute_check(vm, module, name))
        return VALUE_ERROR;
    if (is_str(module_name)) {
        /* A submodule that is still loading is not an attribute of its package yet. */
        Value full_name = str_format(vm, "%S.%S", module_name, name);
        const char *text = full_name == VALUE_ERROR ? NULL : str_to_utf8(vm, full_name, NULL);
        if (!text)
            return VALUE_ERROR;
        value = dict_get_name(running_library_code(vm) ? vm->host_state->library : vm->modules,
                              full_name);
        if (value != VALUE_NULL)
            return value;
        if (library_owns(vm, module) && cpython_has_module(text))
            return vm_unsupported(vm, "the module '%s'", text);
    }
    return raise_cannot_import(vm, module, module_name, name);
}

static Value raise_bad_export(Vm *vm, Value module, Value name, bool from_all)
{
    Value module_name = get_attr(vm, module, NAME(vm, __name__));
    if (module_name == VALUE_ERROR)
        return VALUE_ERROR;
    return vm_raise(vm, EXC_TYPE_ERROR, "%s in %S.%s must be str, not %T",
                    from_all ? "Item" : "Key", module_name, from_all ? "__all__" : "__dict__",
                    name);
}

/* Sets *from_all if they are to be taken as they are, those with underscores too. */
static List *exported_names(Vm *vm, Value module, bool *from_all)
{
    List *names = NULL;
    if (!running_library_code(vm) && !cpython_exports(vm, module, &names))
        return NULL;
    Value source = names ? from_object(names) : find_attr(vm, module, NAME(vm, __all__));
    *from_all = source != VALUE_NULL;
    if (!*from_all && (source = find_attr(vm, module, NAME(vm, __dict__))) == VALUE_NULL)
        source =
            vm_raise(vm, EXC_IMPORT_ERROR, "from-import-* object has no __dict__ and no __all__");
    return source == VALUE_ERROR ? NULL : list_from_iterable(vm, source);
}

Value intrinsic_import_star(Vm *vm, const Value *operands)
{
    Value module = operands[0], locals = frame_locals(vm, vm->frame);
    bool from_all;
    List *names = locals == VALUE_ERROR ? NULL : exported_names(vm, module, &from_all);
    for (int64_t i = 0; names && i < names->length; i++) {
        Value name = names->items[i];
        if (!is_str(name))
            return raise_bad_export(vm, module, name, from_all);
        if (!from_all && as_str(name)->length > 0 && str_at(as_str(name), 0) == '_')
            continue;
        if ((name = str_intern(vm, name)) == VALUE_ERROR)
            return VALUE_ERROR;
        Value value = library_owns(vm, module) ? cpython_export(vm, module, name, locals)
                                               : get_attr(vm, module, name);
        if (value == VALUE_ERROR || (value && !value_set_item(vm, locals, name, value)))
            return VALUE_ERROR;
    }
    return none_or_error(names != NULL);
}

static bool check_available(Vm *vm, Value name)
{
    Value top = str_substring(vm, name, 0, first_dot(name));
    const char *text = top == VALUE_ERROR ? NULL : str_to_utf8(vm, top, NULL);
    Found found;
    if (!text || !search(vm, search_path(vm), top, &found))
        return false;
    if (!found.source && !found.folder && !library_offers(text) &&
        !dict_get_name(vm->modules, top) && !is_absent_from_cpython(vm, text))
        vm_unsupported(vm, "the module '%s'", text);
    return !vm_stopped(vm);
}

bool imports_check_ahead(Vm *vm, const Code *code)
{
    InstructionList list = { 0 };
    if (!code_decode(vm, code, &list))
        return false;
    for (uint32_t i = 0; i < list.count; i++) {
        const Instruction *instruction = &list.items[i];
        /* From here on the program might end, change sys.path or write the module itself. */
        if (opcode_info[instruction->opcode].flow != FLOW_NEXT || instruction->opcode == OP_CALL ||
            instruction->opcode == OP_CALL_METHOD || instruction->opcode == OP_CALL_SPREAD ||
            instruction->opcode == OP_SET_ITEM || instruction->opcode == OP_SET_ATTR)
            break;
        if (instruction->opcode != OP_INTRINSIC || instruction->b != INTRINSIC_IMPORT)
            continue;
        const int32_t *operands = list.lists + instruction->list_start;
        if (operands[0] >= 0 || operands[2] >= 0 ||
            code->constants->items[operand_constant(operands[2])] != from_small_int(0))
            break;
        Value name = code->constants->items[operand_constant(operands[0])];
        const char *text = str_to_utf8(vm, name, NULL);
        if (!text || !check_available(vm, name))
            return false;
        /* A module of the program's own could do the same. */
        if (!library_offers(text))
            break;
    }
    return true;
}
