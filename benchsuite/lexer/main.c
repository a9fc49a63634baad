/* Lexes random source text, some of it damaged. */
#include "lexer.h"

static Buffer source;
static Token tokens[sizeof source.bytes];

static const char *const fragments[] = {
    "while ", "return ", "count", "_next2 ", "buffer_size", "(", ")", "{\n", "}\n", ";\n", ", ",
    " += ", " << ", " && ", " / ", " /= ", "-", "*", " == ", "\"plain text\"", "'\\n'",
    "\"a \\\"quoted\\\" word\"", "\"unclosed\n", "\"\\\xff\" ", "// to the end\n",
    "/* a * b **/", "/* two\nlines */", "\x80\x81 ",
};
static const char *const prefixes[] = {" ", " ", " 0", " 0x", " 0.", " 31.", " 2e", " 1.5e-"};

static void generate(Rng *rng) {
    source.size = 0;
    while (source.size < 30000) {
        if (rng_below(rng, 5) > 0) {
            put_text(&source, PICK(rng, fragments));
        } else {
            put_text(&source, PICK(rng, prefixes));
            put_number(&source, rng_below(rng, 5000), 10);
        }
    }
    damage(&source, rng, 60);
    source.size -= rng_below(rng, 16); /* Often ends within a token. */
}

int main(void) {
    Rng rng = {1};
    uint64_t sum = 0;
    for (int round = 0; round < 100; round++) {
        generate(&rng);
        size_t count = lex(source.bytes, source.size, tokens);
        sum = mix_bytes(sum, tokens, count * sizeof(Token));
        for (const Token *t = tokens; t < tokens + count; t++)
            if (t->kind == T_NUMBER)
                sum = mix(sum, number_value(source.bytes + t->start, t->end - t->start));
    }
    return report("lexer", sum);
}
