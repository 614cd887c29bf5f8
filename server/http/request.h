/* The life of a request, as libmicrohttpd's two callbacks. Their context is the HttpServer. */
#pragma once
#include <microhttpd.h>

enum MHD_Result request_on_progress(void *context, struct MHD_Connection *connection,
                                    const char *path, const char *method, const char *version,
                                    const char *data, size_t *size, void **slot);

void request_on_end(void *context, struct MHD_Connection *connection, void **slot,
                    enum MHD_RequestTerminationCode reason);
