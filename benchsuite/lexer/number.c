/* Evaluates number tokens: a small machine with several ways out of its loop. */
#include "lexer.h"

enum State { FIRST = 2, ZERO, OCTAL, HEX, DECIMAL, FRACTION, SIGN, POWER };

uint64_t number_value(const uint8_t *text, size_t size) {
    enum State state = FIRST;
    uint64_t value = 0, places = 0, power = 0;

    for (size_t at = 0; at < size; at++) {
        uint32_t c = text[at];
        switch (state) {
        case FIRST:
            value = c - '0';
            state = c == '0' ? ZERO : DECIMAL;
            break;
        case ZERO:
            if (c - '0' < 8) {
                value = c - '0';
                state = OCTAL;
            } else if (c == 'x' || c == '.') {
                state = c == 'x' ? HEX : FRACTION;
            } else {
                return mix(1, at);
            }
            break;
        case OCTAL:
            if (c - '0' >= 8)
                return mix(2, at);
            value = value * 8 + (c - '0');
            break;
        case HEX:
            if (!is_hex(c))
                return mix(3, at);
            value = value * 16 + hex_value(c);
            break;
        case DECIMAL:
            if (is_digit(c))
                value = value * 10 + (c - '0');
            else if (c == '.' || c == 'e')
                state = c == '.' ? FRACTION : SIGN;
            else
                return mix(4, at);
            break;
        case FRACTION:
            if (c == 'e') {
                state = SIGN;
                break;
            }
            if (!is_digit(c))
                return mix(5, at);
            value = value * 10 + (c - '0');
            places++;
            break;
        case SIGN:
            power = is_digit(c) ? c - '0' : (uint64_t)c << 16;
            state = POWER;
            break;
        case POWER:
            if (!is_digit(c))
                return mix(6, at);
            power = power * 10 + (c - '0');
            break;
        }
    }
    return mix(mix(value, places), power * 16 + state);
}
