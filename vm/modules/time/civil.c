#include "modules/time/civil.h"

#include <limits.h>

#include "objects/int/small.h"

static bool is_leap(int64_t year)
{
    return year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
}

/* The month is from 1 to 13. */
static int days_before_month(bool leap, int month)
{
    static const int days[] = { 0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334, 365 };
    return days[month - 1] + (leap && month > 2);
}

int days_in_month(int64_t year, int month)
{
    bool leap = month == 2 && is_leap(year);
    return days_before_month(leap, month + 1) - days_before_month(leap, month);
}

static int64_t days_before_year(int64_t year)
{
    int64_t centuries = small_floor_divide(year - 1, 100);
    return (year - 1) * 365 + ((year - 1) >> 2) - centuries + (centuries >> 2);
}

int64_t ordinal_of(int64_t year, int month, int64_t day)
{
    return days_before_year(year) + days_before_month(is_leap(year), month) + day;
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
    year += ordinal > days_before_year(year + 1);
    if (year < INT_MIN || year > INT_MAX)
        return false;
    time->year = (int)year;
    int year_day = (int)(ordinal - days_before_year(year)), month = year_day / 32 + 1;
    bool leap = is_leap(year);
    time->month = month + (year_day > days_before_month(leap, month + 1));
    time->day = year_day - days_before_month(leap, time->month);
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
