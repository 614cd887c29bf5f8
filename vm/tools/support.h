/* What the VM's tools share. On failure these print why and exit. */
#pragma once
#include <stddef.h>

/* The contents, with a NUL after them, for the caller to free. */
char *read_whole_file(const char *path, size_t *size);

__attribute__((noreturn, format(printf, 1, 2))) void fail(const char *format, ...);
