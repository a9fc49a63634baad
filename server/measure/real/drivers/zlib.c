/* Deflates text at three levels, and inflates it again. */
#include "driver.h"
#include "zlib.h"

int main(void) {
    enum { SIZE = 1 << 20 };
    unsigned char *text = make_text(SIZE), *packed = allocate(2 * SIZE), *unpacked = allocate(SIZE);
    for (int level = 1; level <= 9; level += 4) {
        uLongf packed_size = 2 * SIZE, size = SIZE;
        CHECK(compress2(packed, &packed_size, text, SIZE, level) == Z_OK);
        CHECK(uncompress(unpacked, &size, packed, packed_size) == Z_OK);
        CHECK(size == SIZE && memcmp(text, unpacked, SIZE) == 0);
        print_checksum("deflated", packed, packed_size);
    }
    return 0;
}
