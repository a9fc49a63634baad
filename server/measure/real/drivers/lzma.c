/* Compresses text with both kinds of match finder, and decompresses it again. */
#include "driver.h"
#include "lzma.h"

int main(void) {
    enum { SIZE = 1 << 18 };
    unsigned char *text = make_text(SIZE), *packed = allocate(2 * SIZE), *unpacked = allocate(SIZE);
    for (uint32_t preset = 1; preset <= 4; preset += 3) {
        size_t packed_size = 0, read = 0, size = 0;
        uint64_t limit = UINT64_MAX;
        CHECK(lzma_easy_buffer_encode(preset, LZMA_CHECK_CRC64, NULL, text, SIZE, packed, &packed_size, 2 * SIZE) == LZMA_OK);
        CHECK(lzma_stream_buffer_decode(&limit, 0, NULL, packed, &read, packed_size, unpacked, &size, SIZE) == LZMA_OK);
        CHECK(size == SIZE && memcmp(text, unpacked, SIZE) == 0);
        print_checksum("compressed", packed, packed_size);
    }
    return 0;
}
