/* The routes under /v1/assignments. All of them block. */
#pragma once
#include "server/http/exchange.h"

Handler put_assignment;
Handler get_assignment;
Handler list_assignments;
Handler delete_assignment;
