/* Records what each scope does with each name. The walk follows the order of evaluation, which is
 * also the order of co_varnames and so of locals(). */
#include "compiler/scope.h"

typedef struct {
    Unit *unit;
    Scope *module, *scope, *newest;
    bool postponed_annotations;
    bool in_iteration_target;
    uint32_t iterable_depth; /* Of comprehension iterables, in which ":=" is not allowed. */
} Walker;

static bool walk_expr(void *walker, Expr *expr);
static bool walk_block(Walker *w, Block block);

Symbol *scope_find(const Scope *scope, const Name *name)
{
    const MapEntry *entry = map_find(&scope->by_name, (uintptr_t)name);
    return entry ? entry->pointer : NULL;
}

Symbol *scope_add(Unit *unit, Scope *scope, Name *name)
{
    MapEntry *entry = TRY(map_insert(&unit->arena, &scope->by_name, (uintptr_t)TRY(name)));
    if (!entry->pointer) {
        Symbol *symbol = TRY(ARENA_NEW(&unit->arena, Symbol));
        symbol->name = name;
        TRY(VECTOR_PUSH(&unit->arena, &scope->symbols, symbol));
        entry->pointer = symbol;
    }
    return entry->pointer;
}

static Symbol *use_in(Walker *w, Scope *scope, Name *name, uint32_t uses)
{
    Name *mangled = name_mangle(w->unit, w->scope->class_name, TRY(name));
    Symbol *symbol = TRY(scope_add(w->unit, scope, mangled));
    symbol->uses |= uses;
    return symbol;
}

static Symbol *use(Walker *w, Name *name, uint32_t uses)
{
    return use_in(w, w->scope, name, uses);
}

static bool bind_optional(Walker *w, Name *name, uint32_t uses)
{
    return !name || use(w, name, uses);
}

static bool walk_optional(Walker *w, Expr *expr)
{
    return !expr || walk_expr(w, expr);
}

static Scope *enter_scope(Walker *w, ScopeKind kind)
{
    Scope *scope = TRY(ARENA_NEW(&w->unit->arena, Scope));
    scope->kind = kind;
    scope->parent = w->scope;
    if (w->scope) {
        scope->class_name = w->scope->class_name;
        w->newest->next = scope;
    }
    w->scope = w->newest = scope;
    return scope;
}

static bool leave_scope(Walker *w)
{
    w->scope = w->scope->parent;
    return true;
}

/* ---- Expressions ---- */

static bool walk_name(Walker *w, Expr *expr, uint32_t uses)
{
    bool iterates = w->in_iteration_target;
    Symbol *symbol = expr->name.symbol = TRY(use(w, expr->name.id, uses));
    if (iterates && (symbol->uses & (USE_GLOBAL | USE_NONLOCAL)))
        return unit_syntax_error(
            w->unit, expr->span,
            "comprehension inner loop cannot rebind assignment expression target '%s'",
            expr->name.id->text);
    symbol->uses |= iterates ? USE_ITERATION : 0;
    if (uses == USE_READ && scope_is_function(w->scope) && name_is(expr->name.id, "super"))
        return use(w, name_from_cstring(w->unit, "__class__"), USE_READ);
    return true;
}

static bool walk_target(Walker *w, Expr *target, uint32_t uses)
{
    if (target->kind == EXPR_NAME)
        return walk_name(w, target, uses);
    if (target->kind == EXPR_STARRED)
        return walk_target(w, target->operand, uses);
    if (target->kind != EXPR_TUPLE && target->kind != EXPR_LIST)
        return walk_expr(w, target);
    TRY(unit_enter(w->unit));
    for (uint32_t i = 0; i < target->items.count; i++)
        TRY(walk_target(w, target->items.items[i], uses));
    unit_leave(w->unit);
    return true;
}

/* In a comprehension, ":=" binds in the scope around it. */
static bool bind_outside_comprehension(Walker *w, const Expr *target)
{
    Name *name = target->name.id;
    Scope *owner = w->scope;
    for (; owner->kind == SCOPE_COMPREHENSION; owner = owner->parent) {
        const Symbol *known = scope_find(owner, name);
        if (known && (known->uses & USE_ITERATION))
            return unit_syntax_error(
                w->unit, target->span,
                "assignment expression cannot rebind comprehension iteration variable '%s'",
                name->text);
    }
    if (owner->kind == SCOPE_CLASS)
        return unit_syntax_error(
            w->unit, target->span,
            "assignment expression within a comprehension cannot be used in a class body");
    const Symbol *outer =
        TRY(use_in(w, owner, name, owner->kind == SCOPE_MODULE ? USE_GLOBAL : USE_ASSIGNED));
    Symbol *inner = TRY(use(w, name, outer->uses & USE_GLOBAL ? USE_GLOBAL : USE_NONLOCAL));
    inner->declared_at = target->span;
    return true;
}

