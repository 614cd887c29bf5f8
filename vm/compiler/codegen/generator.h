/* What the files of the code generator share.
 *
 * Failure is sticky: once the unit has failed nothing more is emitted and the walk ends early, so
 * callers need not check. Temporaries are a stack: whoever takes one leaves it to the enclosing
 * gen_into, gen_jump or statement to release.
 *
 * `span` is the position given to new instructions. An expression restores it when it ends; a
 * comparison in a condition, a pattern and a decorator leave theirs behind, as they do in CPython,
 * and that decides where the carets of a traceback go. */
#pragma once
#include "bytecode/instructions.h"
#include "bytecode/intrinsics.h"
#include "compiler/codegen/codegen.h"

typedef int32_t Register;
typedef int32_t Operand; /* A register or a constant. */
typedef int32_t Label;

typedef struct {
    Operand *items;
    uint32_t count;
} Operands;

#define OPERANDS(...) \
    ((Operands){ (Operand[]){ __VA_ARGS__ }, sizeof((Operand[]){ __VA_ARGS__ }) / sizeof(Operand) })
#define NO_OPERANDS ((Operands){ 0 })

enum {
    NO_LABEL = NO_HANDLER,
    NO_REGISTER = -1,
    /* Longer displays and calls are built piece by piece, to bound the temporaries. */
    MAX_DIRECT_ITEMS = 256,
};

typedef enum {
    REGION_LOOP,
    REGION_TRY,
    REGION_FINALLY, /* What a finally clause protects. */
    REGION_WITH,
    REGION_HANDLING, /* An exception is being handled. */
    REGION_CLAUSE,   /* The body of an except clause. */
    REGION_STAR_CLAUSE,
} RegionKind;

/* As INTRINSIC_AWAITABLE numbers them. */
typedef enum {
    AWAIT_EXPRESSION,
    AWAIT_ENTER,
    AWAIT_EXIT,
} AwaitOrigin;

/* A construct that break, continue and return have to leave properly. */
typedef struct Region {
    RegionKind kind;
    struct Region *outer;
    Label outer_handler;
    uint32_t depth;
    bool reacts_to_close; /* It or an outer region would run code on GeneratorExit. */
    Label next, exit;     /* Of a loop. */
    Register held;        /* The bound __exit__, or the exception that was handled before. */
    const Stmt *stmt;     /* The try or the with. */
    Name *name;           /* That an except clause binds. */
} Region;

typedef struct {
    int32_t instruction;
    bool is_used;
} LabelState;

/* Builds one code object. */
typedef struct Generator {
    Program *program;
    Unit *unit;
    ConstantPool *pool;
    const Scope *scope;
    const char *name, *qualname;
    int32_t first_line;

    InstructionList list; /* Until finish_code, jumps and handlers name labels. */
    VECTOR(LabelState) labels;
    VECTOR(Value) constants;
    Map constant_indexes;
    Register next_temporary, register_count;

    SourceSpan span;
    Label handler;
    Region *region;
    int32_t open_step;    /* The STEP of the current block, or -1. */
    int32_t line_step;    /* the STEP of that block that stands for its latest line */
    int32_t line_reached; /* Of the block's last instruction, or 0. */
    int32_t last_line;    /* Of the last instruction that had one. */
} Generator;

#define gen_error(g, ...) ((void)unit_syntax_error((g)->unit, (g)->span, __VA_ARGS__))
#define gen_warning(g, ...) ((void)unit_warn((g)->unit, (g)->span, __VA_ARGS__))

/* ---- emit.c ---- */

void begin_code(Generator *g, Program *program, const Scope *scope, const char *name,
                const char *qualname, int32_t first_line);
/* `function` is NULL for code without declared parameters. */
Code *finish_code(Generator *g, const FunctionNode *function, Value doc);

