/* A machine of three states before a large shared tail. Threading copies the tail once
 * per state, which costs more than the default threshold allows. */
#include "csv.h"

/* Keeps the least hash seen. */
static void sketch(uint32_t *least, uint32_t value, uint32_t factor) {
    value *= factor;
    value ^= value >> 15;
    *least = value < *least ? value : *least;
}

void csv_profile(const uint8_t *text, size_t size, Profile *profile) {
    enum { OUTSIDE = 2, INSIDE = 5, CLOSING = 9 } state = OUTSIDE;
    uint32_t column = 0, previous = 0;

    for (size_t at = 0; at < size; at++) {
        uint32_t c = text[at], weight = 1;
        switch (state) {
        case OUTSIDE:
            column = c == '\n' ? 0 : column + (c == ',');
            state = c == '"' ? INSIDE : OUTSIDE;
            break;
        case INSIDE:
            weight = 2 + (c == ',');
            state = c == '"' ? CLOSING : INSIDE;
            break;
        case CLOSING:
            column = c == '\n' ? 0 : column + (c != '"');
            weight = 5;
            state = c == '"' ? INSIDE : OUTSIDE;
            break;
        }
        profile->histogram[c] += weight;
        profile->pairs[(previous * 29 + c) & 255] += weight;
        profile->columns[column & 15] += weight;
        profile->low = (profile->low + c * weight) % 65003;
        profile->high = (profile->high + profile->low) % 65003;
        profile->rolling = (profile->rolling << 5) ^ (c * 0x01930457u);
        sketch(&profile->sketch[0], profile->rolling, 0x6b43a9b5u);
        sketch(&profile->sketch[1], profile->rolling, 0x1d8e4e27u);
        sketch(&profile->sketch[2], profile->rolling, 0xc2f05a63u);
        sketch(&profile->sketch[3], profile->rolling, 0x73d1b84fu);
        previous = c;
    }
}