static bool walk_walrus(Walker *w, Expr *expr)
{
    if (w->iterable_depth > 0)
        return unit_syntax_error(
            w->unit, expr->span,
            "assignment expression cannot be used in a comprehension iterable expression");
    if (w->scope->kind == SCOPE_COMPREHENSION)
        TRY(bind_outside_comprehension(w, expr->walrus.target));
    return walk_expr(w, expr->walrus.value) &&
           walk_name(w, expr->walrus.target, USE_ASSIGNED | USE_WALRUS);
}

static bool walk_iterable(Walker *w, Expr *iterable)
{
    w->iterable_depth++;
    TRY(walk_expr(w, iterable));
    w->iterable_depth--;
    return true;
}

static bool walk_comprehension(Walker *w, Expr *expr)
{
    const ForClauseList *clauses = expr->comprehension.clauses;
    TRY(walk_iterable(w, clauses->items[0].iterable));
    bool was_in_target = w->in_iteration_target;
    Scope *scope = expr->comprehension.scope = TRY(enter_scope(w, SCOPE_COMPREHENSION));
    scope->comprehension_kind = expr->kind;
    scope->is_generator = expr->kind == EXPR_GENERATOR;
    TRY(use(w, name_from_cstring(w->unit, ".0"), USE_PARAMETER));
    for (uint32_t i = 0; i < clauses->count; i++) {
        const ForClause *clause = &clauses->items[i];
        w->in_iteration_target = true;
        TRY(walk_target(w, clause->target, USE_ASSIGNED));
        w->in_iteration_target = false;
        TRY(i == 0 || walk_iterable(w, clause->iterable));
        TRY(expr_visit_all(clause->conditions, walk_expr, w));
        scope->is_coroutine = scope->is_coroutine || clause->is_async;
    }
    TRY(walk_expr(w, expr->comprehension.element) && walk_optional(w, expr->comprehension.value));
    if (scope->is_coroutine && !scope->is_generator && scope->parent->kind == SCOPE_COMPREHENSION)
        scope->parent->is_coroutine = true;
    w->in_iteration_target = was_in_target;
    return leave_scope(w);
}

static bool declare_parameters(Walker *w, const Parameter *parameters, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        Symbol *symbol = TRY(use(w, parameters[i].name, 0));
        if (symbol->uses & USE_PARAMETER)
            return unit_syntax_error(w->unit, parameters[i].span,
                                     "duplicate argument '%s' in function definition",
                                     parameters[i].name->text);
        symbol->uses |= USE_PARAMETER;
    }
    return true;
}

static bool walk_function_body(Walker *w, FunctionNode *function, ScopeKind kind)
{
    bool was_in_target = w->in_iteration_target;
    w->in_iteration_target = false;
    function->scope = TRY(enter_scope(w, kind));
    function->scope->is_coroutine = function->is_async;
    TRY(declare_parameters(w, function->positional.items, function->positional.count) &&
        declare_parameters(w, function->keyword_only.items, function->keyword_only.count) &&
        declare_parameters(w, function->rest_positional, function->rest_positional != NULL) &&
        declare_parameters(w, function->rest_keywords, function->rest_keywords != NULL));
    TRY(walk_block(w, function->body));
    w->in_iteration_target = was_in_target;
    return leave_scope(w);
}

static bool walk_yield(Walker *w, Expr *expr)
{
    TRY(walk_optional(w, expr->operand));
    w->scope->is_generator = true;
    if (w->scope->kind != SCOPE_COMPREHENSION)
        return true;
    return unit_syntax_error(w->unit, expr->span, "'yield' inside %s",
                             expr_description(&(Expr){ .kind = w->scope->comprehension_kind }));
}

static bool walk_expr_unguarded(Walker *w, Expr *expr)
{
    switch (expr->kind) {
    case EXPR_NAME:
        return walk_name(w, expr, USE_READ);
    case EXPR_WALRUS:
        return walk_walrus(w, expr);
    case EXPR_LAMBDA:
        return function_visit_defaults(expr->lambda, walk_expr, w) &&
               walk_function_body(w, expr->lambda, SCOPE_LAMBDA);
    case EXPR_LIST_COMPREHENSION:
    case EXPR_SET_COMPREHENSION:
    case EXPR_DICT_COMPREHENSION:
    case EXPR_GENERATOR:
        return walk_comprehension(w, expr);
    case EXPR_YIELD:
    case EXPR_YIELD_FROM:
        return walk_yield(w, expr);
    case EXPR_AWAIT:
        w->scope->is_coroutine = w->scope->is_coroutine || w->scope->kind == SCOPE_COMPREHENSION;
        return walk_expr(w, expr->operand);
    default:
        return expr_visit_children(expr, walk_expr, w);
    }
}

