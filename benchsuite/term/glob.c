/* The glob matcher: a predictable machine that backtracks to the last star. */
#include "term.h"

enum State { NEXT = 2, LITERAL, SET_OPEN, SET_ITEM, SET_RANGE, ADVANCE, BACKTRACK };

int glob_match(const char *pattern, const uint8_t *text, size_t size) {
    enum State state = NEXT;
    const char *star = NULL;
    size_t at = 0, resume = 0;
    int low = 0, found = 0, negated = 0;

    while (at < size) {
        int p = *pattern, c = text[at];
        switch (state) {
        case NEXT:
            if (p == 0) {
                state = BACKTRACK;
            } else if (p == '*') {
                star = ++pattern;
                resume = at;
            } else if (p == '?' || p == '[') {
                pattern++;
                state = p == '?' ? ADVANCE : SET_OPEN;
            } else {
                pattern += p == '\\';
                state = LITERAL;
            }
            break;
        case LITERAL:
            if (p == 0)
                return -1;
            pattern++;
            state = p == c ? ADVANCE : BACKTRACK;
            break;
        case SET_OPEN:
            negated = p == '!';
            pattern += negated;
            found = 0;
            state = SET_ITEM;
            break;
        case SET_ITEM:
            if (p == 0)
                return -1;
            pattern++;
            if (p == ']') {
                state = found != negated ? ADVANCE : BACKTRACK;
            } else if (p == '-') {
                state = SET_RANGE;
            } else {
                low = p;
                found |= p == c;
            }
            break;
        case SET_RANGE:
            if (p == 0 || p < low)
                return -1;
            pattern++;
            found |= low <= c && c <= p;
            state = SET_ITEM;
            break;
        case ADVANCE:
            at++;
            state = NEXT;
            break;
        case BACKTRACK: /* Lets the last star take one more byte. */
            if (star == NULL)
                return 0;
            pattern = star;
            at = ++resume;
            state = NEXT;
            break;
        }
    }
    while (*pattern == '*')
        pattern++;
    return *pattern == 0;
}
