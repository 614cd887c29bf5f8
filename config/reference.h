/* Prints the table of settings for people. */
#pragma once
#include <stdio.h>

#include "config/table.h"

/* A settings file with every setting explained, at its default and commented out. */
void settings_print_example(FILE *out);

/* Calls `visit` with each setting in turn: a tenant's are in the section "tenant.NAME". */
typedef void SettingVisitor(void *context, const char *section, bool starts_section,
                            const SettingDef *def);
void settings_visit(SettingVisitor *visit, void *context);

/* A Markdown table for each section. */
void settings_print_markdown(FILE *out);
