/* Scope analysis: decides where each name lives. */
#pragma once
#include "compiler/ast.h"
#include "compiler/map.h"

typedef enum {
    SCOPE_MODULE,
    SCOPE_CLASS,
    SCOPE_FUNCTION,
    SCOPE_LAMBDA,
    SCOPE_COMPREHENSION,
} ScopeKind;

/* What a scope does with a name. */
enum SymbolUse {
    USE_READ = 1 << 0,
    USE_ASSIGNED = 1 << 1,
    USE_IMPORTED = 1 << 2,
    USE_PARAMETER = 1 << 3,
    USE_GLOBAL = 1 << 4,
    USE_NONLOCAL = 1 << 5,
    USE_ANNOTATED = 1 << 6,
    USE_ITERATION = 1 << 7, /* In the target of a comprehension's "for". */
    USE_WALRUS = 1 << 8,    /* So it can change in the middle of an expression. */
    USE_DELETED = 1 << 9,
    USE_BINDING = USE_ASSIGNED | USE_IMPORTED | USE_PARAMETER,
};

typedef enum {
    STORAGE_NAMESPACE, /* The frame's mapping of locals, then the globals. */
    STORAGE_GLOBAL,
    STORAGE_LOCAL,
    STORAGE_CELL,
    STORAGE_FREE,
} Storage;

struct Symbol {
    Name *name; /* Mangled. */
    uint32_t uses;
    Storage storage;
    /* Its cell comes from outside. A class can hand such a cell on to its methods while it uses the
     * name for something else, so this does not imply STORAGE_FREE. */
    bool is_captured;
    int32_t variable;       /* The index in Scope.variables, if it has one. */
    SourceSpan declared_at; /* Of its first global or nonlocal statement. */
};

typedef VECTOR(Symbol *) SymbolList;

struct Scope {
    ScopeKind kind;
    ExprKind comprehension_kind;
    Scope *parent;
    Scope *next;            /* Links all the scopes of the unit, outer before inner. */
    const Name *class_name; /* Of the innermost class, for mangling. */
    Map by_name;
    SymbolList symbols;   /* In the order of their first use, so parameters come first. */
    SymbolList variables; /* Parameters, other locals, cells, then free variables. */
    uint32_t free_count;
    Symbol *class_cell; /* The __class__ of a class whose methods need it. */
    bool is_generator, is_coroutine, has_annotations;
};

static inline bool scope_is_function(const Scope *scope)
{
    return scope->kind >= SCOPE_FUNCTION;
}

/* `name` is already mangled. NULL if the scope does not mention it. */
Symbol *scope_find(const Scope *scope, const Name *name);
Symbol *scope_add(Unit *unit, Scope *scope, Name *name);

/* Gives every function, class and comprehension its Scope, and every name its Symbol. Returns the
 * module's scope. Postponed annotations are never evaluated, so their names are left out. */
Scope *scope_analyse(Unit *unit, Block body, bool postponed_annotations);

/* The second half of that: from each scope's uses to storage and variables. */
bool scope_resolve(Unit *unit, Scope *module);
