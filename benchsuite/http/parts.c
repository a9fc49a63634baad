/* Targets and chunked bodies. The first machine has long paths, the second short ones. */
#include "http.h"

enum Stop http_target(const uint8_t *text, size_t size, Log *log) {
    enum { ROOT = 2, PATH, HIGH, LOW, KEY, VALUE, FRAGMENT, INVALID } state = ROOT;
    uint32_t part = 0;

    for (size_t at = 0; at < size; at++) {
        uint32_t c = text[at];
        switch (state) {
        case ROOT:
            state = c == '/' ? PATH : INVALID;
            break;
        case PATH:
            if (c == '%' || c == '?')
                state = c == '%' ? HIGH : KEY;
            else
                part = part * 37 + c;
            break;
        case HIGH:
            part = part * 37 + hex_value(c) * 16;
            state = is_hex(c) ? LOW : INVALID;
            break;
        case LOW:
            part += hex_value(c);
            state = is_hex(c) ? PATH : INVALID;
            break;
        case KEY:
            part = part * 41 + c;
            state = c == '=' ? VALUE : KEY;
            break;
        case VALUE:
            if (c == '&' || c == '#')
                state = c == '&' ? KEY : FRAGMENT;
            else
                part = part * 43 + (c == '+' ? ' ' : c);
            break;
        case FRAGMENT:
            part ^= c;
            break;
        case INVALID:
            log->errors++;
            return FINISHED;
        }
        if (at == MAX_TARGET)
            return TARGET_SIZE;
        if (overdrawn(log, SLASHES, c == '/'))
            return SLASHES;
        if (c > 126)
            return BAD_BYTE;
        if (overdrawn(log, DOTS, c == '.'))
            return DOTS;
        if (log->errors > MAX_ERRORS / 2)
            return ERRORS;
        if (overdrawn(log, ESCAPES, c == '%'))
            return ESCAPES;
    }
    log->sum = mix(log->sum, (uint64_t)part << 8 | state);
    return FINISHED;
}

size_t http_chunks(const uint8_t *text, size_t size, Log *log) {
    enum { FIRST = 2, SIZE, EXTENSION, DATA, DATA_END, LAST } state = FIRST;
    uint32_t left = 0;

    for (size_t at = 0; at < size; at++) {
        uint32_t c = text[at];
        switch (state) {
        case FIRST:
            if (!is_hex(c))
                return 0;
            left = hex_value(c);
            state = SIZE;
            break;
        case SIZE:
            if (is_hex(c))
                left = left << 4 | hex_value(c);
            else if (c == ';' || c == '\r')
                state = EXTENSION;
            else
                return 0;
            break;
        case EXTENSION:
            if (c == '\n')
                state = left > 0 ? DATA : LAST;
            break;
        case DATA:
            log->sum += c * left;
            state = --left > 0 ? DATA : DATA_END;
            break;
        case DATA_END:
            if (c != '\r' && c != '\n')
                return 0;
            state = c == '\n' ? FIRST : DATA_END;
            break;
        case LAST:
            if (c != '\r')
                return c == '\n' ? at + 1 : 0;
            break;
        }
    }
    return 0;
}
