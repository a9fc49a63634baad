/* Compresses random data and decodes it in small pieces, sometimes after damage.
 * A sound stream that does not give the data back makes the exit status 1. */
#include "lz.h"

static Buffer plain, packed, unpacked;
static Decoder decoder;

static const char *const words[] = {
    "window ", "distance ", "literal ", "the ", "of a ", "stream\n", "length, ", "repeats ",
};

static void generate(Rng *rng) {
    plain.size = 0;
    while (plain.size < 6000) {
        uint32_t roll = rng_below(rng, 200);
        if (roll >= 3) {
            put_text(&plain, PICK(rng, words));
            continue;
        }
        for (uint32_t left = rng_below(rng, 400); left > 0; left--)
            put_byte(&plain, roll == 0 ? rng_next(rng) : roll);
    }
}

int main(void) {
    Rng rng = {5};
    uint64_t sum = 0;
    for (int round = 0; round < 600; round++) {
        generate(&rng);
        packed.size = unpacked.size = 0;
        lz_compress(plain.bytes, (uint32_t)plain.size, &packed);
        sum = mix_bytes(sum, packed.bytes, packed.size);
        int sound = round % 4 != 0;
        if (round % 40 == 0)
            packed.bytes[0] ^= 1;
        else if (round % 40 == 4)
            put_text(&packed, "extra");
        else if (!sound)
            damage(&packed, &rng, 2);

        decoder = (Decoder){.state = S_MAGIC};
        const uint8_t *in = packed.bytes, *end = in + packed.size;
        while (in < end && unpacked.size + 64 < sizeof unpacked.bytes) {
            const uint8_t *stop = end - in > 40 ? in + 1 + rng_below(&rng, 40) : end;
            size_t room = 1 + rng_below(&rng, 64);
            unpacked.size += lz_decode(&decoder, &in, stop, unpacked.bytes + unpacked.size, room);
            sum = mix(sum, (uint64_t)decoder.length << 8 | decoder.state);
        }
        sum = mix_bytes(sum, unpacked.bytes, unpacked.size);
        if (sound && (decoder.state != S_DONE || unpacked.size != plain.size ||
                      memcmp(plain.bytes, unpacked.bytes, plain.size) != 0))
            return 1;
    }
    return report("lz", sum);
}
