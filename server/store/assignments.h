/* A tenant's stored assignments: named JSON documents, of which every version is kept. */
#pragma once
#include <jansson.h>

#include "server/store/store.h"
#include "server/tenants/tenant.h"

enum {
    ASSIGNMENT_NAME_MAX = 100,
    ASSIGNMENT_LATEST = 0, /* in place of a version; those count from 1 */
};

typedef struct {
    char name[ASSIGNMENT_NAME_MAX + 1];
    int64_t version, size, created_ms;
} AssignmentInfo;

/* Letters, digits, dots, dashes and underscores. */
bool assignment_name_is_valid(const char *name);

/* Adds a version, unless `body` equals the latest; `*added` says which. 413 past storage_mb. */
bool assignment_put(Store *store, Tenant *tenant, const char *name, const json_t *body,
                    AssignmentInfo *info, bool *added, Problem *problem);

/* A new reference to a document that others share, so it must not be changed; or NULL, with 404 if
 * there is none. */
json_t *assignment_get(Store *store, const Tenant *tenant, const char *name, int64_t version,
                       AssignmentInfo *info, Problem *problem);

/* The latest version of up to `*count` assignments whose names sort after `after`, which is empty
 * or a valid name. Sets `*count` to how many there were. */
bool assignment_list(Store *store, const Tenant *tenant, const char *after, AssignmentInfo *infos,
                     size_t *count, Problem *problem);

/* Deletes one version, or all of them for ASSIGNMENT_LATEST. Their numbers are not used again. */
bool assignment_delete(Store *store, const Tenant *tenant, const char *name, int64_t version,
                       Problem *problem);
