/* The structure of a document. The state after a closing bracket is popped from a
 * stack, so it cannot be predicted; the other transitions can. */
#include "json.h"

enum { MAX_DEPTH = 6 };
enum State {
    VALUE = 2, FIRST_ITEM, AFTER_ITEM, FIRST_KEY, KEY, COLON, AFTER_MEMBER, POP, END, FAILED
};

static size_t keyword(const uint8_t *text, size_t size) {
    if (size >= 4 && (memcmp(text, "true", 4) == 0 || memcmp(text, "null", 4) == 0))
        return 4;
    return size >= 5 && memcmp(text, "false", 5) == 0 ? 5 : 0;
}

uint64_t json_tokenize(const uint8_t *text, size_t size) {
    /* What follows the value being read, at each level. */
    enum State stack[MAX_DEPTH + 1] = {END};
    enum State state = VALUE;
    size_t at = 0, depth = 0, length;
    uint64_t sum = 0;

    while (at < size) {
        uint32_t c = text[at];
        if (c == ' ' || c == '\n') {
            at++;
            continue;
        }
        switch (state) {
        case VALUE:
            if (c == '[' || c == '{') {
                if (depth == MAX_DEPTH)
                    return mix(sum, ~at);
                stack[++depth] = c == '[' ? AFTER_ITEM : AFTER_MEMBER;
                at++;
                state = c == '[' ? FIRST_ITEM : FIRST_KEY;
                break;
            }
            if (c == '"') {
                at++;
                length = json_string(text + at, size - at, &sum);
            } else if (is_letter(c)) {
                length = keyword(text + at, size - at);
            } else {
                length = json_number(text + at, size - at);
            }
            sum = mix(sum, length << 8 | c);
            at += length;
            state = length > 0 ? stack[depth] : FAILED;
            break;
        case FIRST_ITEM:
            state = c == ']' ? POP : VALUE;
            break;
        case AFTER_ITEM:
            if (c == ',') {
                sum = mix(sum, at++);
                state = VALUE;
            } else {
                state = c == ']' ? POP : FAILED;
            }
            break;
        case FIRST_KEY:
            state = c == '}' ? POP : KEY;
            break;
        case KEY:
            at++;
            length = c == '"' ? json_string(text + at, size - at, &sum) : 0;
            at += length;
            state = length > 0 ? COLON : FAILED;
            break;
        case COLON:
            at++;
            state = c == ':' ? VALUE : FAILED;
            break;
        case AFTER_MEMBER:
            if (c == ',') {
                sum = mix(sum, depth + at++);
                state = KEY;
            } else {
                state = c == '}' ? POP : FAILED;
            }
            break;
        case POP:
            sum = mix(sum, at++ << 8 | c);
            state = stack[--depth];
            break;
        case END: /* Something follows the document. */
            sum = mix(sum, c);
            state = FAILED;
            break;
        case FAILED:
            return mix(sum, at << 8 | depth);
        }
    }
    return mix(sum, state);
}
