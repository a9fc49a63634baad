/* Two predictable machines with short paths from each decision to the switch. */
#include "csv.h"

uint64_t csv_scan(const uint8_t *text, size_t size) {
    enum { ROW = 2, FIELD, BARE, QUOTED, QUOTE, DELIMITER, RETURN, SKIP } state = ROW;
    uint64_t sum = 0, field = 0;
    uint32_t column = 0;

    for (size_t at = 0; at < size;) {
        uint32_t c = text[at];
        switch (state) {
        case ROW:
            sum = mix(sum, column);
            column = 0;
            state = c == '#' ? SKIP : FIELD;
            break;
        case FIELD:
            field = 0;
            at += c == '"';
            state = c == '"' ? QUOTED : BARE;
            break;
        case BARE:
            if (c == ',' || c == '\r' || c == '\n') {
                state = DELIMITER;
            } else {
                field = field * 131 + text[at++];
                state = c == '"' ? SKIP : BARE;
            }
            break;
        case QUOTED:
            field = field * 137 + text[at++];
            state = c == '"' ? QUOTE : QUOTED;
            break;
        case QUOTE: /* Either half of a doubled quote, or the end of the field. */
            at += c == '"';
            state = c == '"' ? QUOTED : DELIMITER;
            break;
        case DELIMITER:
            sum = mix(sum, field + column++);
            at++;
            if (c == ',')
                state = FIELD;
            else if (c == '\r')
                state = RETURN;
            else if (c == '\n')
                state = ROW;
            else
                state = SKIP;
            break;
        case RETURN:
            at += c == '\n';
            state = ROW;
            break;
        case SKIP: /* A comment, or the rest of a malformed row. */
            sum += field + at++;
            state = c == '\n' ? ROW : SKIP;
            break;
        }
    }
    return mix(sum, field + state);
}

uint64_t utf8_scan(const uint8_t *text, size_t size) {
    enum { LEAD = 2, NEED3, NEED2, NEED1, CHECK, BAD } state = LEAD;
    uint64_t sum = 0;
    uint32_t point = 0, least = 0;

    for (size_t at = 0; at < size;) {
        uint32_t c = text[at];
        switch (state) {
        case LEAD:
            at++;
            if (c < 0x80) {
                sum = sum * 33 + c;
            } else if (c < 0xc0 || c >= 0xf8) {
                state = BAD;
            } else if (c < 0xe0) {
                point = c & 31;
                least = 0x80;
                state = NEED1;
            } else {
                point = c & 15;
                least = c < 0xf0 ? 0x800 : 0x10000;
                state = c < 0xf0 ? NEED2 : NEED3;
            }
            break;
        case NEED3:
            point = point << 6 | (c & 63);
            at += c >> 6 == 2;
            state = c >> 6 == 2 ? NEED2 : BAD;
            break;
        case NEED2:
            point = point << 6 | (c & 63);
            at += c >> 6 == 2;
            state = c >> 6 == 2 ? NEED1 : BAD;
            break;
        case NEED1:
            point = point << 6 | (c & 63);
            at += c >> 6 == 2;
            state = c >> 6 == 2 ? CHECK : BAD;
            break;
        case CHECK: /* Refuses overlong forms, surrogates and values beyond Unicode. */
            sum = mix(sum, point);
            state = point < least || point > 0x10ffff || point >> 11 == 27 ? BAD : LEAD;
            break;
        case BAD:
            sum = mix(sum, ~at);
            state = LEAD;
            break;
        }
    }
    return mix(sum, state);
}
