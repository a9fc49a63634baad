/* A stack machine with byte-sized instructions and operands. */
#ifndef VM_H
#define VM_H

#include "../common.h"

enum { CODE_SIZE = 256, STACK_SIZE = 16, CALL_DEPTH = 4, SLOTS = 16 };

enum Op {
    /* With one operand byte. */
    OP_PUSH = 2, OP_LOAD, OP_STORE, OP_JUMP, OP_BRANCH, OP_CALL,
    /* Without. */
    OP_ADD, OP_SUB, OP_MUL, OP_DIV, OP_LESS, OP_DUP, OP_PRINT, OP_RETURN, OP_HALT,
    /* Steps of the interpreter that no program names. */
    DO_FETCH, DO_PUSH, DO_REDUCE, DO_TRAP
};

/* Runs a program for at most fuel instructions; returns a checksum of all that it did. */
uint64_t vm_run(const uint8_t code[CODE_SIZE], uint32_t fuel);

/* Compiles statements in postfix form and returns the number of mistakes.
 *   12 pushes      a loads      =a stores     + - * / < compute     : duplicates
 *   . prints       [ marks      ] branches to the mark unless zero  ^ jumps to the mark
 *   @ calls the mark            ; returns     ( ) enclose a comment */
uint32_t vm_compile(const uint8_t *text, size_t size, uint8_t code[CODE_SIZE]);

#endif
