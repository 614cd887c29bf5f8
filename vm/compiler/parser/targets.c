/* What may be assigned to or deleted. A target is parsed as an expression and then checked. */
#include "compiler/parser/rules.h"

bool is_single_target(const Expr *expr)
{
    return expr->kind == EXPR_NAME || expr->kind == EXPR_ATTRIBUTE || expr->kind == EXPR_SUBSCRIPT;
}

Expr *find_invalid_target(Expr *expr, TargetUse use)
{
    if (expr->kind == EXPR_TUPLE || expr->kind == EXPR_LIST) {
        for (uint32_t i = 0; i < expr->items.count; i++) {
            Expr *invalid = find_invalid_target(expr->items.items[i], use);
            if (invalid)
                return invalid;
        }
        return NULL;
    }
    if (expr->kind == EXPR_STARRED && use != TARGET_DELETE)
        return find_invalid_target(expr->operand, use);
    /* Read as an expression, "for a in b" swallows its own "in". */
    if (expr->kind == EXPR_COMPARE && use == TARGET_LOOP) {
        bool is_in = expr->compare.links.items[0].operation == AST_IN;
        return is_in ? find_invalid_target(expr->compare.left, use) : NULL;
    }
    return is_single_target(expr) ? NULL : expr;
}

void *explain_target(Parser *p, Expr *expr, TargetUse use)
{
    const Expr *invalid = TRY(find_invalid_target(TRY(expr), use));
    return error_at(p, invalid->span, "cannot %s %s", use == TARGET_DELETE ? "delete" : "assign to",
                    expr_description(invalid));
}

Expr *parse_target(Parser *p)
{
    Expr *target = TRY(peek(p) == TOKEN_STAR ? parse_starred(p, parse_primary) : parse_primary(p));
    return find_invalid_target(target, TARGET_ASSIGN) ? NULL : target;
}

Expr *parse_loop_target(Parser *p)
{
    uint32_t start = p->position;
    Expr *target = parse_bare_tuple(p, parse_target);
    if (target && take(p, TOKEN_IN))
        return target;
    p->position = start;
    return p->explaining ? explain_target(p, parse_star_expressions(p), TARGET_LOOP) : NULL;
}
