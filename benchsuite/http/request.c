/* The request line and the headers. Every case is followed by the same chain of limits,
 * so each path from a decision back to the switch is many blocks long. With more
 * states, the copies of that chain would exceed the default rate of cloning. */
#include "http.h"

enum State { METHOD = 2, TARGET, LINE, NAME, VALUE, BODY, FAILED };

/* Headers are told apart by their last four letters. */
#define TAG(a, b, c, d) ((uint32_t)(a) << 24 | (b) << 16 | (c) << 8 | (d))
enum { CONTENT_LENGTH = TAG('n', 'g', 't', 'h'), TRANSFER_ENCODING = TAG('d', 'i', 'n', 'g') };

enum Stop http_parse(const uint8_t *text, size_t size, Log *log) {
    enum State state = METHOD;
    size_t start = 0, length = 0;
    uint32_t name = 0, chunked = 0;

    for (size_t at = 0; at < size; at++) {
        uint32_t c = text[at];
        switch (state) {
        case METHOD:
            if (c == ' ') {
                start = at + 1;
                length = chunked = 0;
                state = TARGET;
            } else {
                state = c - 'A' < 26 ? METHOD : FAILED;
            }
            break;
        case TARGET:
            if (c == ' ') {
                enum Stop stop = http_target(text + start, at - start, log);
                log->sum = mix(log->sum, stop);
                name = 0; /* The version is read like the value of a header. */
                state = VALUE;
            } else {
                state = c < ' ' ? FAILED : TARGET;
            }
            break;
        case LINE:
            name = 0;
            if (c == '\n') {
                log->requests++;
                state = length + chunked > 0 ? BODY : METHOD;
            } else {
                state = c == '\r' ? LINE : NAME;
            }
            break;
        case NAME:
            if (c == ':') {
                chunked |= name == TRANSFER_ENCODING;
                state = VALUE;
            } else {
                name = name << 8 | c | 32;
                state = c <= ' ' ? FAILED : NAME;
            }
            break;
        case VALUE:
            if (name == CONTENT_LENGTH && is_digit(c))
                length = length * 10 + (c - '0');
            log->sum = mix(log->sum, name + c);
            state = c == '\n' ? LINE : VALUE;
            break;
        case BODY:
            if (chunked)
                length = http_chunks(text + at, size - at, log);
            if (length == 0 || length > size - at) {
                state = FAILED;
                break;
            }
            log->sum = mix_bytes(log->sum, text + at, length);
            at += length - 1;
            state = METHOD;
            break;
        case FAILED:
            log->errors++;
            state = c == '\n' ? METHOD : FAILED;
            break;
        }
        if (log->errors > MAX_ERRORS)
            return ERRORS;
        if (overdrawn(log, LINES, c == '\n'))
            return LINES;
        if (log->requests > MAX_REQUESTS)
            return REQUESTS;
        if (overdrawn(log, CONTROLS, c < ' '))
            return CONTROLS;
        if (length > MAX_BODY)
            return BODY_SIZE;
        if (overdrawn(log, FOREIGN, c > 126))
            return FOREIGN;
        if (c == 0)
            return NUL_BYTE;
    }
    log->sum = mix(log->sum, state);
    return FINISHED;
}
