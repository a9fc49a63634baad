/* Kernels on small matrices, quaternions and blocks of samples. */
#ifndef MATRIX_H
#define MATRIX_H

#include "../common.h"

typedef struct {
    float x, y, z, w;
} Vector;

/* Stored by columns. */
typedef struct {
    Vector column[4];
} Matrix;

typedef struct {
    double re, im;
} Complex;

void transform(Vector *restrict out, const Matrix *restrict m, const Vector *restrict v);
void multiply(Matrix *restrict out, const Matrix *restrict a, const Matrix *restrict b);
void interpolate(Vector *restrict out, const Vector *a, const Vector *b, float t);
void compose(Vector *restrict out, const Vector *restrict p, const Vector *restrict q);
void rotation(Matrix *restrict out, const Vector *restrict q);
void bound(Vector *restrict low, Vector *restrict high, const Vector *restrict v);
void twiddle(Complex *restrict a, Complex *restrict b, const Complex *restrict w, size_t count);

void hadamard(uint32_t *samples, size_t count);
void lift(uint32_t *restrict out, const uint32_t *restrict a, const uint32_t *restrict b);
void quantize(uint32_t *restrict out, const uint32_t *restrict in);
void dequantize(uint32_t *restrict out, const uint32_t *restrict in);
int32_t dot(const int16_t *a, const int16_t *b);
void square(uint32_t *restrict out, const uint32_t *restrict m);

#endif
