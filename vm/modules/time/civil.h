/* The proleptic Gregorian calendar. An ordinal counts days, with 1 January of the year 1 as day 1.
 * The VM's local time is UTC. */
#pragma once
#include "runtime/value.h"

enum {
    SECONDS_PER_DAY = 86400,
    EPOCH_ORDINAL = 719163 /* 1 January 1970 */
};

typedef struct CivilTime {
    int year, month, day, hour, minute, second;
} CivilTime;

int days_in_month(int64_t year, int month);
/* The month is from 1 to 12; the day may be any number. */
int64_t ordinal_of(int64_t year, int month, int64_t day);
/* Monday is 0. */
int weekday_of(int64_t ordinal);
/* Sets the year, month and day. False if the year does not fit. */
bool civil_set_date(CivilTime *time, int64_t ordinal);
/* `seconds` are counted from the epoch. */
bool civil_from_seconds(CivilTime *time, int64_t seconds);
/* The month is from 1 to 12; the smaller fields may be any numbers. */
int64_t civil_to_seconds(const CivilTime *time);

typedef struct IsoWeek {
    int64_t year;
    int week;
} IsoWeek;

/* `year_day` counts from 1. */
IsoWeek iso_week_of(int64_t year, int year_day, int weekday);

/* What a struct_time holds. Nothing makes its fields agree with each other. */
typedef struct TimeTuple {
    CivilTime civil;
    int weekday, year_day, is_dst;
    Value zone, offset; /* a str and an int, or None */
} TimeTuple;

/* With no zone. */
TimeTuple time_tuple_of(const CivilTime *time, int is_dst);

extern const TypeDef struct_time_type;
MUST_USE Value struct_time_new(Vm *vm, const TimeTuple *tuple);
/* Reads a tuple or struct_time, and checks the range of each field if `checked`. */
MUST_USE bool arg_time_tuple(Vm *vm, const char *function, Value value, bool checked,
                             TimeTuple *tuple);
/* strftime in the C locale. `format` is a str, and the fields are in range. */
MUST_USE Value time_format(Vm *vm, Value format, const TimeTuple *tuple);
/* As asctime, with the year padded with zeros to `year_width`. */
MUST_USE Value time_describe(Vm *vm, const TimeTuple *tuple, int year_width);

/* Reads seconds since the epoch. Without `microseconds` it rounds down, else to the nearest. */
MUST_USE bool arg_timestamp(Vm *vm, Value value, CivilTime *time, int *microseconds);
