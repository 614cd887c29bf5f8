/* Reading and writing doubles, for float and complex. */
#pragma once
#include "objects/format_spec.h"
#include "objects/number_protocol.h"

/* Passes a signed decimal number, "inf" or "nan". False, having passed nothing, if there is none.
 */
bool scan_double(Scanner *text, double *number);
/* Charges for reading the text, and takes out its underscores. 1 if each stood between two digits,
 * 0 if not, -1 after an error. */
MUST_USE int scanner_drop_underscores(Vm *vm, Scanner *text);

/* float.hex and float.fromhex */
MUST_USE Value double_to_hex(Vm *vm, double number);
MUST_USE bool double_from_hex(Vm *vm, Value string, double *number);

/* One part of a complex number: as format_spec_double, but a whole number does not gain ".0". */
MUST_USE Value format_spec_complex_part(Vm *vm, const FormatSpec *spec, double number);
