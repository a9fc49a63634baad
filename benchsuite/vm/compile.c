/* The compiler: a predictable machine with branches and stores within its cases. */
#include "vm.h"

enum State { READY = 2, NUMBER, TARGET, SYMBOL, COMMENT, MISTAKE };

static const uint8_t symbols[128] = {
    ['+'] = OP_ADD, ['-'] = OP_SUB, ['*'] = OP_MUL, ['/'] = OP_DIV, ['<'] = OP_LESS,
    [':'] = OP_DUP, ['.'] = OP_PRINT, [';'] = OP_RETURN, [']'] = OP_BRANCH, ['^'] = OP_JUMP,
    ['@'] = OP_CALL,
};

/* Appends an instruction if it fits before the final halt; returns the new length. */
static uint32_t emit(uint8_t *code, uint32_t length, uint32_t op, uint32_t operand) {
    if (length + 2 >= CODE_SIZE)
        return length;
    code[length++] = (uint8_t)op;
    if (op <= OP_CALL)
        code[length++] = (uint8_t)operand;
    return length;
}

uint32_t vm_compile(const uint8_t *text, size_t size, uint8_t code[CODE_SIZE]) {
    enum State state = READY;
    uint32_t length = 0, mark = 0, number = 0, mistakes = 0;

    memset(code, OP_HALT, CODE_SIZE);
    for (size_t at = 0; at < size;) {
        uint32_t c = text[at];
        switch (state) {
        case READY:
            if (is_digit(c)) {
                number = 0;
                state = NUMBER;
            } else if (is_letter(c)) {
                length = emit(code, length, OP_LOAD, text[at++]);
            } else if (c == '=' || c == '(') {
                at++;
                state = c == '=' ? TARGET : COMMENT;
            } else if (c == '[' || c == ' ') {
                mark = c == '[' ? length : mark;
                at++;
            } else {
                state = SYMBOL;
            }
            break;
        case NUMBER:
            if (is_digit(c)) {
                number = number * 10 + (text[at++] - '0');
                state = number > 255 ? MISTAKE : NUMBER;
            } else {
                length = emit(code, length, OP_PUSH, number);
                state = READY;
            }
            break;
        case TARGET:
            length = emit(code, length, OP_STORE, text[at++]);
            state = is_letter(c) ? READY : MISTAKE;
            break;
        case SYMBOL:
            if (c < COUNT(symbols) && symbols[c] != 0) {
                length = emit(code, length, symbols[text[at++]], mark);
                state = READY;
            } else {
                state = MISTAKE;
            }
            break;
        case COMMENT:
            at++;
            state = c == ')' ? READY : COMMENT;
            break;
        case MISTAKE:
            mistakes++;
            at++;
            state = READY;
            break;
        }
    }
    return mistakes;
}
