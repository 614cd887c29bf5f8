#include "interpreter/inspect/probes.h"
#include "runtime/heap.h"

enum {
    LOOKAHEAD_MAX = 64
};

typedef struct Pass {
    const Instruction *items;
    int32_t count;
    int32_t prologue; /* its length */
    unsigned wanted;
    ProbeSet *set;
} Pass;

/* Whether CPython's line events would not notice the instruction. */
static bool is_transparent(const Instruction *instruction)
{
    if (instruction->opcode == OP_STEP)
        return true;
    return instruction->position.line == 0 && instruction->opcode != OP_CATCH &&
           (instruction->opcode == OP_JUMP || opcode_info[instruction->opcode].flow == FLOW_NEXT);
}

/* The first instruction with a line of its own on the way from `source` through `target`. */
static const Instruction *look_ahead(const Pass *pass, int32_t source, int32_t target,
                                     bool *loops_back)
{
    const Instruction *items = pass->items;
    Opcode from = source < 0 ? OP_NOP : items[source].opcode;
    /* CPython tests a `for` at its head and jumps back from its foot; here it is the other way. */
    *loops_back = target <= source && from != OP_FOR_NEXT;
    for (int hops = 0; hops < LOOKAHEAD_MAX && is_transparent(&items[target]); hops++) {
        int32_t next = items[target].opcode == OP_JUMP ? items[target].a : target + 1;
        *loops_back |= next <= target;
        target = next;
    }
    if (items[target].opcode == OP_FOR_NEXT)
        *loops_back = from != OP_FOR_PREPARE || items[source].a != items[target].c;
    return &items[target];
}

static unsigned branch_event(const Instruction *branch, bool is_taken)
{
    if (opcode_info[branch->opcode].flow != FLOW_BRANCH || branch->position.line == 0)
        return 0;
    bool jumps_when_true =
        branch->opcode != OP_JUMP_UNLESS && branch->opcode != OP_JUMP_UNLESS_COMPARE;
    return is_taken == jumps_when_true ? PROBE_TRUE : PROBE_FALSE;
}

/* Adds a probe for the edge, if it is wanted. Returns its index, or -1. */
static int32_t add_probe(const Pass *pass, int32_t source, int32_t target, bool is_taken)
{
    if (target < pass->prologue)
        return -1;
    bool starts = source < pass->prologue;
    const Instruction *from = starts ? NULL : &pass->items[source], *to = &pass->items[target];
    bool loops_back;
    int32_t line = look_ahead(pass, source, target, &loops_back)->position.line;
    unsigned events = starts ? PROBE_ENTER : branch_event(from, is_taken);
    if (line != 0 &&
        (starts || (!is_transparent(from) && (loops_back || from->position.line != line))))
        events |= PROBE_LINE;
    if (from && from->opcode == OP_YIELD)
        events |= PROBE_ENTER;
    if (to->opcode == OP_RETURN || to->opcode == OP_YIELD)
        events |= PROBE_LEAVE;
    if (to->opcode != OP_STEP && to->opcode != OP_NOP && to->opcode != OP_JUMP)
        events |= PROBE_INSTRUCTION;
    if (to->opcode == OP_STEP && to->a != 0)
        events |= PROBE_BLOCK;
    events &= pass->wanted;
    if (!events)
        return -1;
    pass->set->probes[pass->set->count] = (Probe){
        .block_cost = to->opcode == OP_STEP ? (uint32_t)to->a : 0,
        .events = events,
        .source = starts ? -1 : source,
        .target = target,
        .line = line   ? line
                : from ? from->position.line
                       : 0,
    };
    return (int32_t)pass->set->count++;
}

static Instruction probe_instruction(const Pass *pass, int32_t probe)
{
    int32_t target = pass->set->probes[probe].target;
    return (Instruction){
        .opcode = OP_PROBE, .a = target, .b = probe, .handler = pass->items[target].handler
    };
}

static int32_t prologue_length(const InstructionList *list)
{
    int32_t length = 0;
    for (Opcode opcode; (opcode = list->items[length].opcode) == OP_COPY_FREE ||
                        opcode == OP_MAKE_CELL || opcode == OP_MAKE_GENERATOR;)
        length++;
    return length;
}

ProbeSet *probes_insert(Vm *vm, Code *code, InstructionList *list, unsigned wanted,
                        uint32_t **origins)
{
    int32_t count = (int32_t)list->count;
    ProbeSet *set = heap_alloc(vm, CELL_VALUES, sizeof *set);
    Instruction *items = heap_bytes(vm, array_size(0, 3 * (int64_t)count, sizeof *items));
    int32_t *moved = heap_bytes(vm, array_size(0, count, sizeof *moved));
    Probe *probes = heap_bytes(vm, array_size(0, 2 * (int64_t)count, sizeof *probes));
    *origins = heap_bytes(vm, array_size(0, 3 * (int64_t)count, sizeof **origins));
    if (!set || !items || !moved || !probes || !*origins)
        return NULL;
    *set = (ProbeSet){ NULL, code, list->items, list->lists, probes, 0 };
    Pass pass = { list->items, count, prologue_length(list), wanted, set };

    /* A probe on the way to the next instruction goes in line. */
    int32_t length = 0;
    for (int32_t at = 0; at < count; at++) {
        bool is_run_into = at == 0 || opcode_info[pass.items[at - 1].opcode].flow != FLOW_END;
        int32_t probe = is_run_into ? add_probe(&pass, at - 1, at, false) : -1;
        if (probe >= 0) {
            (*origins)[length] = (uint32_t)at;
            items[length++] = probe_instruction(&pass, probe);
        }
        moved[at] = length;
        (*origins)[length] = (uint32_t)at;
        items[length++] = pass.items[at];
    }
    for (int32_t at = 0; at < length; at++) {
        if (instruction_jumps(&items[at]))
            items[at].a = moved[items[at].a];
    }
    /* One on a jump goes at the end, and jumps on. */
    for (int32_t at = 0; at < count; at++) {
        int32_t target = pass.items[at].a;
        int32_t probe =
            instruction_jumps(&pass.items[at]) ? add_probe(&pass, at, target, true) : -1;
        if (probe < 0)
            continue;
        items[moved[at]].a = length;
        (*origins)[length] = (uint32_t)target;
        items[length] = probe_instruction(&pass, probe);
        items[length++].a = moved[target];
    }
    for (int32_t at = 0; at < length; at++) {
        if (items[at].handler != NO_HANDLER)
            items[at].handler = moved[items[at].handler];
    }
    list->items = items;
    list->count = list->capacity = (uint32_t)length;
    return set;
}
