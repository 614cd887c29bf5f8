/* Bytecode as text: index, source range, opcode, operands, and the handler after an arrow. */
#include "bytecode/intrinsics.h"
#include "bytecode/passes.h"
#include "runtime/runtime.h"

static void add_constant(TextBuilder *text, Value constant)
{
    if (is_exact(constant, TYPE_CODE))
        text_add_format(text, "<code %S>", as_code(constant)->qualname);
    else
        text_add_repr(text, constant);
}

static void add_operand(TextBuilder *text, const Code *code, OperandKind kind, int32_t operand)
{
    text_add_char(text, ' ');
    if (kind == OPERAND_N || kind == OPERAND_J)
        text_add_format(text, kind == OPERAND_J ? "@%d" : "#%d", operand);
    else if (kind == OPERAND_K || operand < 0)
        add_constant(text,
                     code->constants->items[operand < 0 ? operand_constant(operand) : operand]);
    else if (operand < code->variables->length)
        text_add_str(text, code->variables->items[operand]);
    else
        text_add_format(text, "$%d", operand);
}

static void add_instruction(TextBuilder *text, const Code *code, const InstructionList *list,
                            uint32_t index)
{
    static const char *const intrinsic_names[INTRINSIC_COUNT] = {
#define INTRINSIC(name, function, count) " " #name,
#include "bytecode/intrinsics.def"
#undef INTRINSIC
    };
    const Instruction *instruction = &list->items[index];
    const OpcodeInfo *info = &opcode_info[instruction->opcode];
    CodePosition position = instruction->position;
    text_add_format(text, "%4u\t%d:%d-%d:%d\t%s", index, position.line, position.column,
                    position.end_line, position.end_column, info->name);
    for (int i = 0; i < 4 && info->operands[i] != OPERAND__; i++) {
        if (instruction->opcode == OP_INTRINSIC && info->operands[i] == OPERAND_N)
            text_add_c(text, intrinsic_names[instruction->operands[i]]);
        else
            add_operand(text, code, info->operands[i], instruction->operands[i]);
    }
    text_add_c(text, info->list == OPERAND__ ? "" : " (");
    for (uint32_t i = 0; i < instruction->list_count; i++)
        add_operand(text, code, info->list, list->lists[instruction->list_start + i]);
    text_add_c(text, info->list == OPERAND__ ? "" : " )");
    if (instruction->handler != NO_HANDLER)
        text_add_format(text, " -> @%d", instruction->handler);
    text_add_char(text, '\n');
}

static bool add_code(TextBuilder *text, const Code *code)
{
    InstructionList list;
    if (!c_stack_check(text->vm) || !code_decode(text->vm, code, &list))
        return false;
    text_add_format(text, "%S, line %d, flags 0x%x, variables %R\n", code->qualname,
                    code->first_line, code->flags, from_object(code->variables));
    for (uint32_t i = 0; i < list.count; i++)
        add_instruction(text, code, &list, i);
    for (int64_t i = 0; i < code->constants->length; i++) {
        Value constant = code->constants->items[i];
        if (is_exact(constant, TYPE_CODE) && !add_code(text, as_code(constant)))
            return false;
    }
    return true;
}

Value code_listing(Vm *vm, const Code *code)
{
    TextBuilder text = { .vm = vm };
    return add_code(&text, code) ? text_finish(&text) : VALUE_ERROR;
}
