/* sandbox/engines/native/installed.h - which modules a CPython on this machine might import. */
#pragma once
#include <stdbool.h>

/* Reads the folders where Python's packages are installed. Call it before the lock-down. */
void installed_modules_scan(void);

/* Whether nothing installed, and nothing that programs commonly expect, has this top-level name. */
bool module_is_unknown(const char *name);
