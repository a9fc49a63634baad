/* An edge tracer of three states before a large shared tail, which makes threading cost
 * more than the default threshold allows. */
#include "pixel.h"

enum { DIM = 90, BRIGHT = 150 };

/* Moves a running average towards a sample, and lets a peak decay. */
static void follow(uint32_t *average, uint32_t *peak, uint32_t sample, uint32_t rate) {
    *average = (*average * (64 - rate) + (sample << 8) * rate) >> 6;
    uint32_t decayed = *peak - (*peak >> 7);
    *peak = *average > decayed ? *average : decayed;
}

void trace(Trace *result, const Pixel *image, size_t count) {
    enum { DARK = 2, RISING = 5, LIGHT = 9 } state = DARK;

    for (size_t i = 0; i < count; i++) {
        uint32_t level = image[i].g, rate = 1;
        switch (state) {
        case DARK:
            state = level > BRIGHT ? RISING : DARK;
            break;
        case RISING: /* One bright pixel is noise; two are an edge. */
            result->edges += level > BRIGHT;
            rate = 24;
            state = level > BRIGHT ? LIGHT : DARK;
            break;
        case LIGHT:
            rate = 3 + (level >> 6);
            state = level < DIM ? DARK : LIGHT;
            break;
        }
        follow(&result->average.r, &result->peak.r, image[i].r, rate);
        follow(&result->average.g, &result->peak.g, image[i].g, rate);
        follow(&result->average.b, &result->peak.b, image[i].b, rate);
        follow(&result->average.a, &result->peak.a, image[i].a, rate);
        result->levels[level >> 4] += result->peak.r + result->peak.g + result->peak.b;
    }
}
