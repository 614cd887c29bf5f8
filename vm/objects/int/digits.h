/* Decimal digits of magnitudes. Each function writes backwards from `end`, and returns the start.
 */
#pragma once
#include "objects/int/limbs.h"

/* At least one digit. */
char *word_to_decimal(char *end, uint64_t word);
/* At least one digit and at most 20 for each limb. Overwrites the limbs. Takes quadratic time. */
char *limbs_to_decimal(char *end, Limb *limbs, int64_t count);
