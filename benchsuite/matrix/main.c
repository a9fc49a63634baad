/* Poses a chain of joints, and transforms blocks of random samples. */
#include "matrix.h"

enum { JOINTS = 8, SAMPLES = 64, POINTS = 8 };

/* From 0.25 to 1.25, so that no quaternion or product of them is zero. */
static float random_float(Rng *rng) { return (float)(rng_below(rng, 4096) + 1024) / 4096; }

static NOINLINE void random_vector(Vector *v, Rng *rng) {
    v->x = random_float(rng);
    v->y = -random_float(rng);
    v->z = random_float(rng);
    v->w = random_float(rng);
}

static NOINLINE uint64_t pose(uint64_t sum, Rng *rng) {
    Vector turn = {0, 0, 0, 1}, box[2] = {{0, 0, 0, 0}, {0, 0, 0, 0}};
    Matrix world, local, next;
    rotation(&world, &turn);
    for (int joint = 0; joint < JOINTS; joint++) {
        Vector from, to, step, point, before = turn;
        random_vector(&from, rng);
        random_vector(&to, rng);
        interpolate(&step, &from, &to, (float)joint / JOINTS);
        compose(&turn, &before, &step);
        rotation(&local, &turn);
        local.column[3] = to;
        multiply(&next, &world, &local);
        world = next;
        transform(&point, &world, &from);
        bound(&box[0], &box[1], &point);
        sum = mix_bytes(sum, &point, sizeof point);
    }
    return mix_bytes(sum, box, sizeof box);
}

static NOINLINE uint64_t spectrum(uint64_t sum, Rng *rng) {
    Complex points[POINTS], turn = {0.6, -0.8};
    for (int i = 0; i < POINTS; i++) {
        points[i].re = random_float(rng);
        points[i].im = random_float(rng);
    }
    for (size_t half = POINTS / 2; half > 0; half /= 2)
        twiddle(points, points + half, &turn, half);
    return mix_bytes(sum, points, sizeof points);
}

static NOINLINE uint64_t code_block(uint64_t sum, Rng *rng) {
    uint32_t block[SAMPLES], lifted[8], levels[8], squared[16];
    int16_t wave[SAMPLES];
    for (int i = 0; i < SAMPLES; i++) {
        block[i] = rng_below(rng, 4096);
        wave[i] = (int16_t)((int32_t)block[i] - 2048);
    }
    hadamard(block, SAMPLES);
    for (int i = 0; i < SAMPLES; i += 8) {
        lift(lifted, block + i, block + (i + 8) % SAMPLES);
        sum = mix_bytes(sum, lifted, sizeof lifted);
        quantize(levels, lifted);
        dequantize(block + i, levels);
        sum = mix(sum, (uint32_t)dot(wave, wave + i));
    }
    square(squared, block);
    return mix_bytes(mix_bytes(sum, block, sizeof block), squared, sizeof squared);
}

int main(void) {
    Rng rng = {9};
    uint64_t sum = 0;
    for (int round = 0; round < 40000; round++) {
        sum = pose(sum, &rng);
        sum = spectrum(sum, &rng);
        sum = code_block(sum, &rng);
    }
    return report("matrix", sum);
}
