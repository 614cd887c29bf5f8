/* tests/sandbox/bait.h - things outside the sandbox for guard tests to aim at.
 * All are the test's own, and belong to the workers' user, so only the sandbox protects them. */
#pragma once
#include <limits.h>
#include <sys/stat.h>
#include <sys/types.h>

#include "sandbox/bytes.h"

typedef struct {
    char folder[PATH_MAX]; /* holds `secret`, and `readable/file`, which programs may read */
    pid_t process;
    int listener; /* TCP, on loopback */
    char process_text[16], port_text[16];
    struct stat files[2];
} Bait;

void bait_set(Bait *bait);
void bait_assert_untouched(const Bait *bait);
void bait_remove(Bait *bait);
