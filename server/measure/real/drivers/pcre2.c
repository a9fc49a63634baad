/* Counts the matches of some patterns in text, with the interpreter and not the just-in-time compiler. */
#include "driver.h"
#include "pcre2.h"

static const char *const patterns[] = {
    "\\b(\\w+) \\1\\b", "\\d{3,}\\s+[a-m]+", "(?i)(TEA|ate|eat)\\w*n\\b", "(?m)^[^\\n]*\\d$", "(?<=e)t+(?!a)",
};

int main(void) {
    enum { SIZE = 1 << 20 };
    unsigned char *text = make_text(SIZE);
    for (size_t index = 0; index < sizeof patterns / sizeof patterns[0]; index++) {
        int error, count = 0;
        PCRE2_SIZE at;
        pcre2_code *code = pcre2_compile((PCRE2_SPTR)patterns[index], PCRE2_ZERO_TERMINATED, 0, &error, &at, NULL);
        CHECK(code);
        pcre2_match_data *match = pcre2_match_data_create_from_pattern(code, NULL);
        for (at = 0; pcre2_match(code, text, SIZE, at, 0, match, NULL) > 0; count++)
            at = pcre2_get_ovector_pointer(match)[1];
        printf("pattern %d: %d matches\n", (int)index, count);
        pcre2_match_data_free(match);
        pcre2_code_free(code);
    }
    return 0;
}
