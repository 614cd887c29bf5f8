/* Links each use of a name to the scope that binds it, and numbers the variables. */
#include "compiler/scope.h"

#include <string.h>

/* The function, or for __class__ the class, whose variable an inner scope sees under `name`. */
static Scope *find_owner(const Scope *inner, const Name *name)
{
    for (Scope *scope = inner->parent; scope; scope = scope->parent) {
        if (scope->kind == SCOPE_CLASS && name_is(name, "__class__"))
            return scope;
        const Symbol *symbol = scope_is_function(scope) ? scope_find(scope, name) : NULL;
        if (symbol)
            return symbol->storage == STORAGE_GLOBAL ? NULL : scope;
    }
    return NULL;
}

/* Hands the owner's cell down through every scope between it and `inner`. */
static bool capture(Unit *unit, const Scope *inner, Scope *owner, Name *name)
{
    for (Scope *scope = inner->parent; scope != owner; scope = scope->parent) {
        Symbol *symbol = TRY(scope_add(unit, scope, name));
        symbol->is_captured = true;
        if (symbol->uses == 0)
            symbol->storage = STORAGE_FREE;
    }
    if (owner->kind != SCOPE_CLASS) {
        Symbol *symbol = scope_find(owner, name);
        if (symbol->storage == STORAGE_LOCAL)
            symbol->storage = STORAGE_CELL;
    } else if (!owner->class_cell) {
        owner->class_cell = TRY(ARENA_NEW(&unit->arena, Symbol));
        *owner->class_cell = (Symbol){ .name = name, .storage = STORAGE_CELL };
    }
    return true;
}

static bool resolve_symbol(Unit *unit, const Scope *scope, Symbol *symbol)
{
    const char *text = symbol->name->text;
    bool is_nonlocal = symbol->uses & USE_NONLOCAL;
    if (symbol->uses & USE_GLOBAL) {
        symbol->storage = STORAGE_GLOBAL;
        return !is_nonlocal || unit_syntax_error(unit, symbol->declared_at,
                                                 "name '%s' is nonlocal and global", text);
    }
    if (!is_nonlocal && (symbol->uses & USE_BINDING)) {
        symbol->storage = scope_is_function(scope) ? STORAGE_LOCAL : STORAGE_NAMESPACE;
        return true;
    }
    Scope *owner = find_owner(scope, symbol->name);
    if (owner) {
        symbol->storage = STORAGE_FREE;
        symbol->is_captured = true;
        return capture(unit, scope, owner, symbol->name);
    }
    symbol->storage = scope_is_function(scope) ? STORAGE_GLOBAL : STORAGE_NAMESPACE;
    if (is_nonlocal && scope->kind == SCOPE_MODULE)
        return unit_syntax_error(unit, symbol->declared_at,
                                 "nonlocal declaration not allowed at module level");
    return !is_nonlocal ||
           unit_syntax_error(unit, symbol->declared_at, "no binding for nonlocal '%s' found", text);
}

/* A merge sort, because qsort may allocate behind the accounted heap. */
static void sort_by_name(Symbol **symbols, Symbol **spare, uint32_t count)
{
    if (count < 2)
        return;
    uint32_t half = count / 2;
    sort_by_name(symbols, spare, half);
    sort_by_name(symbols + half, spare, count - half);
    for (uint32_t left = 0, right = half, out = 0; out < count; out++) {
        bool takes_left = right == count || (left < half && strcmp(symbols[left]->name->text,
                                                                   symbols[right]->name->text) < 0);
        spare[out] = symbols[takes_left ? left++ : right++];
    }
    memcpy((void *)symbols, (const void *)spare, count * sizeof(Symbol *));
}

typedef enum {
    GROUP_LOCALS,
    GROUP_CELLS,
    GROUP_FREE,
    GROUP_NONE,
} VariableGroup;

static VariableGroup group_of(const Symbol *symbol)
{
    if (symbol->is_captured)
        return GROUP_FREE;
    if (symbol->storage == STORAGE_LOCAL || (symbol->uses & USE_PARAMETER))
        return GROUP_LOCALS;
    return symbol->storage == STORAGE_CELL ? GROUP_CELLS : GROUP_NONE;
}

static bool number_variables(Unit *unit, Scope *scope)
{
    SymbolList *variables = &scope->variables;
    if (scope->class_cell)
        TRY(VECTOR_PUSH(&unit->arena, variables, scope->class_cell));
    for (VariableGroup group = GROUP_LOCALS; group < GROUP_NONE; group++) {
        uint32_t first = variables->count;
        for (uint32_t i = 0; i < scope->symbols.count; i++) {
            if (group_of(scope->symbols.items[i]) == group)
                TRY(VECTOR_PUSH(&unit->arena, variables, scope->symbols.items[i]));
        }
        uint32_t count = variables->count - first;
        if (group != GROUP_LOCALS && count > 1)
            sort_by_name(variables->items + first, TRY(ARENA_ARRAY(&unit->arena, Symbol *, count)),
                         count);
        if (group == GROUP_FREE)
            scope->free_count = count;
    }
    for (uint32_t i = 0; i < variables->count; i++)
        variables->items[i]->variable = (int32_t)i;
    return true;
}

bool scope_resolve(Unit *unit, Scope *module)
{
    for (Scope *scope = module; scope; scope = scope->next) {
        for (uint32_t i = 0; i < scope->symbols.count; i++)
            TRY(resolve_symbol(unit, scope, scope->symbols.items[i]));
    }
    for (Scope *scope = module; scope; scope = scope->next)
        TRY(number_variables(unit, scope));
    return true;
}
