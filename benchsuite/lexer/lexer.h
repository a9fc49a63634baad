/* A lexer for a C-like language. */
#ifndef LEXER_H
#define LEXER_H

#include "../common.h"

enum Kind { T_NAME = 1, T_NUMBER, T_STRING, T_OPERATOR, T_PUNCTUATION, T_COMMENT, T_ERROR };

typedef struct {
    uint32_t kind, start, end;
} Token;

/* Splits text into tokens and returns their number, which is at most size. */
size_t lex(const uint8_t *text, size_t size, Token *tokens);

/* Folds the value of a number token, or the place of its mistake, into one word. */
uint64_t number_value(const uint8_t *text, size_t size);

#endif
