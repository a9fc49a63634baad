/* A small terminal emulator, and a glob matcher to search its screen. */
#ifndef TERM_H
#define TERM_H

#include "../common.h"

enum { ROWS = 16, COLUMNS = 32 };

typedef struct {
    uint8_t glyphs[ROWS][COLUMNS], styles[ROWS][COLUMNS];
    uint32_t row, column, style, title, ignored;
} Screen;

/* Draws text with escape sequences. */
void term_write(Screen *screen, const uint8_t *text, size_t size);

/* Matches all of a text against a pattern with *, ?, [a-z], [!a-z] and \ escapes.
 * Returns 1 for a match, 0 for none and -1 for a malformed pattern. */
int glob_match(const char *pattern, const uint8_t *text, size_t size);

#endif
