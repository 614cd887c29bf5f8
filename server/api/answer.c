#include "server/api/answer.h"

Caller exchange_caller(const Exchange *exchange)
{
    return (Caller){ exchange->service, exchange->tenant, .patient = false };
}

/* The work goes before the reply is printed, so that large output is held twice and not thrice. */
static void send_result(Exchange *exchange)
{
    Work *work = exchange->state;
    Problem problem;
    json_t *result = work->kind->finish(work, &problem);
    exchange_keep(exchange, NULL, NULL);
    if (!result) {
        exchange_refuse(exchange, &problem);
        return;
    }
    static const char *const logged[][2] = {
        { "status", "result" },
        { "verdict", "result" },
        { "engine", "engine" },
    };
    for (size_t i = 0; i < sizeof logged / sizeof *logged; i++)
        if (json_is_string(json_object_get(result, logged[i][0])))
            exchange_log(exchange, logged[i][1],
                         json_incref(json_object_get(result, logged[i][0])));
    exchange_reply_json(exchange, 200, result);
}

static void on_done(void *exchange)
{
    exchange_resume(exchange, send_result);
}

static void release_work(void *work)
{
    work_destroy(work);
}

void answer_with_work(Exchange *exchange, const WorkKind *kind, json_t *request)
{
    Caller caller = exchange_caller(exchange);
    Problem problem;
    Work *work = work_prepare(kind, &caller, request, &problem);
    exchange_keep(exchange, work, release_work);
    if (!work || !work_start(work, on_done, exchange, &problem))
        exchange_refuse(exchange, &problem);
}

void answer_body_with_work(Exchange *exchange, const WorkKind *kind)
{
    Problem problem;
    json_t *request = exchange_json(exchange, &problem);
    if (request)
        answer_with_work(exchange, kind, request);
    else
        exchange_refuse(exchange, &problem);
}
