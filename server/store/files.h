/* Small files that a tenant uploads once and names in many requests. They are a cache: past the
 * tenant's storage_mb the oldest make room, so a client must be ready to upload one again. */
#pragma once
#include <jansson.h>

#include "sandbox/bytes.h"
#include "server/store/store.h"
#include "server/tenants/tenant.h"

/* `name` is 1 to 200 printable ASCII characters. */
bool stored_file_put(Store *store, Tenant *tenant, const char *name, Bytes content,
                     Problem *problem);

/* False with a 404 if there is none. `base64` may be NULL; otherwise it gets a new JSON string,
 * which a run request takes as {"base64": ...}. */
bool stored_file_get(Store *store, const Tenant *tenant, const char *name, json_t **base64,
                     Problem *problem);
