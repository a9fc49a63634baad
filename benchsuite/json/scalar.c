/* Strings and numbers: two machines whose transitions are all predictable. */
#include "json.h"

size_t json_string(const uint8_t *text, size_t size, uint64_t *sum) {
    enum { PLAIN = 2, ESCAPE, UNIT, PAIR_SLASH, PAIR_U } state = PLAIN;
    uint32_t unit = 0, digits = 0;

    for (size_t at = 0; at < size; at++) {
        uint32_t c = text[at];
        switch (state) {
        case PLAIN:
            if (c == '"')
                return at + 1;
            if (c < ' ')
                return 0;
            *sum = mix(*sum, c);
            state = c == '\\' ? ESCAPE : PLAIN;
            break;
        case ESCAPE:
            if (c == 'u') {
                unit = digits = 0;
                state = UNIT;
            } else if (c == 'n' || c == 't' || c == 'r' || c == 'b' || c == 'f' || c == '"' ||
                       c == '\\' || c == '/') {
                *sum = mix(*sum, c << 8);
                state = PLAIN;
            } else {
                return 0;
            }
            break;
        case UNIT:
            if (!is_hex(c))
                return 0;
            unit = unit << 4 | hex_value(c);
            if (++digits % 4 == 0) { /* A high surrogate needs a second unit. */
                *sum = mix(*sum, unit);
                state = unit >> 10 == 0x36 ? PAIR_SLASH : PLAIN;
            }
            break;
        case PAIR_SLASH:
            if (c != '\\')
                return 0;
            state = PAIR_U;
            break;
        case PAIR_U:
            if (c != 'u')
                return 0;
            state = UNIT;
            break;
        }
    }
    return 0;
}

size_t json_number(const uint8_t *text, size_t size) {
    enum { FIRST = 2, ZERO, WHOLE, POINT, FRACTION, SIGN, POWER_FIRST, POWER } state = FIRST;

    for (size_t at = text[0] == '-'; at < size; at++) {
        uint32_t c = text[at];
        switch (state) {
        case FIRST:
            if (!is_digit(c))
                return 0;
            state = c == '0' ? ZERO : WHOLE;
            break;
        case WHOLE:
            if (is_digit(c))
                break;
            /* fall through */
        case ZERO:
            if (c != '.' && (c | 32) != 'e')
                return at;
            state = c == '.' ? POINT : SIGN;
            break;
        case POINT:
            if (!is_digit(c))
                return 0;
            state = FRACTION;
            break;
        case FRACTION:
            if ((c | 32) == 'e')
                state = SIGN;
            else if (!is_digit(c))
                return at;
            break;
        case SIGN:
            if (c == '+' || c == '-') {
                state = POWER_FIRST;
                break;
            }
            /* fall through */
        case POWER_FIRST:
            if (!is_digit(c))
                return 0;
            state = POWER;
            break;
        case POWER:
            if (!is_digit(c))
                return at;
            break;
        }
    }
    return 0; /* The generated documents end in a newline, so this one was cut short. */
}
