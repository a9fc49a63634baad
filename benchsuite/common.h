/* Helpers shared by the programs: a seeded generator, a checksum and a buffer. */
#ifndef BENCHSUITE_COMMON_H
#define BENCHSUITE_COMMON_H

#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))
/* OUTLINED marks a helper of the input generators, kept out of line so that the IR stays small. */
#ifdef __GNUC__
#define NOINLINE __attribute__((noinline))
#define OUTLINED static __attribute__((noinline, unused))
#else
#define NOINLINE
#define OUTLINED static
#endif

/* A fused multiply-add rounds differently, and the checksum must not depend on the target. */
#ifdef __clang__
#pragma STDC FP_CONTRACT OFF
#elif defined __GNUC__ && defined __FP_FAST_FMA
#pragma GCC optimize("fp-contract=off")
#endif

/* C leaves the order of operands open, so draw at most once per expression. */
typedef struct {
    uint64_t state;
} Rng;

static inline uint32_t rng_next(Rng *rng) {
    rng->state = rng->state * 0xb7e3a1594c2d68f5u + 0x3d9f41c7u;
    return (uint32_t)(rng->state >> 32);
}

/* A number from 0 to bound - 1. */
static inline uint32_t rng_below(Rng *rng, uint32_t bound) {
    return (uint32_t)((uint64_t)rng_next(rng) * bound >> 32);
}

#define PICK(rng, array) ((array)[rng_below(rng, COUNT(array))])

/* Folds a value into a checksum. Each step is invertible, so no difference is lost. */
static inline uint64_t mix(uint64_t sum, uint64_t value) {
    sum = (sum ^ value) * 0xa54c9e3b71d2f687u;
    return sum ^ (sum >> 31);
}

OUTLINED uint64_t mix_bytes(uint64_t sum, const void *data, size_t size) {
    const uint8_t *bytes = data;
    for (; size >= 8; size -= 8, bytes += 8) {
        uint64_t word;
        memcpy(&word, bytes, 8);
        sum = mix(sum, word);
    }
    for (; size > 0; size--)
        sum = mix(sum, *bytes++);
    return sum;
}

/* Prints the one line of output and returns the exit status. */
static inline int report(const char *name, uint64_t sum) {
    printf("%s %016llx\n", name, (unsigned long long)sum);
    return 0;
}

/* Generated input. Bytes beyond the capacity are dropped. */
typedef struct {
    size_t size;
    uint8_t bytes[1 << 16];
} Buffer;

static inline void put_byte(Buffer *buffer, uint32_t byte) {
    if (buffer->size < sizeof buffer->bytes)
        buffer->bytes[buffer->size++] = (uint8_t)byte;
}

OUTLINED void put_text(Buffer *buffer, const char *text) {
    while (*text)
        put_byte(buffer, (uint8_t)*text++);
}

/* Appends a number in a base of up to 16. */
OUTLINED void put_number(Buffer *buffer, uint32_t value, uint32_t base) {
    if (value >= base)
        put_number(buffer, value / base, base);
    put_byte(buffer, (uint8_t)"0123456789abcdef"[value % base]);
}

/* Overwrites some bytes at random, to reach a parser's error states. */
OUTLINED void damage(Buffer *buffer, Rng *rng, uint32_t count) {
    for (; count > 0 && buffer->size > 0; count--) {
        size_t at = rng_below(rng, (uint32_t)buffer->size);
        buffer->bytes[at] = (uint8_t)rng_next(rng);
    }
}

static inline int is_digit(uint32_t c) { return c - '0' < 10; }
static inline int is_letter(uint32_t c) { return (c | 32) - 'a' < 26; }
static inline int is_hex(uint32_t c) { return is_digit(c) || (c | 32) - 'a' < 6; }
static inline uint32_t hex_value(uint32_t c) { return (c & 15) + (c >> 6) * 9; }

#endif
