#include "server/http/router.h"

#include <stdio.h>
#include <string.h>

static bool path_matches(const char *pattern, const char *path, RouteMatch *match)
{
    size_t count = 0;
    while (*pattern) {
        if (*pattern != '{') {
            if (*pattern++ != *path++)
                return false;
            continue;
        }
        size_t length = strcspn(path, "/");
        if (length == 0 || length >= ROUTE_PATH_MAX || count == ROUTE_PARAMETERS_MAX)
            return false;
        snprintf(match->values[count++], ROUTE_PATH_MAX, "%.*s", (int)length, path);
        path += length;
        pattern += strcspn(pattern, "/");
    }
    return !*path || strcmp(path, "/") == 0;
}

static bool is_enabled(const Route *route, const Settings *settings)
{
    return !route->dialect || !route->dialect->enabled || route->dialect->enabled(settings);
}

void route_find(const Route *const *tables, const Settings *settings, const char *method,
                const char *path, RouteMatch *match)
{
    match->route = match->sister = NULL;
    match->allow[0] = '\0';
    for (; *tables; tables++) {
        for (const Route *route = *tables; route->method; route++) {
            if (!path_matches(route->pattern, path, match) || !is_enabled(route, settings))
                continue;
            if (strcmp(route->method, method) == 0 ||
                (strcmp(route->method, "GET") == 0 && strcmp(method, "HEAD") == 0)) {
                match->route = route;
                return;
            }
            match->sister = route;
            size_t used = strlen(match->allow);
            if (!strstr(match->allow, route->method))
                snprintf(match->allow + used, sizeof match->allow - used, "%s%s", used ? ", " : "",
                         route->method);
        }
    }
}

const char *route_parameter(const RouteMatch *match, const char *name)
{
    size_t length = strlen(name), index = 0;
    for (const char *at = match->route->pattern; (at = strchr(at, '{')); index++)
        if (strncmp(++at, name, length) == 0 && at[length] == '}')
            return match->values[index];
    return NULL;
}
