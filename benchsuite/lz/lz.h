/* An LZ-style format with a decompressor that can stop after any byte. */
#ifndef LZ_H
#define LZ_H

#include "../common.h"

/* A stream is MAGIC, then commands, then END and a check byte. A command's top two bits
 * give its kind and its low six a length; 63 adds the next byte to that length.
 * LITERALS is followed by its bytes, RUN by one byte, MATCH by a 16-bit distance. */
enum { MAGIC = 0xd7, WINDOW = 4096, MAX_LENGTH = 63 + 255 };
enum Command { LITERALS, RUN, MATCH, END };

enum State {
    S_MAGIC = 2, S_COMMAND, S_LENGTH, S_DISPATCH, S_LITERALS, S_RUN, S_LOW, S_HIGH, S_COPY,
    S_CHECK, S_DONE, S_FAILED
};

typedef struct {
    enum State state;
    uint32_t kind, length, distance, total, check;
    uint8_t window[WINDOW];
} Decoder;

void lz_compress(const uint8_t *data, uint32_t size, Buffer *out);

/* Decodes until the input is used up or the output is full. Advances *input and returns
 * the number of bytes written. */
size_t lz_decode(Decoder *decoder, const uint8_t **input, const uint8_t *end, uint8_t *out,
                 size_t room);

#endif