void emit_instruction(Generator *g, Instruction instruction, Operands list);
#define EMIT_WITH(g, list, op, ...) \
    emit_instruction(g, (Instruction){ .opcode = OP_##op, .operands = { __VA_ARGS__ } }, list)
#define EMIT(g, op, ...) EMIT_WITH(g, NO_OPERANDS, op, __VA_ARGS__)

/* Returns `to`. */
Register emit_intrinsic(Generator *g, Register to, Intrinsic intrinsic, Operands operands);
void emit_move(Generator *g, Register to, Operand from);
void emit_jump(Generator *g, Label target);
void emit_jump_if(Generator *g, bool truth, Operand value, Label target);
void emit_jump_if_compare(Generator *g, bool truth, Operand left, CompareOp operation,
                          Operand right, Label target);
/* Makes sure that execution passes the current line, even if nothing is to be done on it. */
void emit_line(Generator *g);
/* Adds that many syntax nodes to the price of the current block. */
void charge_nodes(Generator *g, uint32_t count);

Label new_label(Generator *g);
/* A label that nothing has jumped to yet is dropped, and its block goes on. */
void place_label(Generator *g, Label label);
/* A label here, for jumps that come later. */
Label loop_label(Generator *g);

Register new_temporaries(Generator *g, uint32_t count);
Register new_temporary(Generator *g);
bool is_temporary(const Generator *g, Operand operand);
/* `to` if it may hold a half-made value, which a variable may not; else a new temporary. */
Register scratch_for(Generator *g, Register to);
/* The same value in a place that no assignment changes. */
Operand pin(Generator *g, Operand operand);
/* Uninitialised; empty once the unit has failed. */
Operands new_operands(Generator *g, uint32_t count);

int32_t constant_index(Generator *g, Value pooled);
Operand constant_operand(Generator *g, Value pooled);
Operand none_operand(Generator *g);
Operand int_operand(Generator *g, int64_t number);
/* The constant for an attribute's or variable's name, after mangling. */
int32_t name_index(Generator *g, Name *name);

/* ---- variables.c ---- */

Symbol *find_symbol(Generator *g, Name *name);
/* The register of an expression that is a plain local variable, or NO_REGISTER. */
Register local_register(const Expr *expr);
Operand read_local(Generator *g, const Symbol *symbol);
void load_symbol(Generator *g, const Symbol *symbol, Register to);
void store_symbol(Generator *g, const Symbol *symbol, Operand value);
void store_name(Generator *g, Name *name, Operand value);
void delete_symbol(Generator *g, const Symbol *symbol);
/* Unbinds a name whether or not it is bound. */
void clear_name(Generator *g, Name *name);
/* For the names that the compiler itself uses, such as __doc__. */
Register load_special(Generator *g, const char *name);
void store_special(Generator *g, const char *name, Operand value);
void check_assignable(Generator *g, const Name *name);

/* ---- expressions.c, conditions.c, displays.c, calls.c, comprehensions.c, lint.c ---- */

/* If `to` is a variable, only the last instruction on each path writes it. */
void gen_into(Generator *g, Expr *expr, Register to);
/* An absent expression is None. */
Operand gen_operand(Generator *g, Expr *expr);
Operands gen_operands(Generator *g, Operands prefix, ExprList items);
void gen_await(Generator *g, Register value, AwaitOrigin origin);
void gen_delegate(Generator *g, Register to, Register iterator);
/* The position of an access to an attribute whose name is on a later line starts at the name. */
void narrow_to_attribute(Generator *g, const Expr *attribute);

void gen_jump(Generator *g, Expr *condition, bool truth, Label target);
void gen_boolean(Generator *g, const Expr *expr, Register to);
void gen_comparison(Generator *g, const Expr *expr, Register to);
void gen_conditional(Generator *g, const Expr *expr, Register to);

/* `kind` is EXPR_TUPLE, EXPR_LIST or EXPR_SET. */
void gen_sequence(Generator *g, ExprKind kind, Operands prefix, ExprList items, Register to);
void gen_dict(Generator *g, ExprList items, Register to);
void gen_fstring(Generator *g, ExprList parts, Register to);
/* For an operand that is only iterated or searched, so that it need not be mutable. */
Operand gen_container(Generator *g, Expr *expr);
bool has_starred(ExprList items);

void gen_call(Generator *g, const Expr *expr, Register to);
void gen_call_with(Generator *g, Operand callee, Operands prefix, const Arguments *arguments,
                   Register to);
void emit_call(Generator *g, Register to, Operand callee, Operands arguments);

void gen_comprehension(Generator *g, const Expr *expr, Register to);

void lint_comparison(Generator *g, const Expr *expr);
void lint_callee(Generator *g, const Expr *callee);
void lint_subscript(Generator *g, const Expr *expr);
void lint_assertion(Generator *g, const Expr *test);

/* ---- assignments.c, statements.c, loops.c, regions.c, exceptions.c, patterns.c ---- */

void gen_store(Generator *g, Expr *target, Operand value);
void gen_assignment(Generator *g, ExprList targets, Expr *value);
void gen_augmented(Generator *g, const Stmt *stmt);
void gen_annotated(Generator *g, const Stmt *stmt);
void gen_delete(Generator *g, const Expr *target);
Operand gen_annotation(Generator *g, Expr *annotation);

void gen_block(Generator *g, Block block);

/* A `for`, of a statement or a comprehension. */
typedef struct {
    bool is_async;
    SourceSpan span;
    Register state, item;
    Label top, next, ended;
} ForLoop;

/* `is_prepared` if the source has been through LOOP_SOURCE or ASYNC_ITER. */
ForLoop begin_for(Generator *g, Expr *target, Operand source, bool is_async, bool is_prepared);
void end_for(Generator *g, const ForLoop *loop);
void gen_for(Generator *g, const Stmt *stmt);
void gen_while(Generator *g, const Stmt *stmt);

/* `handler` is the one for the region's code, or NO_LABEL to keep the present one. */
void enter_region(Generator *g, Region *region, Label handler);
void leave_region(Generator *g);
/* Leaves the innermost region, with the code that its normal end needs. */
void close_region(Generator *g);
void gen_loop_jump(Generator *g, bool is_break);
void gen_return(Generator *g, Expr *value);

/* Places a handler and returns the register of its exception. */
Register emit_catch(Generator *g, Label handler);
void gen_try(Generator *g, const Stmt *stmt);
void gen_with(Generator *g, const Stmt *stmt, uint32_t item);
void gen_match(Generator *g, const Stmt *stmt);

/* ---- definitions.c ---- */

void begin_inner_code(Generator *inner, Generator *outer, const Scope *scope, Name *name,
                      int32_t first_line);
void emit_closure(Generator *g, const Code *code, const Scope *scope, Register to);
void gen_function_object(Generator *g, const FunctionNode *function, Register to);
void gen_function(Generator *g, const FunctionNode *function);
void gen_class(Generator *g, const ClassNode *node);
