/* The rows of settings.def and tenant.def, as data. */
#pragma once
#include <stddef.h>

#include "config/checks.h"

typedef enum {
    SETTING_NUMBER,
    SETTING_SWITCH,
    SETTING_TEXT,
    SETTING_LIST,
} SettingType;

typedef struct {
    const char *section;
    const char *name;
    SettingType type;
    size_t offset; /* of the value in Settings or TenantSettings */
    const char *default_text;
    int64_t least, most;
    SettingCheck *check;
    const char *help;
} SettingDef;

/* Each ends in a row with no name. */
extern const SettingDef setting_table[];
extern const SettingDef tenant_setting_table[];
