/* The routes that describe the service. */
#pragma once
#include "server/http/exchange.h"

Handler status_health;
Handler status_ready;
Handler status_info;
Handler status_usage;
Handler status_metrics;
Handler status_openapi;
