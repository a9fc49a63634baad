/* Compresses a file, restores it a few bytes at a time, and decodes damaged copies. */
#include "driver.h"

struct stream {
  unsigned char *in;
  unsigned in_left, in_total[2];
  unsigned char *out;
  unsigned out_left, out_total[2];
  void *state, *hooks[3];
};

int BZ2_bzBuffToBuffCompress(void *, unsigned *, void *, unsigned, int, int, int);
int BZ2_bzBuffToBuffDecompress(void *, unsigned *, void *, unsigned, int, int);
int BZ2_bzDecompressInit(struct stream *, int, int);
int BZ2_bzDecompress(struct stream *);
void bz_internal_error(int code) { exit(code); }

static unsigned char plain[CAPACITY], packed[CAPACITY], restored[CAPACITY];

int main(int argc, char **argv) {
  unsigned size = (unsigned)load(argv[argc - 1], plain), packed_size = CAPACITY;
  require(BZ2_bzBuffToBuffCompress(packed, &packed_size, plain, size, 1, 0, 0) == 0, "compress");
  print_digest(packed, packed_size);
  for (int small = 0; small < 2; small++) {
    struct stream stream = {.in = packed, .out = restored};
    int status = BZ2_bzDecompressInit(&stream, 0, small);
    for (unsigned step = 0; status == 0; step++) {
      stream.in_left = 1 + step % 3;
      stream.out_left = 1 + step % 500;
      status = BZ2_bzDecompress(&stream);
    }
    require(status == 4 && stream.out_total[0] == size && !memcmp(plain, restored, size), "restore");
  }
  puts("restored");
  for (unsigned at = 0; at < packed_size; at = at * 2 + 1) {
    unsigned room = CAPACITY;
    packed[at] ^= 16;
    printf("damage at %u: %d\n", at, BZ2_bzBuffToBuffDecompress(restored, &room, packed, packed_size, 0, 0));
    packed[at] ^= 16;
  }
}
