/* What int(), float() and complex() share: conversion methods, and reading numbers from text. */
#pragma once
#include "runtime/type.h"

/* `op` is UNARY_INDEX, UNARY_INT or UNARY_FLOAT. */
static inline bool has_conversion(const Vm *vm, Value value, UnaryOp op)
{
    return (type_of(vm, value)->slots.unary_ops & OP_BIT(op)) != 0;
}

static inline bool is_real_number(const Vm *vm, Value value)
{
    return has_conversion(vm, value, UNARY_FLOAT) || has_conversion(vm, value, UNARY_INDEX);
}

/* Groups of operators that come together. */
#define FIELD_OPS \
    (OP_BIT(BINARY_ADD) | OP_BIT(BINARY_SUBTRACT) | OP_BIT(BINARY_MULTIPLY) | \
     OP_BIT(BINARY_TRUE_DIVIDE) | OP_BIT(BINARY_POWER))
#define FLOOR_OPS (OP_BIT(BINARY_FLOOR_DIVIDE) | OP_BIT(BINARY_MODULO) | OP_BIT(BINARY_DIVMOD))
#define SIGN_OPS (OP_BIT(UNARY_NEGATIVE) | OP_BIT(UNARY_POSITIVE) | OP_BIT(UNARY_ABS))

/* Calls __index__ or __int__, which the value has, and checks the result. Gives an exact int. */
MUST_USE Value convert_to_int(Vm *vm, Value value, UnaryOp op);
/* For a conversion `method` that returned an instance of a subclass of `type`. */
MUST_USE bool warn_of_subclass_result(Vm *vm, Value method, const char *type, Value result);

/* Methods that several number types have alike. */
Value number_new_arguments(Vm *vm, Value self, Args args);
/* The `set` of a getter that CPython has as a read-only member. */
bool refuse_assignment(Vm *vm, Value self, Value value);
/* Checks the argument of __format__. */
MUST_USE bool arg_format_spec(Vm *vm, Value spec);

typedef struct Scanner {
    const char *at, *end;
} Scanner;

/* The text of a str or a bytes-like object, with other scripts' digits and spaces made ASCII.
 * 1 if the value is one of those, 0 if not, -1 after an error. */
MUST_USE int scanner_open(Vm *vm, Value value, Scanner *text);

/* NUL at the end. */
static inline char scanner_peek(const Scanner *text)
{
    return text->at < text->end ? *text->at : 0;
}

static inline bool is_decimal_digit(char character)
{
    return character >= '0' && character <= '9';
}

/* Up to 35 for a digit or a letter, else 36. */
static inline int digit_of(char character)
{
    if (is_decimal_digit(character))
        return character - '0';
    int letter = character | 0x20;
    return letter >= 'a' && letter <= 'z' ? letter - 'a' + 10 : 36;
}

static inline void scanner_skip_spaces(Scanner *text)
{
    while (text->at < text->end && (*text->at == ' ' || (*text->at >= '\t' && *text->at <= '\r')))
        text->at++;
}

/* Whether only spaces are left. */
static inline bool scanner_finish(Scanner *text)
{
    scanner_skip_spaces(text);
    return text->at == text->end;
}

/* Passes an optional sign, and says whether it was a minus. */
static inline bool scanner_sign(Scanner *text)
{
    char sign = scanner_peek(text);
    text->at += sign == '+' || sign == '-';
    return sign == '-';
}

/* Passes `word`, which is in lower case, if it comes next in either case. */
bool scanner_accept(Scanner *text, const char *word);
