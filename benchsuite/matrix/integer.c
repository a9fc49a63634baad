/* Integer kernels. The unsigned ones wrap around on purpose. */
#include "matrix.h"

/* Four butterflies side by side. */
static void butterflies(uint32_t *restrict a, uint32_t *restrict b) {
    uint32_t a0 = a[0], a1 = a[1], a2 = a[2], a3 = a[3];
    a[0] = a0 + b[0];
    a[1] = a1 + b[1];
    a[2] = a2 + b[2];
    a[3] = a3 + b[3];
    b[0] = a0 - b[0];
    b[1] = a1 - b[1];
    b[2] = a2 - b[2];
    b[3] = a3 - b[3];
}

/* Transforms four interleaved channels in place; count is a power of two. */
void hadamard(uint32_t *samples, size_t count) {
    for (size_t span = 4; span < count; span *= 2)
        for (size_t base = 0; base < count; base += 2 * span)
            for (size_t i = base; i < base + span; i += 4)
                butterflies(samples + i, samples + i + span);
}

/* Eight lanes that add and subtract in turn. */
void lift(uint32_t *restrict out, const uint32_t *restrict a, const uint32_t *restrict b) {
    out[0] = a[0] + (b[0] >> 1);
    out[1] = a[1] - (b[1] >> 1);
    out[2] = a[2] + (b[2] >> 1);
    out[3] = a[3] - (b[3] >> 1);
    out[4] = a[4] + (b[4] >> 1);
    out[5] = a[5] - (b[5] >> 1);
    out[6] = a[6] + (b[6] >> 1);
    out[7] = a[7] - (b[7] >> 1);
}

/* Eight lanes of rounded divisions, half of them by powers of two. */
void quantize(uint32_t *restrict out, const uint32_t *restrict in) {
    out[0] = (in[0] + 1) / 3;
    out[1] = (in[1] + 2) >> 2;
    out[2] = (in[2] + 3) / 7;
    out[3] = (in[3] + 8) >> 4;
    out[4] = (in[4] + 9) / 19;
    out[5] = (in[5] + 16) >> 5;
    out[6] = (in[6] + 22) / 45;
    out[7] = (in[7] + 32) >> 6;
}

/* The way back: multiplications and left shifts. */
void dequantize(uint32_t *restrict out, const uint32_t *restrict in) {
    out[0] = in[0] * 3;
    out[1] = in[1] << 2;
    out[2] = in[2] * 7;
    out[3] = in[3] << 4;
    out[4] = in[4] * 19;
    out[5] = in[5] << 5;
    out[6] = in[6] * 45;
    out[7] = in[7] << 6;
}

/* A reduction of eight products. The samples have 12 bits, so it cannot overflow. */
int32_t dot(const int16_t *a, const int16_t *b) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3] +
           a[4] * b[4] + a[5] * b[5] + a[6] * b[6] + a[7] * b[7];
}

/* Multiplies a 4 by 4 matrix with itself. */
void square(uint32_t *restrict out, const uint32_t *restrict m) {
    for (const uint32_t *row = m; row < m + 16; row += 4, out += 4) {
        out[0] = row[0] * m[0] + row[1] * m[4] + row[2] * m[8] + row[3] * m[12];
        out[1] = row[0] * m[1] + row[1] * m[5] + row[2] * m[9] + row[3] * m[13];
        out[2] = row[0] * m[2] + row[1] * m[6] + row[2] * m[10] + row[3] * m[14];
        out[3] = row[0] * m[3] + row[1] * m[7] + row[2] * m[11] + row[3] * m[15];
    }
}
