/* Reading and writing complex numbers. */
#include <math.h>

#include "objects/complex/complex.h"
#include "objects/float/text.h"
#include "runtime/runtime.h"

/* A number and "j", where a bare "j", "+j" or "-j" means one. */
static bool scan_imaginary(Scanner *text, double *number)
{
    if (!scan_double(text, number))
        *number = scanner_sign(text) ? -1 : 1;
    return scanner_accept(text, "j");
}

static bool scan_complex(Scanner *text, ComplexNumber *number)
{
    Scanner ahead = *text;
    if (scan_imaginary(&ahead, &number->imag)) {
        number->real = 0;
        *text = ahead;
        return true;
    }
    number->imag = 0;
    if (!scan_double(text, &number->real))
        return false;
    char next = scanner_peek(text);
    return (next != '+' && next != '-') || scan_imaginary(text, &number->imag);
}

bool complex_parse(Vm *vm, Value string, ComplexNumber *number)
{
    Scanner text;
    int usable = scanner_open(vm, string, &text) < 0 ? -1 : scanner_drop_underscores(vm, &text);
    if (usable == 0)
        vm_raise(vm, EXC_VALUE_ERROR, "could not convert string to complex: %R", string);
    if (usable <= 0)
        return false;
    scanner_skip_spaces(&text);
    bool bracketed = scanner_accept(&text, "(");
    scanner_skip_spaces(&text);
    bool found = scan_complex(&text, number);
    scanner_skip_spaces(&text);
    if (found && (!bracketed || scanner_accept(&text, ")")) && scanner_finish(&text))
        return true;
    vm_raise(vm, EXC_VALUE_ERROR, "complex() arg is a malformed string");
    return false;
}

/* Without padding. With no type it is written as repr does: in brackets, or with no real part. */
static Value write_parts(Vm *vm, ComplexNumber number, FormatSpec spec)
{
    bool has_real = spec.type != 0 || number.real != 0 || signbit(number.real);
    bool bracketed = spec.type == 0 && has_real;
    spec.width = -1;
    TextBuilder text = { .vm = vm };
    text_add_c(&text, bracketed ? "(" : "");
    if (has_real) {
        text_add_str(&text, format_spec_complex_part(vm, &spec, number.real));
        spec.sign = '+';
    }
    if (!text.failed)
        text_add_str(&text, format_spec_complex_part(vm, &spec, number.imag));
    text_add_c(&text, bracketed ? "j)" : "j");
    return text_finish(&text);
}

Value complex_repr(Vm *vm, Value self)
{
    return write_parts(vm, as_complex(self), (FormatSpec){ .precision = -1 });
}

Value complex_format(Vm *vm, Value value, Value text)
{
    if (as_str(text)->length == 0)
        return value_str(vm, value);
    FormatSpec spec;
    if (!format_spec_parse(vm, text, value, 0, '>', &spec))
        return VALUE_ERROR;
    if (spec.type != 0 && !format_spec_type_in(&spec, "eEfFgGn"))
        return format_spec_refuse_type(vm, &spec, value);
    if (spec.fill == '0')
        return vm_raise(vm, EXC_VALUE_ERROR,
                        "Zero padding is not allowed in complex format specifier");
    if (spec.align == '=')
        return vm_raise(vm, EXC_VALUE_ERROR,
                        "'=' alignment flag is not allowed in complex format specifier");
    Value parts = write_parts(vm, as_complex(value), spec);
    return parts == VALUE_ERROR ? parts : format_spec_pad(vm, &spec, parts, as_str(parts)->length);
}
