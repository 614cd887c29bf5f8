/* Which URLs a webhook may call. */
#pragma once
#include "config/settings.h"
#include "server/base/problem.h"

/* Parses `url` as libcurl will when it calls it, and holds its host against the list. */
bool webhook_url_check(const TextList *allowed_hosts, const char *url, Problem *problem);
