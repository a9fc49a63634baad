/* Shared by the programs that put a library of the real suite to work. The suite holds no headers, so each driver
   declares what it calls. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { CAPACITY = 1 << 21 };

static void require(int holds, const char *what) {
  if (!holds) {
    fprintf(stderr, "failed: %s\n", what);
    exit(1);
  }
}

/* The file's bytes, followed by noise and by long runs, so that a compressor meets all three. */
static size_t load(const char *path, unsigned char *into) {
  FILE *file = fopen(path, "rb");
  require(file != NULL, "open the input");
  size_t size = fread(into, 1, CAPACITY / 4, file);
  fclose(file);
  uint32_t random = 1;
  for (int i = 0; i < 200000; i++) {
    if (i < 80000 || i % 700 == 0) random = random * 1664525u + 1013904223u;
    into[size++] = (unsigned char)(random >> 24);
  }
  return size;
}

static void print_digest(const unsigned char *bytes, size_t size) {
  uint32_t hash = 0;
  for (size_t i = 0; i < size; i++) hash = hash * 31 + bytes[i];
  printf("%zu bytes, hash %08x\n", size, hash);
}
