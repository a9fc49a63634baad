/* Compresses a file to .xz and to .lzma and restores it, a few bytes at a time, and decodes damaged copies. */
#include "driver.h"

struct stream {
  const unsigned char *in;
  size_t in_left;
  uint64_t in_total;
  unsigned char *out;
  size_t out_left;
  uint64_t out_total;
  void *rest[16];
};

enum { OK, END, RUN = 0, FINISH = 3, CRC64 = 4 };

int lzma_easy_encoder(struct stream *, uint32_t, int);
int lzma_alone_encoder(struct stream *, void *);
unsigned char lzma_lzma_preset(void *, uint32_t);
int lzma_auto_decoder(struct stream *, uint64_t, uint32_t);
int lzma_code(struct stream *, int);
void lzma_end(struct stream *);

static unsigned char plain[CAPACITY], packed[CAPACITY], restored[CAPACITY];

/* Runs a coder to its end in pieces of at most `piece` bytes, and returns its last status. */
static int pump(struct stream *stream, const unsigned char *in, size_t size, unsigned char *out, size_t piece) {
  int status = OK;
  stream->in = in;
  stream->out = out;
  for (size_t step = 0; status == OK && stream->out_total + piece < CAPACITY; step++) {
    size_t left = size - stream->in_total, wanted = 1 + step % piece;
    stream->in_left = left < wanted ? left : wanted;
    stream->out_left = 1 + step * 7 % piece;
    status = lzma_code(stream, left == 0 ? FINISH : RUN);
  }
  lzma_end(stream);
  return status;
}

static int decode(size_t packed_size, size_t piece) {
  struct stream stream = {0};
  require(lzma_auto_decoder(&stream, 1 << 28, 0) == OK, "start decoding");
  return pump(&stream, packed, packed_size, restored, piece);
}

int main(int argc, char **argv) {
  size_t size = load(argv[argc - 1], plain);
  for (uint32_t preset = 0; preset <= 6; preset += 3) {
    struct stream stream = {0};
    uint64_t options[32] = {0};
    lzma_lzma_preset(options, preset);
    require((preset == 3 ? lzma_alone_encoder(&stream, options) : lzma_easy_encoder(&stream, preset, CRC64)) == OK, "start");
    require(pump(&stream, plain, size, packed, 9) == END, "compress");
    print_digest(packed, stream.out_total);
    for (size_t piece = 1; piece < 100000; piece *= 17) {
      memset(restored, 0, size);
      require(decode(stream.out_total, piece) == END && !memcmp(plain, restored, size), "restore");
    }
    for (size_t at = 0; at < stream.out_total; at = at * 2 + 1) {
      packed[at] ^= 16;
      printf("damage at %zu: %d\n", at, decode(stream.out_total, 4096));
      packed[at] ^= 16;
    }
  }
  puts("restored");
}
