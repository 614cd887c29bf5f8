/* Cloche's own API. */
#pragma once
#include "server/http/exchange.h"

/* Ends in a row with no method. */
extern const Route native_routes[];
