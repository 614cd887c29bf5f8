#include "config/reference.h"

#include <string.h>

#include "config/table.h"

enum {
    COMMENT_WIDTH = 96
};

static const SettingDef *const tables[] = { setting_table, tenant_setting_table, NULL };

static bool starts_section(const SettingDef *table, const SettingDef *def)
{
    return def == table || strcmp(def[-1].section, def->section) != 0;
}

static const char *section_title(const SettingDef *table, const SettingDef *def)
{
    return table == tenant_setting_table ? "tenant.NAME" : def->section;
}

static void print_comment(FILE *out, const char *text)
{
    while (*text) {
        int length = (int)strnlen(text, COMMENT_WIDTH);
        while (length > 1 && text[length] && text[length] != ' ')
            length--;
        fprintf(out, "# %.*s\n", length, text);
        text += length + (text[length] == ' ');
    }
}

void settings_print_example(FILE *out)
{
    print_comment(out,
                  "Cloche's settings, each at its default. Remove the semicolon to change one. "
                  "Each is also the flag --section.name and the variable CLOCHE_SECTION_NAME.");
    for (const SettingDef *const *table = tables; *table; table++) {
        for (const SettingDef *def = *table; def->name; def++) {
            if (starts_section(*table, def))
                fprintf(out, "\n[%s]\n", section_title(*table, def));
            print_comment(out, def->help);
            fprintf(out, ";%s =%s%s\n", def->name, *def->default_text ? " " : "",
                    def->default_text);
        }
    }
}

void settings_print_markdown(FILE *out)
{
    for (const SettingDef *const *table = tables; *table; table++) {
        for (const SettingDef *def = *table; def->name; def++) {
            if (starts_section(*table, def))
                fprintf(out, "\n### `[%s]`\n\n| Setting | Default | Meaning |\n|---|---|---|\n",
                        section_title(*table, def));
            const char *tick = *def->default_text ? "`" : "";
            fprintf(out, "| `%s` | %s%s%s | %s |\n", def->name, tick, def->default_text, tick,
                    def->help);
        }
    }
}
