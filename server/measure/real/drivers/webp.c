/* Encodes a picture with and without loss, and decodes it again. */
#include "driver.h"
#include "src/webp/decode.h"
#include "src/webp/encode.h"

enum { SIDE = 384, STRIDE = 3 * SIDE };

/* Gradients with rings and a little noise, so that the encoder meets flat areas, edges and texture. */
static unsigned char *make_picture(void) {
    unsigned char *picture = allocate(SIDE * STRIDE), *pixel = picture;
    for (int y = 0; y < SIDE; y++) {
        for (int x = 0; x < SIDE; x++) {
            int ring = ((x - 150) * (x - 150) + (y - 200) * (y - 200)) >> 10 & 1;
            *pixel++ = (unsigned char)(x / 2 + random_below(6));
            *pixel++ = (unsigned char)(y / 3 + 90 * ring);
            *pixel++ = (unsigned char)((x + y) / 4 + random_below(y > 300 ? 40 : 2));
        }
    }
    return picture;
}

int main(void) {
    unsigned char *picture = make_picture();
    for (int index = 0; index < 4; index++) {
        int is_lossless = index == 0, width, height;
        uint8_t *packed, *decoded;
        size_t size = is_lossless ? WebPEncodeLosslessRGB(picture, SIDE, SIDE, STRIDE, &packed)
                                  : WebPEncodeRGB(picture, SIDE, SIDE, STRIDE, 30.0f * index, &packed);
        CHECK(size > 0);
        decoded = WebPDecodeRGB(packed, size, &width, &height);
        CHECK(decoded && width == SIDE && height == SIDE);
        /* The encoder decides with floats, so its bytes may differ between correct compilers. */
        long error = 0;
        for (int at = 0; at < SIDE * STRIDE; at++)
            error += abs(decoded[at] - picture[at]);
        CHECK(is_lossless ? error == 0 : error < 20L * SIDE * STRIDE);
        printf("picture %d is close enough\n", index);
        WebPFree(packed);
        WebPFree(decoded);
    }
    return 0;
}
