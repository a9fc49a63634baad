/* Compiles patterns and matches them with the interpreter, the DFA matcher and the JIT compiler. */
#include "driver.h"

void *pcre2_compile_8(const char *, size_t, uint32_t, int *, size_t *, void *);
int pcre2_jit_compile_8(void *, uint32_t);
void *pcre2_match_data_create_8(uint32_t, void *);
size_t *pcre2_get_ovector_pointer_8(void *);
int pcre2_match_8(void *, const char *, size_t, size_t, uint32_t, void *, void *);
int pcre2_dfa_match_8(void *, const char *, size_t, size_t, uint32_t, void *, void *, int *, size_t);

static const char subject[] = "xxaab (one (two)) name=Value_9 caf\xc3\xa9 2024-06-20 abcabc\nlast line";

static const char *const patterns[] = {
    "a+b", "\\((?:[^()]++|(?R))*\\)", "(?<key>\\w+)=(?i:value)_\\d{1,3}", "(*UTF)\\p{Ll}+\\x{e9}\\b", "(abc)\\1$",
    "(?m)^last\\h(?=l)\\X+?e", "(?<=\\s)\\d{4}(-\\d\\d){2}", "(?x) [[:upper:]] [a-z]* (?# note ) _", "(a)?(?(1)ab|c)",
    "(?>x*)a(*SKIP)q|b\\K\\s", "(?|(o)ne|(t)wo)\\W*?", "[^\\s\\d]{5,}+(?<!e)", "\\Qa.b\\E|\\R.{2}", "(unclosed", "[z-a]",
};

int main(void) {
  void *data = pcre2_match_data_create_8(16, NULL);
  size_t *found = pcre2_get_ovector_pointer_8(data), length = sizeof subject - 1, offset;
  for (size_t i = 0; i < sizeof patterns / sizeof *patterns; i++) {
    int error, workspace[1000];
    void *code = pcre2_compile_8(patterns[i], strlen(patterns[i]), 0, &error, &offset, NULL);
    if (!code) printf("%s: error %d at %zu\n", patterns[i], error, offset);
    for (int way = 0; code && way < 3; way++) {
      if (way == 2) pcre2_jit_compile_8(code, 1);
      int count = way == 1 ? pcre2_dfa_match_8(code, subject, length, 0, 0, data, NULL, workspace, 1000)
                           : pcre2_match_8(code, subject, length, 0, 0, data, NULL);
      printf("%s: %d at %zu\n", patterns[i], count, count > 0 ? found[0] : 0);
    }
  }
}