static bool walk_expr(void *walker, Expr *expr)
{
    Walker *w = walker;
    TRY(unit_enter(w->unit) && walk_expr_unguarded(w, expr));
    unit_leave(w->unit);
    return true;
}

/* ---- Annotations ---- */

static bool check_postponed(void *context, Expr *expr)
{
    Unit *unit = context;
    if (expr->kind == EXPR_WALRUS || expr->kind == EXPR_AWAIT || expr->kind == EXPR_YIELD ||
        expr->kind == EXPR_YIELD_FROM)
        return unit_syntax_error(unit, expr->span, "'%s' can not be used within an annotation",
                                 expr_description(expr));
    TRY(unit_enter(unit) && expr_visit_children(expr, check_postponed, unit));
    unit_leave(unit);
    return true;
}

static bool walk_annotation(Walker *w, Expr *annotation)
{
    if (annotation && w->postponed_annotations)
        return check_postponed(w->unit, annotation);
    return walk_optional(w, annotation);
}

static bool walk_annotations(Walker *w, const Parameter *parameters, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        TRY(walk_annotation(w, parameters[i].annotation));
    return true;
}

static bool walk_annotated(Walker *w, const Stmt *stmt)
{
    Expr *target = stmt->annotated.target;
    w->scope->has_annotations = true;
    TRY(walk_optional(w, stmt->annotated.value));
    if (target->kind == EXPR_NAME && !target->parenthesized) {
        TRY(walk_name(w, target, USE_ASSIGNED | USE_ANNOTATED));
        uint32_t uses = target->name.symbol->uses;
        if ((uses & (USE_GLOBAL | USE_NONLOCAL)) && w->scope->kind != SCOPE_MODULE)
            return unit_syntax_error(w->unit, stmt->span, "annotated name '%s' can't be %s",
                                     target->name.id->text,
                                     uses & USE_GLOBAL ? "global" : "nonlocal");
    } else if (target->kind != EXPR_NAME || stmt->annotated.value) {
        TRY(walk_target(w, target, USE_ASSIGNED));
    }
    return walk_annotation(w, stmt->annotated.annotation);
}

/* ---- Statements ---- */

static bool walk_function(Walker *w, FunctionNode *function)
{
    return expr_visit_all(function->decorators, walk_expr, w) &&
           function_visit_defaults(function, walk_expr, w) &&
           walk_annotations(w, function->positional.items, function->positional.count) &&
           walk_annotations(w, function->rest_positional, function->rest_positional != NULL) &&
           walk_annotations(w, function->keyword_only.items, function->keyword_only.count) &&
           walk_annotations(w, function->rest_keywords, function->rest_keywords != NULL) &&
           walk_annotation(w, function->returns) && use(w, function->name, USE_ASSIGNED) &&
           walk_function_body(w, function, SCOPE_FUNCTION);
}

static bool walk_class(Walker *w, ClassNode *node)
{
    TRY(expr_visit_all(node->decorators, walk_expr, w) &&
        arguments_visit(&node->bases, walk_expr, w) && use(w, node->name, USE_ASSIGNED));
    node->scope = TRY(enter_scope(w, SCOPE_CLASS));
    node->scope->class_name = node->name;
    return walk_block(w, node->body) && leave_scope(w);
}

static bool declare(Walker *w, const Stmt *stmt, Name *name)
{
    bool is_global = stmt->kind == STMT_GLOBAL;
    const char *word = is_global ? "global" : "nonlocal";
    Symbol *symbol = TRY(use(w, name, is_global ? USE_GLOBAL : USE_NONLOCAL));
    Unit *unit = w->unit;
    if (symbol->uses & USE_PARAMETER)
        return unit_syntax_error(unit, stmt->span, "name '%s' is parameter and %s", name->text,
                                 word);
    if (symbol->uses & USE_READ)
        return unit_syntax_error(unit, stmt->span, "name '%s' is used prior to %s declaration",
                                 name->text, word);
    if (symbol->uses & USE_ANNOTATED)
        return unit_syntax_error(unit, stmt->span, "annotated name '%s' can't be %s", name->text,
                                 word);
    if (symbol->uses & USE_ASSIGNED)
        return unit_syntax_error(unit, stmt->span, "name '%s' is assigned to before %s declaration",
                                 name->text, word);
    if (symbol->declared_at.line == 0)
        symbol->declared_at = stmt->span;
    return !is_global || use_in(w, w->module, name, USE_GLOBAL);
}

static bool walk_import(Walker *w, const ImportItem *item)
{
    if (name_is(item->name, "*"))
        return w->scope->kind == SCOPE_MODULE ||
               unit_syntax_error(w->unit, item->span, "import * only allowed at module level");
    return use(w, import_item_target(w->unit, item), USE_IMPORTED);
}

