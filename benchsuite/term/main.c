/* Draws random output on a screen and searches its rows after each burst. */
#include "term.h"

static Buffer output;
static Screen screen;

static const char *const words[] = {"build ", "main.c ", "ok\n", "error 42 ", "a*b ", "\t", "\n"};
static const char *const sequences[] = {
    "\033[0m", "\033[1;31m", "\033[38;5;208m", "\033[1;2;3;4;5m", "\033[K", "\033[2A",
    "\033[12;7H", "\033[?25l", "\033[5n", "\033]0;title\007", "\033]2;a\033b\033\\", "\033(B",
    "\033c", "\033\033=",
};
static const char *const patterns[] = {
    "*main.?*", "build*", "*[0-9][0-9] *", "*a\\*b*", "[!a-m]*ok*", "*e*r*r",
    "*[xyz", "*[z-a]*", "ok*\\",
};

int main(void) {
    Rng rng = {7};
    uint64_t sum = 0;
    for (int round = 0; round < 5000; round++) {
        output.size = 0;
        while (output.size < 800) {
            int escape = rng_below(&rng, 4) == 0;
            put_text(&output, escape ? PICK(&rng, sequences) : PICK(&rng, words));
        }
        damage(&output, &rng, 3);
        term_write(&screen, output.bytes, output.size - rng_below(&rng, 4));
        sum = mix_bytes(sum, &screen, sizeof screen);
        for (int row = 0; row < ROWS; row++)
            sum = mix(sum, (uint64_t)glob_match(PICK(&rng, patterns), screen.glyphs[row], COLUMNS));
    }
    return report("term", sum);
}
