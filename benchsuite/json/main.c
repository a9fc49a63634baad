/* Tokenizes random documents; some are damaged, cut short or nested too deeply. */
#include "json.h"

static Buffer document;

static const char *const scalars[] = {
    "true", "false", "null", "0", "-0.25", "1984", "6.02e23", "1E-9", "12e+10", "\"\"",
    "\"some words\"", "\"tab\\tand \\\"quote\\\"\"", "\"caf\\u00e9\"", "\"\\ud83d\\ude00\"",
};
static const char *const keys[] = {"\"id\":", "\"name\": ", "\"items\" : ", "\"a\\/b\":"};

static void put_value(Rng *rng, uint32_t depth) {
    if (rng_below(rng, 8) < depth + (depth > 0)) {
        put_text(&document, PICK(rng, scalars));
        return;
    }
    uint32_t object = rng_below(rng, 2);
    put_text(&document, object ? "{" : "[");
    for (uint32_t left = rng_below(rng, 5); left > 0; left--) {
        if (object)
            put_text(&document, PICK(rng, keys));
        put_value(rng, depth + 1);
        put_text(&document, left > 1 ? ", " : "");
    }
    put_text(&document, object ? "}\n" : "]\n");
}

int main(void) {
    Rng rng = {2};
    uint64_t sum = 0;
    for (int round = 0; round < 30000; round++) {
        document.size = 0;
        put_value(&rng, 0);
        if (round % 4 == 0)
            damage(&document, &rng, 1);
        if (round % 16 == 1)
            document.size = rng_below(&rng, (uint32_t)document.size);
        if (round % 16 == 2)
            put_text(&document, "extra");
        sum = mix(sum, json_tokenize(document.bytes, document.size));
    }
    return report("json", sum);
}
