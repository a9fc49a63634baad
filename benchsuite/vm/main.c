/* Compiles and runs random programs, faulty ones among them. */
#include "vm.h"

static Buffer source;

static const char *const statements[] = {
    "a b + 7 + =a ", "a 31 * c - =b ", "b : * . ", "a b 3 + / =c ", "c a < . ", "(idle) ",
    "20 =i [ a i * 5 + =a i 1 - : =i ] ", "9 =j [ b j + : . =b j 1 - : =j ] ",
    "[ d 1 + =d ; d 3 < ] ", "[ e 1 + : =e . ; @ ",
};
static const char *const faults[] = {
    "1 0 / ", "+ ", ": ", ". ", "=k ", "[ ] ", "999 ", "=? ", "~ ", "[ 1 ^ ", "[ @ ",
};

int main(void) {
    Rng rng = {4};
    uint64_t sum = 0;
    uint8_t code[CODE_SIZE];
    for (int round = 0; round < 5000; round++) {
        source.size = 0;
        for (uint32_t left = 4 + rng_below(&rng, 20); left > 0; left--) {
            int faulty = rng_below(&rng, 12) == 0;
            put_text(&source, faulty ? PICK(&rng, faults) : PICK(&rng, statements));
        }
        sum = mix(sum, vm_compile(source.bytes, source.size, code));
        sum = mix_bytes(sum, code, sizeof code);
        if (round % 8 == 0) { /* Plants a byte that the compiler would not write. */
            uint32_t at = rng_below(&rng, 64);
            code[at] = (uint8_t)rng_below(&rng, 32);
        }
        sum = mix(sum, vm_run(code, 1500));
    }
    return report("vm", sum);
}
