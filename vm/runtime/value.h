/* A Python value is one 64-bit word.
 *
 *   ...............1   an integer of 63 bits
 *   ..............10   a float, rotated so that two bits of its exponent are the tag
 *   .............100   None, False, True and the other constants below
 *   .............000   a pointer to an Object, or VALUE_NULL
 */
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define MUST_USE __attribute__((warn_unused_result))
#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

typedef uint64_t Value;
typedef struct ClocheVm Vm;
typedef struct Type Type;
typedef struct TypeDef TypeDef;
typedef struct Str Str;
typedef struct Tuple Tuple;
typedef struct List List;
typedef struct Dict Dict;
typedef struct Code Code;
typedef struct Frame Frame;

/* Nothing there, and no error: an absent key or argument, an unbound variable, an iterator's end.
 */
#define VALUE_NULL ((Value)0x00)
#define VALUE_NONE ((Value)0x04)
#define VALUE_FALSE ((Value)0x0c)
#define VALUE_TRUE ((Value)0x14)
#define VALUE_NOT_IMPLEMENTED ((Value)0x1c)
#define VALUE_ELLIPSIS ((Value)0x24)
/* An exception was raised or the run was stopped: see runtime/error.h. Never stored. */
#define VALUE_ERROR ((Value)0x2c)

#define SMALL_INT_MAX (INT64_MAX >> 1)
#define SMALL_INT_MIN (INT64_MIN >> 1)

typedef enum TypeId {
    TYPE_UNKNOWN, /* as a layout: that of a built-in type that is not listed here */
#define CORE_TYPE(id, def) TYPE_##id,
#include "runtime/core_types.def"
#undef CORE_TYPE
#define EXCEPTION(id, name, base) EXC_##id,
#include "runtime/exceptions.def"
#undef EXCEPTION
    CORE_TYPE_COUNT
} TypeId;

/* The first member of every heap object. */
typedef struct Object {
    uint32_t shape; /* says the exact type; for an instance of a core type it is the TypeId */
    uint8_t layout; /* TypeId of the core struct that this object begins with */
    uint8_t flags;  /* for the object's own type to use */
    uint16_t extra; /* likewise */
} Object;

static inline bool is_object(Value value)
{
    return (value & 7) == 0 && value != VALUE_NULL;
}

static inline Object *as_object(Value value)
{
    return (Object *)(uintptr_t)value;
}

static inline Value from_object(const void *object)
{
    return (Value)(uintptr_t)object;
}

/* For the result of a constructor, which is NULL after an error. */
static inline Value object_or_error(const void *object)
{
    return object ? from_object(object) : VALUE_ERROR;
}

/* A heap object of exactly this core type. */
static inline bool is_exact(Value value, TypeId type)
{
    return is_object(value) && as_object(value)->shape == (uint32_t)type;
}

/* A heap object of this core type or a subclass. Every exception has EXC_BASE_EXCEPTION's layout.
 */
static inline bool has_layout(Value value, TypeId type)
{
    return is_object(value) && as_object(value)->layout == (uint8_t)type;
}

static inline bool is_bool(Value value)
{
    return value == VALUE_FALSE || value == VALUE_TRUE;
}

static inline Value from_bool(bool truth)
{
    return truth ? VALUE_TRUE : VALUE_FALSE;
}

/* For a result that is 1, 0, or -1 after an error. */
static inline Value bool_or_error(int truth)
{
    return truth < 0 ? VALUE_ERROR : from_bool(truth != 0);
}

static inline Value none_or_error(bool succeeded)
{
    return succeeded ? VALUE_NONE : VALUE_ERROR;
}

static inline bool is_small_int(Value value)
{
    return (value & 1) != 0;
}

static inline bool fits_small_int(int64_t number)
{
    return number >= SMALL_INT_MIN && number <= SMALL_INT_MAX;
}

static inline int64_t as_small_int(Value value)
{
    return (int64_t)value >> 1;
}

/* `number` must fit; every length and index does. Otherwise see int_from_i64. */
static inline Value from_small_int(int64_t number)
{
    return ((Value)number << 1) | 1;
}

/* The bias brings zero, infinity and magnitudes from 2**-127 to 2**129 onto the tag. */
#define SMALL_FLOAT_BIAS ((UINT64_C(2) << 60) + (UINT64_C(1) << 59))

static inline bool is_small_float(Value value)
{
    return (value & 3) == 2;
}

static inline double as_small_float(Value value)
{
    uint64_t bits = ((value >> 4) | (value << 60)) - SMALL_FLOAT_BIAS;
    double number;
    memcpy(&number, &bits, sizeof number);
    return number;
}

/* False if `number` needs a heap object. A NaN always does, since its identity matters. */
static inline bool try_small_float(double number, Value *value)
{
    uint64_t bits;
    memcpy(&bits, &number, sizeof bits);
    bits += SMALL_FLOAT_BIAS;
    *value = (bits << 4) | (bits >> 60);
    return is_small_float(*value) && !__builtin_isnan(number);
}

/* The arguments of a call: `count` positional ones, then `keywords` pairs of name (a str) and
 * value. They belong to the caller and last until the call returns. */
typedef struct Args {
    const Value *items;
    uint32_t count;
    uint32_t keywords;
} Args;

typedef enum BinaryOp {
    BINARY_ADD,
    BINARY_SUBTRACT,
    BINARY_MULTIPLY,
    BINARY_TRUE_DIVIDE,
    BINARY_FLOOR_DIVIDE,
    BINARY_MODULO,
    BINARY_POWER,
    BINARY_SHIFT_LEFT,
    BINARY_SHIFT_RIGHT,
    BINARY_AND,
    BINARY_OR,
    BINARY_XOR,
    BINARY_MATRIX_MULTIPLY,
    BINARY_DIVMOD,
    BINARY_OP_COUNT
} BinaryOp;

/* A type's `compare` slot sees only the first six. */
typedef enum CompareOp {
    COMPARE_LT,
    COMPARE_LE,
    COMPARE_EQ,
    COMPARE_NE,
    COMPARE_GT,
    COMPARE_GE,
    COMPARE_IS,
    COMPARE_IS_NOT,
    COMPARE_IN,
    COMPARE_NOT_IN,
} CompareOp;

typedef enum UnaryOp {
    UNARY_NEGATIVE,
    UNARY_POSITIVE,
    UNARY_INVERT,
    UNARY_ABS,
    UNARY_INDEX,
    UNARY_INT,
    UNARY_FLOAT,
    UNARY_OP_COUNT
} UnaryOp;

/* Whether `op` holds between two things whose `order` is negative, zero or positive. */
static inline bool order_satisfies(CompareOp op, int order)
{
    /* Three bits an operator: less, equal, greater. */
    const unsigned table = 01 | 03 << 3 | 02 << 6 | 05 << 9 | 04 << 12 | 06 << 15;
    return (table >> (3 * (unsigned)op + (order >= 0) + (order > 0))) & 1;
}
