#include "modules/time/civil.h"

#include <limits.h>

#include "objects/int/small.h"

static bool is_leap(int64_t year)
{
    return year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
}

int days_in_month(int64_t year, int month)
{
    static const int days[] = { 31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31 };
    return days[month - 1] + (month == 2 && is_leap(year));
}

int64_t ordinal_of(int64_t year, int month, int64_t day)
{
    int64_t past = year - 1;
    day += past * 365 + small_floor_divide(past, 4) - small_floor_divide(past, 100) +
           small_floor_divide(past, 400);
    while (--month > 0)
        day += days_in_month(year, month);
    return day;
}

int weekday_of(int64_t ordinal)
{
    return (int)small_modulo(ordinal - 1, 7);
}

bool civil_set_date(CivilTime *time, int64_t ordinal)
{
    const int64_t days_in_400_years = 146097;
    /* The mean length of a year gives this one or the one before. */
    int64_t year = small_floor_divide((ordinal - 1) * 400, days_in_400_years) + 1;
    year += ordinal >= ordinal_of(year + 1, 1, 1);
    if (year < INT_MIN || year > INT_MAX)
        return false;
    time->year = (int)year;
    time->day = (int)(ordinal - ordinal_of(year, 1, 0));
    for (time->month = 1; time->day > days_in_month(year, time->month); time->month++)
        time->day -= days_in_month(year, time->month);
    return true;
}

bool civil_from_seconds(CivilTime *time, int64_t seconds)
{
    int clock = (int)small_modulo(seconds, SECONDS_PER_DAY);
    time->hour = clock / 3600;
    time->minute = clock / 60 % 60;
    time->second = clock % 60;
    return civil_set_date(time, small_floor_divide(seconds, SECONDS_PER_DAY) + EPOCH_ORDINAL);
}

int64_t civil_to_seconds(const CivilTime *time)
{
    int64_t days = ordinal_of(time->year, time->month, time->day) - EPOCH_ORDINAL;
    return ((days * 24 + time->hour) * 60 + time->minute) * 60 + time->second;
}

/* A week belongs to the year that holds its Thursday. */
IsoWeek iso_week_of(int64_t year, int year_day, int weekday)
{
    int thursday = year_day - weekday + 3;
    if (thursday < 1)
        thursday += 365 + is_leap(--year);
    else if (thursday > 365 + is_leap(year))
        thursday -= 365 + is_leap(year++);
    return (IsoWeek){ year, (thursday - 1) / 7 + 1 };
}

TimeTuple time_tuple_of(const CivilTime *time, int is_dst)
{
    int64_t ordinal = ordinal_of(time->year, time->month, time->day);
    int year_day = (int)(ordinal - ordinal_of(time->year, 1, 0));
    return (TimeTuple){ *time, weekday_of(ordinal), year_day, is_dst, VALUE_NONE, VALUE_NONE };
}
