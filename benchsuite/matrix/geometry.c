/* Floating-point kernels. None may be reassociated: the checksum covers every bit. */
#include "matrix.h"

void transform(Vector *restrict out, const Matrix *restrict m, const Vector *restrict v) {
    const Vector *c = m->column;
    out->x = c[0].x * v->x + c[1].x * v->y + c[2].x * v->z + c[3].x * v->w;
    out->y = c[0].y * v->x + c[1].y * v->y + c[2].y * v->z + c[3].y * v->w;
    out->z = c[0].z * v->x + c[1].z * v->y + c[2].z * v->z + c[3].z * v->w;
    out->w = c[0].w * v->x + c[1].w * v->y + c[2].w * v->z + c[3].w * v->w;
}

void multiply(Matrix *restrict out, const Matrix *restrict a, const Matrix *restrict b) {
    for (int i = 0; i < 4; i++)
        transform(&out->column[i], a, &b->column[i]);
}

/* The operands are written in a different order from lane to lane. */
void interpolate(Vector *restrict out, const Vector *a, const Vector *b, float t) {
    out->x = a->x + (b->x - a->x) * t;
    out->y = t * (b->y - a->y) + a->y;
    out->z = a->z + t * (b->z - a->z);
    out->w = (b->w - a->w) * t + a->w;
}

/* The product of two quaternions: additions and subtractions alternate across lanes. */
void compose(Vector *restrict out, const Vector *restrict p, const Vector *restrict q) {
    out->x = p->w * q->x + p->x * q->w + p->y * q->z - p->z * q->y;
    out->y = p->w * q->y - p->x * q->z + p->y * q->w + p->z * q->x;
    out->z = p->w * q->z + p->x * q->y - p->y * q->x + p->z * q->w;
    out->w = p->w * q->w - p->x * q->x - p->y * q->y - p->z * q->z;
}

/* The rotation of a quaternion of any length but zero. */
void rotation(Matrix *restrict out, const Vector *restrict q) {
    float x = q->x, y = q->y, z = q->z, w = q->w;
    float s = 2 / (x * x + y * y + z * z + w * w);
    out->column[0] = (Vector){1 - s * (y * y + z * z), s * (x * y + z * w), s * (x * z - y * w), 0};
    out->column[1] = (Vector){s * (x * y - z * w), 1 - s * (x * x + z * z), s * (y * z + x * w), 0};
    out->column[2] = (Vector){s * (x * z + y * w), s * (y * z - x * w), 1 - s * (x * x + y * y), 0};
    out->column[3] = (Vector){0, 0, 0, 1};
}

/* Grows a box to hold a point: compares and selects. */
void bound(Vector *restrict low, Vector *restrict high, const Vector *restrict v) {
    low->x = v->x < low->x ? v->x : low->x;
    low->y = v->y < low->y ? v->y : low->y;
    low->z = v->z < low->z ? v->z : low->z;
    low->w = v->w < low->w ? v->w : low->w;
    high->x = v->x > high->x ? v->x : high->x;
    high->y = v->y > high->y ? v->y : high->y;
    high->z = v->z > high->z ? v->z : high->z;
    high->w = v->w > high->w ? v->w : high->w;
}

/* One stage of complex butterflies: two lanes of doubles. */
void twiddle(Complex *restrict a, Complex *restrict b, const Complex *restrict w, size_t count) {
    for (size_t i = 0; i < count; i++) {
        double re = b[i].re * w->re - b[i].im * w->im;
        double im = b[i].im * w->re + b[i].re * w->im;
        b[i].re = a[i].re - re;
        b[i].im = a[i].im - im;
        a[i].re += re;
        a[i].im += im;
    }
}
