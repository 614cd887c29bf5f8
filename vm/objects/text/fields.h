/* The syntax of str.format's templates, which string.Formatter reads too. */
#pragma once
#include "objects/text/span.h"

/* Some literal text, and perhaps the field after it: {name!conversion:spec}. */
typedef struct TemplatePart {
    Span literal, name, spec;
    uint32_t conversion; /* 0 if absent */
    bool has_field;
} TemplatePart;

/* Takes a part from the front of *rest, which must not be empty. */
MUST_USE bool template_take(Vm *vm, Span *rest, TemplatePart *part);
/* Takes what stands before the first '.' or '[' of a field's name: an int if it is all digits, else
 * a str. */
MUST_USE Value field_take_first(Vm *vm, Span *rest);
/* Takes one ".name" or "[key]" from what is left, which must not be empty. */
MUST_USE Value field_take_accessor(Vm *vm, Span *rest, bool *is_attribute);
