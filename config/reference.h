/* Prints the table of settings for people. */
#pragma once
#include <stdio.h>

/* A settings file with every setting explained, at its default and commented out. */
void settings_print_example(FILE *out);

/* A Markdown table for each section. */
void settings_print_markdown(FILE *out);
