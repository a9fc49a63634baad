/* Kernels on RGBA images. */
#ifndef PIXEL_H
#define PIXEL_H

#include "../common.h"

enum { WIDTH = 64, HEIGHT = 48, PIXELS = WIDTH * HEIGHT };

typedef struct {
    uint8_t r, g, b, a;
} Pixel;

/* A pixel with room for sums. */
typedef struct {
    uint32_t r, g, b, a;
} Wide;

/* What the tracer found along its scan. */
typedef struct {
    uint32_t edges, levels[16];
    Wide average, peak;
} Trace;

typedef struct {
    uint64_t sum, squares;
} Moments;

void blend(Pixel *restrict under, const Pixel *restrict over, size_t count);
void to_luma_chroma(Wide *restrict out, const Pixel *restrict in, size_t count);
void halve(Pixel *restrict out, const Pixel *restrict in, size_t count);
void negative(Wide *restrict out, const Wide *restrict in, size_t count);
void tint(Wide *restrict out, const Wide *restrict in, size_t count);
void amplify(Wide *restrict out, const Wide *restrict in, size_t count);
void bias(Wide *restrict out, const Wide *restrict in, size_t count);
void expose(Wide *restrict out, const Wide *restrict in, size_t count, const Wide *gain);
void remember(Moments *last, const Moments *now, size_t round);
uint32_t block_difference(const uint8_t *first, const uint8_t *second, size_t stride);
void trace(Trace *result, const Pixel *image, size_t count);

/* Called for a pixel that is too bright, and now and then for a round. */
void note_glare(size_t index);

#endif
