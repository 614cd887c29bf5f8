/* Finds the route for a method and a path. */
#pragma once
#include "server/http/exchange.h"

enum {
    ROUTE_PARAMETERS_MAX = 3,
    ROUTE_PATH_MAX = 512,
};

typedef struct {
    const Route *route;  /* NULL if none matched */
    const Route *sister; /* a route of the same path and another method, or NULL */
    char allow[64];      /* the methods of such routes, as the Allow header lists them */
    char values[ROUTE_PARAMETERS_MAX][ROUTE_PATH_MAX];
} RouteMatch;

void route_find(const Route *const *tables, const Settings *settings, const char *method,
                const char *path, RouteMatch *match);

/* What stood in the place of {name}, or NULL. */
const char *route_parameter(const RouteMatch *match, const char *name);
