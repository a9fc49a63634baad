/* A greedy compressor: a machine with inner loops and calls within its cases. */
#include "lz.h"

enum { MIN_LENGTH = 4, TABLE_BITS = 10 };
enum Step { TRY_RUN = 2, TRY_MATCH, SKIP, PUT_RUN, PUT_MATCH };

static NOINLINE void put_command(Buffer *out, uint32_t kind, uint32_t length) {
    put_byte(out, kind << 6 | (length < 63 ? length : 63));
    if (length >= 63)
        put_byte(out, length - 63);
}

static NOINLINE void put_literals(Buffer *out, const uint8_t *data, uint32_t count) {
    if (count > 0)
        put_command(out, LITERALS, count);
    while (count-- > 0)
        put_byte(out, *data++);
}

/* How many bytes from at on repeat those from the earlier position from. */
static uint32_t common(const uint8_t *data, uint32_t size, uint32_t from, uint32_t at) {
    uint32_t length = 0;
    while (at + length < size && length < MAX_LENGTH - 1 &&
           data[from + length] == data[at + length])
        length++;
    return length;
}

void lz_compress(const uint8_t *data, uint32_t size, Buffer *out) {
    uint32_t recent[1 << TABLE_BITS] = {0};
    uint32_t at = 0, pending = 0, length = 0, distance = 0, check = 0, key = 0;
    enum Step step = TRY_RUN;

    put_byte(out, MAGIC);
    while (at < size) {
        switch (step) {
        case TRY_RUN:
            length = 1 + common(data, size, at, at + 1);
            step = length >= MIN_LENGTH ? PUT_RUN : TRY_MATCH;
            break;
        case TRY_MATCH:
            if (at + sizeof key <= size)
                memcpy(&key, data + at, sizeof key);
            key = key * 0x5f2c8e9bu >> (32 - TABLE_BITS);
            distance = at - recent[key];
            recent[key] = at;
            length = distance - 1 < WINDOW ? common(data, size, at - distance, at) : 0;
            step = length >= MIN_LENGTH ? PUT_MATCH : SKIP;
            break;
        case SKIP:
            if (++at - pending == MAX_LENGTH) {
                put_literals(out, data + pending, MAX_LENGTH);
                pending = at;
            }
            step = TRY_RUN;
            break;
        case PUT_RUN:
            put_literals(out, data + pending, at - pending);
            put_command(out, RUN, length);
            put_byte(out, data[at]);
            pending = at += length;
            step = TRY_MATCH;
            break;
        case PUT_MATCH:
            put_literals(out, data + pending, at - pending);
            put_command(out, MATCH, length);
            put_byte(out, distance);
            put_byte(out, distance >> 8);
            pending = at += length;
            step = TRY_RUN;
            break;
        }
    }
    put_literals(out, data + pending, at - pending);
    put_command(out, END, 0);
    for (at = 0; at < size; at++)
        check = check * 5 + data[at];
    put_byte(out, check % 251);
}
