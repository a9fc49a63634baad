// Stands in for a compiler whose work can be set finely: `cc INPUT OUTPUT PASSES [random]`.
//
// Each pass looks up some of the input's words in a hash table. With `random`, the table has a new seed in every
// execution, as Rust's and Go's have, so no two executions take the same number of instructions.
#include <ctype.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>

enum { BUCKETS = 4096, MOST_WORDS = 1 << 16, MOST_BYTES = 1 << 20, WORDS_PER_PASS = 100 };

struct Word {
  const char *text;
  size_t length;
  struct Word *next;
};

static char source[MOST_BYTES + 1];
static struct Word words[MOST_WORDS];
static struct Word *buckets[BUCKETS];
static uint64_t seed = 1;

static struct Word **bucket_of(const struct Word *word) {
  uint64_t hash = seed;
  for (size_t at = 0; at < word->length; at++) {
    hash = (hash ^ (unsigned char)word->text[at]) * 0x9e3779b97f4a7c15u;
    hash ^= hash >> 29;
  }
  return &buckets[hash % BUCKETS];
}

// The first word with the same text, which is added to the table if there is none.
static struct Word *intern(struct Word *word) {
  struct Word **bucket = bucket_of(word);
  for (struct Word *other = *bucket; other; other = other->next)
    if (other->length == word->length && memcmp(other->text, word->text, word->length) == 0)
      return other;
  word->next = *bucket;
  return *bucket = word;
}

static size_t split_into_words(void) {
  size_t count = 0;
  for (const char *at = source; *at && count < MOST_WORDS;) {
    const char *start = at;
    while (isalnum((unsigned char)*at))
      at++;
    if (at > start)
      words[count++] = (struct Word){start, (size_t)(at - start), NULL};
    else
      at++;
  }
  return count;
}

int main(int argc, char **argv) {
  FILE *input = argc >= 4 ? fopen(argv[1], "r") : NULL;
  FILE *output = input ? fopen(argv[2], "w") : NULL;
  if (!output || fread(source, 1, MOST_BYTES, input) == 0)
    return 1;
  if (argc > 4 && getrandom(&seed, sizeof seed, 0) != sizeof seed)
    return 1;
  size_t count = split_into_words();
  size_t lookups = strtoul(argv[3], NULL, 10) * WORDS_PER_PASS;
  size_t sum = 0;
  for (size_t lookup = 0; count > 0 && lookup < lookups; lookup++)
    sum += (size_t)(intern(&words[lookup % count]) - words);
  return fprintf(output, "%016zx\n", sum) < 0;
}
