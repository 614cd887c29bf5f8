/* Where the operands of an expression lie, for the marks under a line of a traceback. */
#pragma once
#include "runtime/value.h"

typedef enum OperandsKind {
    OPERANDS_NONE,
    OPERANDS_OF_OPERATOR,
    OPERANDS_OF_SUBSCRIPT
} OperandsKind;

/* Offsets in bytes. */
typedef struct Operands {
    OperandsKind kind;
    int32_t left_end, right_start, right_end;
} Operands;

/* `text` is one line of UTF-8. Anything but a binary operation or a subscript has no operands. */
MUST_USE bool operands_locate(Vm *vm, const char *text, size_t size, Operands *operands);