static bool walk_try(Walker *w, const TryNode *node)
{
    TRY(walk_block(w, node->body) && walk_block(w, node->otherwise));
    for (uint32_t i = 0; i < node->handlers.count; i++) {
        const ExceptClause *clause = &node->handlers.items[i];
        TRY(walk_optional(w, clause->type) &&
            bind_optional(w, clause->name, USE_ASSIGNED | USE_DELETED) &&
            walk_block(w, clause->body));
    }
    return walk_block(w, node->finally);
}

static bool walk_with(Walker *w, const Stmt *stmt)
{
    for (uint32_t i = 0; i < stmt->with.items.count; i++) {
        WithItem item = stmt->with.items.items[i];
        TRY(walk_expr(w, item.manager) &&
            (!item.target || walk_target(w, item.target, USE_ASSIGNED)));
    }
    return walk_block(w, stmt->with.body);
}

static bool walk_pattern(Walker *w, const Pattern *pattern)
{
    TRY(unit_enter(w->unit));
    TRY(walk_optional(w, pattern->value) && expr_visit_all(pattern->keys, walk_expr, w));
    for (uint32_t i = 0; i < pattern->children.count; i++)
        TRY(walk_pattern(w, pattern->children.items[i]));
    unit_leave(w->unit);
    return bind_optional(w, pattern->name, USE_ASSIGNED);
}

static bool walk_match(Walker *w, const Stmt *stmt)
{
    TRY(walk_expr(w, stmt->match.subject));
    for (uint32_t i = 0; i < stmt->match.cases.count; i++) {
        const MatchCase *clause = &stmt->match.cases.items[i];
        TRY(walk_pattern(w, clause->pattern) && walk_optional(w, clause->guard) &&
            walk_block(w, clause->body));
    }
    return true;
}

static bool walk_targets(Walker *w, ExprList targets, uint32_t uses)
{
    for (uint32_t i = 0; i < targets.count; i++)
        TRY(walk_target(w, targets.items[i], uses));
    return true;
}

static bool walk_stmt(Walker *w, const Stmt *stmt)
{
    switch (stmt->kind) {
    case STMT_EXPRESSION:
    case STMT_RETURN:
        return walk_optional(w, stmt->value);
    case STMT_ASSIGN:
        return walk_expr(w, stmt->assign.value) &&
               walk_targets(w, stmt->assign.targets, USE_ASSIGNED);
    case STMT_AUGMENTED:
        return walk_target(w, stmt->augmented.target, USE_ASSIGNED) &&
               walk_expr(w, stmt->augmented.value);
    case STMT_ANNOTATED:
        return walk_annotated(w, stmt);
    case STMT_DELETE:
        return walk_targets(w, stmt->deleted, USE_ASSIGNED | USE_DELETED);
    case STMT_PASS:
    case STMT_BREAK:
    case STMT_CONTINUE:
        break;
    case STMT_RAISE:
        return walk_optional(w, stmt->raise.exception) && walk_optional(w, stmt->raise.cause);
    case STMT_ASSERT:
        return walk_expr(w, stmt->assertion.test) && walk_optional(w, stmt->assertion.message);
    case STMT_IMPORT:
    case STMT_IMPORT_FROM:
        for (uint32_t i = 0; i < stmt->import.items.count; i++)
            TRY(walk_import(w, &stmt->import.items.items[i]));
        break;
    case STMT_GLOBAL:
    case STMT_NONLOCAL:
        for (uint32_t i = 0; i < stmt->declared.count; i++)
            TRY(declare(w, stmt, stmt->declared.items[i]));
        break;
    case STMT_IF:
    case STMT_WHILE:
    case STMT_FOR:
        return walk_expr(w, stmt->flow.subject) &&
               (!stmt->flow.target || walk_target(w, stmt->flow.target, USE_ASSIGNED)) &&
               walk_block(w, stmt->flow.body) && walk_block(w, stmt->flow.otherwise);
    case STMT_TRY:
        return walk_try(w, stmt->attempt);
    case STMT_WITH:
        return walk_with(w, stmt);
    case STMT_MATCH:
        return walk_match(w, stmt);
    case STMT_FUNCTION:
        return walk_function(w, stmt->function);
    case STMT_CLASS:
        return walk_class(w, stmt->class_node);
    }
    return true;
}

static bool walk_block(Walker *w, Block block)
{
    TRY(unit_enter(w->unit));
    for (uint32_t i = 0; i < block.count; i++)
        TRY(walk_stmt(w, block.items[i]));
    unit_leave(w->unit);
    return true;
}

Scope *scope_analyse(Unit *unit, Block body, bool postponed_annotations)
{
    Walker w = { .unit = unit, .postponed_annotations = postponed_annotations };
    w.module = TRY(enter_scope(&w, SCOPE_MODULE));
    return walk_block(&w, body) && scope_resolve(unit, w.module) ? w.module : NULL;
}
