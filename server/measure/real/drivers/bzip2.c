/* Compresses text, and decompresses it again. */
#include "bzlib.h"
#include "driver.h"

/* Without its standard I/O, the library leaves this function to its user. */
void bz_internal_error(int code) { exit(code); }

int main(void) {
    enum { SIZE = 1 << 20 };
    unsigned char *text = make_text(SIZE), *packed = allocate(2 * SIZE), *unpacked = allocate(SIZE);
    unsigned packed_size = 2 * SIZE, size = SIZE;
    CHECK(BZ2_bzBuffToBuffCompress((char *)packed, &packed_size, (char *)text, SIZE, 9, 0, 0) == BZ_OK);
    CHECK(BZ2_bzBuffToBuffDecompress((char *)unpacked, &size, (char *)packed, packed_size, 0, 0) == BZ_OK);
    CHECK(size == SIZE && memcmp(text, unpacked, SIZE) == 0);
    print_checksum("compressed", packed, packed_size);
    return 0;
}
