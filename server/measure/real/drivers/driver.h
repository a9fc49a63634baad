/* What the drivers share: generated input, a checksum, and a check that ends the program. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(condition) \
    do { \
        if (!(condition)) { \
            printf("line %d failed\n", __LINE__); \
            exit(1); \
        } \
    } while (0)

static uint64_t random_state = 1;

/* A number from 0 to bound - 1. */
static uint32_t random_below(uint32_t bound) {
    random_state = random_state * 0xb7e3a1594c2d68f5u + 0x3d9f41c7u;
    return (uint32_t)((random_state >> 32) * bound >> 32);
}

static unsigned char *allocate(size_t size) {
    unsigned char *bytes = malloc(size);
    CHECK(bytes);
    return bytes;
}

/* Lines of words and numbers. As in real text, a few words are frequent and most are rare. */
static unsigned char *make_text(size_t size) {
    static char words[2000][12];
    unsigned char *text = allocate(size + 32);
    size_t at = 0;
    for (int word = 0; word < 2000; word++)
        for (int length = 2 + random_below(8); length > 0; length--)
            words[word][length - 1] = "etaoinshrdlucmfwypvbgkqjxz"[random_below(1 + random_below(26))];
    while (at < size) {
        if (random_below(12) == 0) {
            at += sprintf((char *)text + at, "%u", random_below(100000));
        } else {
            const char *word = words[random_below(1 + random_below(1 + random_below(2000)))];
            memcpy(text + at, word, sizeof words[0]);
            at += strlen(word);
        }
        text[at++] = random_below(10) ? ' ' : '\n';
    }
    return text;
}

static void print_checksum(const char *name, const unsigned char *bytes, size_t size) {
    uint32_t sum = 0;
    for (size_t at = 0; at < size; at++)
        sum = sum * 31 + bytes[at];
    printf("%s: %lu bytes, checksum %08x\n", name, (unsigned long)size, sum);
}
