/* The interpreter. The step after a fetch comes from the program and is unpredictable;
 * every other step names its successor. */
#include "vm.h"

uint64_t vm_run(const uint8_t code[CODE_SIZE], uint32_t fuel) {
    /* Two spare cells below the stack let a step read its operands before it checks. */
    uint32_t cells[STACK_SIZE + 2] = {0}, *stack = cells + 2, slots[SLOTS] = {0};
    uint8_t returns[CALL_DEPTH], pc = 0;
    uint32_t step = DO_FETCH, value = 0;
    int top = 0, calls = 0;
    uint64_t sum = 0;

    while (fuel > 0) {
        switch (step) {
        case DO_FETCH:
            fuel--;
            step = code[pc++];
            if (step > OP_HALT)
                return mix(sum, step);
            break;
        case OP_PUSH:
            value = code[pc++];
            step = DO_PUSH;
            break;
        case OP_LOAD:
            value = slots[code[pc++] % SLOTS];
            step = DO_PUSH;
            break;
        case OP_DUP:
            value = stack[top - 1];
            step = top > 0 ? DO_PUSH : DO_TRAP;
            break;
        case DO_PUSH:
            if (top == STACK_SIZE) {
                step = DO_TRAP;
                break;
            }
            stack[top++] = value;
            step = DO_FETCH;
            break;
        case OP_STORE:
            slots[code[pc++] % SLOTS] = stack[--top];
            step = top >= 0 ? DO_FETCH : DO_TRAP;
            break;
        case OP_ADD:
            value = stack[top - 2] + stack[top - 1];
            step = DO_REDUCE;
            break;
        case OP_SUB:
            value = stack[top - 2] - stack[top - 1];
            step = DO_REDUCE;
            break;
        case OP_MUL:
            value = stack[top - 2] * stack[top - 1];
            step = DO_REDUCE;
            break;
        case OP_DIV:
            if (stack[top - 1] == 0) {
                step = DO_TRAP;
                break;
            }
            value = stack[top - 2] / stack[top - 1];
            step = DO_REDUCE;
            break;
        case OP_LESS:
            value = stack[top - 2] < stack[top - 1];
            step = DO_REDUCE;
            break;
        case DO_REDUCE: /* Drops both operands of a computation. */
            top -= 2;
            sum += value;
            step = top >= 0 ? DO_PUSH : DO_TRAP;
            break;
        case OP_PRINT:
            sum = mix(sum, stack[--top]);
            step = top >= 0 ? DO_FETCH : DO_TRAP;
            break;
        case OP_BRANCH:
            if (top == 0) {
                step = DO_TRAP;
            } else if (stack[--top] != 0) {
                step = OP_JUMP;
            } else {
                pc++;
                step = DO_FETCH;
            }
            break;
        case OP_CALL:
            if (calls == CALL_DEPTH) {
                step = DO_TRAP;
                break;
            }
            returns[calls++] = (uint8_t)(pc + 1);
            step = OP_JUMP;
            break;
        case OP_JUMP:
            pc = code[pc];
            step = DO_FETCH;
            break;
        case OP_RETURN:
            if (calls == 0) {
                step = DO_TRAP;
                break;
            }
            pc = returns[--calls];
            step = DO_FETCH;
            break;
        case OP_HALT:
            fuel = 0;
            break;
        default: /* A trap: note where, empty the stacks and go on. */
            sum = mix(sum, (uint32_t)pc << 8 | step);
            top = calls = 0;
            step = DO_FETCH;
            break;
        }
    }
    return mix_bytes(mix(sum, pc), slots, sizeof slots);
}
