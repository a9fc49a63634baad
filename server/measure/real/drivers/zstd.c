/* Compresses text at four levels, and decompresses it again. */
#include "driver.h"
#include "zstd.h"

int main(void) {
    enum { SIZE = 1 << 20 };
    static const int levels[] = {1, 3, 7, 13};
    unsigned char *text = make_text(SIZE), *packed = allocate(2 * SIZE), *unpacked = allocate(SIZE);
    for (int index = 0; index < 4; index++) {
        size_t packed_size = ZSTD_compress(packed, 2 * SIZE, text, SIZE, levels[index]);
        CHECK(!ZSTD_isError(packed_size));
        for (int repeat = 0; repeat < 8; repeat++)
            CHECK(ZSTD_decompress(unpacked, SIZE, packed, packed_size) == SIZE);
        CHECK(memcmp(text, unpacked, SIZE) == 0);
        print_checksum("compressed", packed, packed_size);
    }
    return 0;
}
