/* The page at /, and the files that it loads. All are linked into the program. */
#pragma once
#include "server/http/exchange.h"

/* For "/" and "/playground/{file}". */
void get_playground(Exchange *exchange);
