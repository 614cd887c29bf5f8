/* What happens to every request before and after its handler; see HttpOptions. */
#pragma once
#include "server/http/exchange.h"

/* Finds the tenant by its key, and holds it to its rights and its request rate. */
bool gate_admit(Exchange *exchange, Problem *problem);

void gate_answered(Exchange *exchange, int status, int64_t elapsed_us);

/* The key that the request carries, in any way that its route allows, or NULL. */
const char *gate_key(const Exchange *exchange);

/* The refusal for a submit-only key that asks for more. Returns false. */
bool refuse_submit_only(Problem *problem);
