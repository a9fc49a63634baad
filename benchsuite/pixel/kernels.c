/* Straight-line work on the four channels of a pixel, or on eight bytes of a row. */
#include "pixel.h"

static uint8_t between(uint32_t from, uint32_t to, uint32_t alpha) {
    return (uint8_t)((from * (256 - alpha) + to * alpha + 128) >> 8);
}

/* Paints one image over another by its alpha. */
void blend(Pixel *restrict under, const Pixel *restrict over, size_t count) {
    for (size_t i = 0; i < count; i++) {
        uint32_t alpha = over[i].a;
        under[i].r = between(under[i].r, over[i].r, alpha);
        under[i].g = between(under[i].g, over[i].g, alpha);
        under[i].b = between(under[i].b, over[i].b, alpha);
        under[i].a = between(under[i].a, over[i].a, alpha);
    }
}

/* Converts to luma, two colour differences and a plain grey, in 8-bit fixed point. */
void to_luma_chroma(Wide *restrict out, const Pixel *restrict in, size_t count) {
    for (size_t i = 0; i < count; i++) {
        int32_t r = in[i].r, g = in[i].g, b = in[i].b;
        out[i].r = (uint32_t)(r * 70 + g * 156 + b * 30 + 128) >> 8;
        out[i].g = (uint32_t)(r * -41 + g * -86 + b * 127 + 32896) >> 8;
        out[i].b = (uint32_t)(r * 127 + g * -105 + b * -22 + 32896) >> 8;
        out[i].a = (uint32_t)(r * 85 + g * 86 + b * 85 + 128) >> 8;
    }
}

/* Averages each two neighbours into one of count pixels. */
void halve(Pixel *restrict out, const Pixel *restrict in, size_t count) {
    for (size_t i = 0; i < count; i++, in += 2) {
        out[i].r = (uint8_t)((in[0].r + in[1].r + 1) >> 1);
        out[i].g = (uint8_t)((in[0].g + in[1].g + 1) >> 1);
        out[i].b = (uint8_t)((in[0].b + in[1].b + 1) >> 1);
        out[i].a = (uint8_t)((in[0].a + in[1].a + 1) >> 1);
    }
}

/* Reverses the colours and their order, so the lanes need a shuffle. */
void negative(Wide *restrict out, const Wide *restrict in, size_t count) {
    for (size_t i = 0; i < count; i++) {
        out[i].r = in[i].b ^ 255;
        out[i].g = in[i].g ^ 255;
        out[i].b = in[i].r ^ 255;
        out[i].a = in[i].a;
    }
}

/* Lanes that mix divisions and right shifts. */
void tint(Wide *restrict out, const Wide *restrict in, size_t count) {
    for (size_t i = 0; i < count; i++) {
        out[i].r = in[i].r / 3;
        out[i].g = in[i].g >> 2;
        out[i].b = in[i].b / 7;
        out[i].a = in[i].a >> 4;
    }
}

/* Lanes that mix multiplications and left shifts. */
void amplify(Wide *restrict out, const Wide *restrict in, size_t count) {
    for (size_t i = 0; i < count; i++) {
        out[i].r = in[i].r * 11;
        out[i].g = in[i].g << 3;
        out[i].b = in[i].b * 25;
        out[i].a = in[i].a << 5;
    }
}

/* Lanes that add, subtract or only copy. */
void bias(Wide *restrict out, const Wide *restrict in, size_t count) {
    for (size_t i = 0; i < count; i++) {
        out[i].r += in[i].r + 16;
        out[i].g += in[i].g - 9;
        out[i].b += in[i].b;
        out[i].a += in[i].a - 3;
    }
}

/* The lanes are computed before a call on a side path and stored after it, so a vector
 * of them would be live across the call. */
void expose(Wide *restrict out, const Wide *restrict in, size_t count, const Wide *gain) {
    for (size_t i = 0; i < count; i++) {
        uint32_t r = in[i].r * gain->r >> 6, g = in[i].g * gain->g >> 6;
        uint32_t b = in[i].b * gain->b >> 6, a = in[i].a * gain->a >> 6;
        if (r + g + b + a > 6000)
            note_glare(i);
        out[i].r = r;
        out[i].g = g;
        out[i].b = b;
        out[i].a = a;
    }
}

/* Here too, but a pair that is only copied gains less than its spill would cost. */
void remember(Moments *last, const Moments *now, size_t round) {
    uint64_t sum = now->sum, squares = now->squares;
    if (round % 64 == 0)
        note_glare(round);
    last->sum = sum;
    last->squares = squares;
}

static uint32_t gap(int first, int second) {
    return (uint32_t)(first > second ? first - second : second - first);
}

/* The sum of absolute differences of two blocks of 8 by 8 bytes. */
uint32_t block_difference(const uint8_t *first, const uint8_t *second, size_t stride) {
    uint32_t sum = 0;
    for (int row = 0; row < 8; row++, first += stride, second += stride) {
        sum += gap(first[0], second[0]) + gap(first[1], second[1]);
        sum += gap(first[2], second[2]) + gap(first[3], second[3]);
        sum += gap(first[4], second[4]) + gap(first[5], second[5]);
        sum += gap(first[6], second[6]) + gap(first[7], second[7]);
    }
    return sum;
}
