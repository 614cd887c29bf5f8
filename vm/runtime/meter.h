/* The step budget. The same program and input always cost the same: no clock, address, cache or
 * collection may affect a charge. Callers pay before they do the work, at the prices in cost.h. */
#pragma once
#include "runtime/cost.h"
#include "runtime/state.h"

MUST_USE bool meter_refill(Vm *vm);

/* Spends `steps`. On false the run is over: return the failure. This is also where an interrupt
 * is noticed. Never allocates and never runs Python code. */
MUST_USE static inline bool meter_charge(Vm *vm, uint64_t steps)
{
    vm->fuel -= (int64_t)(steps < COST_MAX ? steps : COST_MAX);
    return LIKELY(vm->fuel >= 0) || meter_refill(vm);
}

uint64_t meter_steps_used(const Vm *vm);

/* Work between these two calls is free. It is for work that a cache may or may not have done
 * already, such as loading a library module, and must never run the program's own code. */
typedef struct MeterPause {
    uint64_t used, limit;
} MeterPause;

MeterPause meter_pause(Vm *vm);
void meter_resume(Vm *vm, MeterPause pause);
