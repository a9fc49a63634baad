/* Passes noisy gradients through every kernel. */
#include "pixel.h"

static Pixel canvas[PIXELS], layer[PIXELS], small[PIXELS / 2];
static Wide first[PIXELS], second[PIXELS];
static uint64_t sum;

NOINLINE void note_glare(size_t index) { sum = mix(sum, index); }

/* A gradient in each colour, with noise in the low bits and a random alpha. */
static void paint(Pixel *image, Rng *rng) {
    uint32_t slope = 1 + rng_below(rng, 7);
    for (uint32_t i = 0; i < PIXELS; i++) {
        uint32_t x = i % WIDTH, y = i / WIDTH, noise = rng_next(rng);
        image[i].r = (uint8_t)(x * slope + (noise & 15));
        image[i].g = (uint8_t)((x + y) * slope + (noise >> 4 & 63));
        image[i].b = (uint8_t)(y * slope + (noise >> 12 & 15));
        image[i].a = (uint8_t)(noise >> 24);
    }
}

/* Compares the canvas with the layer, block by block. */
static void compare(void) {
    const size_t stride = WIDTH * sizeof(Pixel);
    const uint8_t *old = (const uint8_t *)canvas, *new = (const uint8_t *)layer;
    for (size_t y = 0; y < HEIGHT; y += 8)
        for (size_t at = y * stride; at < (y + 1) * stride; at += 8)
            sum = mix(sum, block_difference(old + at, new + at, stride));
}

/* Runs the kernels that work on wide pixels, keeping every stage in the checksum. */
static void grade(Rng *rng) {
    Wide gain = {64 + rng_below(rng, 128), 96, 80, 40};
    to_luma_chroma(first, canvas, PIXELS);
    amplify(second, first, PIXELS);
    bias(second, first, PIXELS);
    sum = mix_bytes(sum, second, sizeof second);
    expose(first, second, PIXELS, &gain);
    sum = mix_bytes(sum, first, sizeof first);
    Moments now = {gain.r, (uint64_t)gain.r * gain.r}, last;
    remember(&last, &now, gain.r);
    sum = mix(sum, last.sum + last.squares);
    tint(second, first, PIXELS);
    negative(first, second, PIXELS);
    sum = mix_bytes(sum, first, sizeof first);
}

int main(void) {
    Rng rng = {8};
    paint(canvas, &rng);
    for (int round = 0; round < 300; round++) {
        Trace found = {0};
        paint(layer, &rng);
        compare();
        blend(canvas, layer, PIXELS);
        sum = mix_bytes(sum, canvas, sizeof canvas);
        halve(small, canvas, PIXELS / 2);
        sum = mix_bytes(sum, small, sizeof small);
        trace(&found, small, PIXELS / 2);
        sum = mix_bytes(sum, &found, sizeof found);
        grade(&rng);
    }
    return report("pixel", sum);
}
