/* The token scanner. Every next state is a constant or a choice between two. */
#include "lexer.h"

enum State {
    START = 2, NAME, NUMBER, EXPONENT, STRING, ESCAPE, OPERATOR, SLASH,
    LINE_COMMENT, BLOCK_COMMENT, BLOCK_STAR, INVALID
};

static int is_operator(uint32_t c) {
    return c == '+' || c == '-' || c == '<' || c == '>' || c == '=' || c == '&' || c == '*';
}

size_t lex(const uint8_t *text, size_t size, Token *tokens) {
    enum State state = START;
    Token *out = tokens;
    uint32_t at = 0, start = 0, quote = 0;

    /* A state that does not advance hands the same byte to the next one. */
    while (at < size) {
        uint32_t c = text[at];
        switch (state) {
        case START:
            start = at++;
            if (is_letter(c) || c == '_') {
                state = NAME;
            } else if (is_digit(c)) {
                state = NUMBER;
            } else if (c == '"' || c == '\'') {
                quote = c;
                state = STRING;
            } else if (c == '/') {
                state = SLASH;
            } else if (is_operator(c)) {
                state = OPERATOR;
            } else if (c > 126) {
                state = INVALID;
            } else if (c > ' ') {
                *out++ = (Token){T_PUNCTUATION, start, at};
            }
            break;
        case NAME:
            if (is_letter(c) || is_digit(c) || c == '_') {
                at++;
            } else {
                *out++ = (Token){T_NAME, start, at};
                state = START;
            }
            break;
        case NUMBER: /* Takes anything that looks like one; number_value checks it. */
            if (is_letter(c) || is_digit(c) || c == '.') {
                at++;
                state = c == 'e' ? EXPONENT : NUMBER;
            } else {
                *out++ = (Token){T_NUMBER, start, at};
                state = START;
            }
            break;
        case EXPONENT:
            at += c == '+' || c == '-';
            state = NUMBER;
            break;
        case STRING:
            at++;
            if (c == quote || c == '\n') {
                *out++ = (Token){c == quote ? T_STRING : T_ERROR, start, at};
                state = START;
            } else {
                state = c == '\\' ? ESCAPE : STRING;
            }
            break;
        case ESCAPE:
            at++;
            state = c > 126 ? INVALID : STRING;
            break;
        case OPERATOR: /* Either doubled, followed by '=', or alone. */
            at += c == '=' || c == text[start];
            *out++ = (Token){T_OPERATOR, start, at};
            state = START;
            break;
        case SLASH:
            if (c == '/' || c == '*') {
                at++;
                state = c == '/' ? LINE_COMMENT : BLOCK_COMMENT;
            } else {
                state = OPERATOR;
            }
            break;
        case LINE_COMMENT:
            if (c == '\n') {
                *out++ = (Token){T_COMMENT, start, at};
                state = START;
            }
            at++;
            break;
        case BLOCK_COMMENT:
            at++;
            state = c == '*' ? BLOCK_STAR : BLOCK_COMMENT;
            break;
        case BLOCK_STAR:
            at++;
            if (c == '/') {
                *out++ = (Token){T_COMMENT, start, at};
                state = START;
            } else {
                state = c == '*' ? BLOCK_STAR : BLOCK_COMMENT;
            }
            break;
        case INVALID: /* Recovers at the next blank. */
            if (c <= ' ') {
                *out++ = (Token){T_ERROR, start, at};
                state = START;
            }
            at++;
            break;
        }
    }
    if (state != START)
        *out++ = (Token){T_ERROR, start, at};
    return (size_t)(out - tokens);
}
