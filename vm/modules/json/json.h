/* _json, the part of lib/json that is written in C. */
#pragma once
#include "objects/text/family.h"

/* (strict, object_hook, object_pairs_hook, parse_float, parse_int, parse_constant, text, index) ->
 * (value, end). Raises StopIteration(index) where a value is missing. */
Value json_scan(Vm *vm, Value self, Args args);
/* (text, index after the quote, strict=True) -> (str, end) */
Value json_scan_string(Vm *vm, Value self, Args args);
/* (value, a JSONEncoder, its indent as a str or None) -> str */
Value json_encode(Vm *vm, Value self, Args args);
/* Adds a str as a JSON string. */
void json_add_string(TextBuilder *text, const Str *string, bool only_ascii);
