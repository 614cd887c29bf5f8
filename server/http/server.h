/* The HTTP listener. It knows routes and exchanges, and nothing of what they do. */
#pragma once
#include "server/http/exchange.h"

typedef struct {
    const Settings *settings;
    Service *service;
    const Route *const *tables; /* ends in NULL; each table ends in a row with no method */
    int threads;
    unsigned max_connections;

    /* Sees each request that has a route, before its body is read. */
    bool (*admit)(Exchange *exchange, Problem *problem);

    /* Sees each request that was answered. */
    void (*answered)(Exchange *exchange, int status, int64_t elapsed_us);
} HttpOptions;

typedef struct HttpServer HttpServer;

/* Binds the address without yet serving. NULL on failure, which is logged. */
HttpServer *http_server_bind(const Settings *settings);
bool http_server_is_loopback(const HttpServer *server);
int http_server_port(const HttpServer *server);

bool http_server_start(HttpServer *server, const HttpOptions *options);

/* From now on every new request gets 503. */
void http_server_drain(HttpServer *server);

/* Waits until no handler is at work and the replies have left. False if the deadline came first. */
bool http_server_wait_idle(HttpServer *server, int64_t steady_deadline_ms);

/* Frees the server. Waits for exchanges that have no reply yet, so end their work first. */
void http_server_stop(HttpServer *server);
