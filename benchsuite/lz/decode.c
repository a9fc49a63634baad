/* The decompressor. Its first state is loaded before the loop, so it is unpredictable
 * without triggering the early exit. */
#include "lz.h"

static void remember(Decoder *decoder, uint8_t byte) {
    decoder->window[decoder->total++ % WINDOW] = byte;
    decoder->check = decoder->check * 5 + byte;
}

size_t lz_decode(Decoder *decoder, const uint8_t **input, const uint8_t *end, uint8_t *out,
                 size_t room) {
    enum State state = decoder->state;
    const uint8_t *in = *input;
    size_t written = 0;

    /* The check byte comes last, so a sound stream has input left at every step. */
    while (in < end && written < room) {
        switch (state) {
        case S_MAGIC:
            state = *in++ == MAGIC ? S_COMMAND : S_FAILED;
            break;
        case S_COMMAND:
            decoder->kind = *in >> 6;
            decoder->length = *in++ & 63;
            state = decoder->length == 63 ? S_LENGTH : S_DISPATCH;
            break;
        case S_LENGTH:
            decoder->length += *in++;
            state = S_DISPATCH;
            break;
        case S_DISPATCH:
            if (decoder->kind == END)
                state = S_CHECK;
            else if (decoder->length == 0)
                state = S_FAILED;
            else if (decoder->kind == MATCH)
                state = S_LOW;
            else
                state = decoder->kind == RUN ? S_RUN : S_LITERALS;
            break;
        case S_LITERALS:
            out[written] = *in++;
            remember(decoder, out[written++]);
            state = --decoder->length > 0 ? S_LITERALS : S_COMMAND;
            break;
        case S_RUN: /* One literal, then a copy that overlaps itself. */
            out[written] = *in++;
            remember(decoder, out[written++]);
            decoder->distance = 1;
            state = --decoder->length > 0 ? S_COPY : S_COMMAND;
            break;
        case S_LOW:
            decoder->distance = *in++;
            state = S_HIGH;
            break;
        case S_HIGH:
            decoder->distance |= (uint32_t)*in++ << 8;
            if (decoder->distance - 1 >= WINDOW)
                state = S_FAILED;
            else
                state = decoder->distance <= decoder->total ? S_COPY : S_FAILED;
            break;
        case S_COPY:
            do {
                out[written] = decoder->window[(decoder->total - decoder->distance) % WINDOW];
                remember(decoder, out[written++]);
            } while (--decoder->length > 0 && written < room);
            state = decoder->length > 0 ? S_COPY : S_COMMAND;
            break;
        case S_CHECK:
            state = *in++ == decoder->check % 251 ? S_DONE : S_FAILED;
            break;
        case S_DONE: /* Something follows the stream. */
            decoder->length = *in;
            state = S_FAILED;
            break;
        case S_FAILED:
            in = end;
            break;
        }
    }
    decoder->state = state;
    *input = in;
    return written;
}
