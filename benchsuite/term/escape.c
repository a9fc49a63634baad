/* The escape parser. The state after ESC is looked up in a table, so it is unpredictable. */
#include "term.h"

enum State { GROUND, ESCAPE = 2, CONTROL, PARAMETER, PRIVATE, TITLE, TITLE_END, CHARSET, RESET };
enum { ESC = 27, BELL = 7, MAX_PARAMETERS = 4 };

static const enum State after_escape[128] = {
    ['['] = CONTROL, [']'] = TITLE, ['('] = CHARSET, [')'] = CHARSET, ['c'] = RESET,
    [ESC] = ESCAPE,
};

static NOINLINE void line_feed(Screen *screen) {
    screen->column = 0;
    if (++screen->row < ROWS)
        return;
    screen->row = ROWS - 1;
    /* What scrolls away still counts. */
    screen->title = (uint32_t)mix_bytes(screen->title, screen->glyphs[0], COLUMNS);
    screen->title = (uint32_t)mix_bytes(screen->title, screen->styles[0], COLUMNS);
    memmove(screen->glyphs, screen->glyphs + 1, (ROWS - 1) * COLUMNS);
    memmove(screen->styles, screen->styles + 1, (ROWS - 1) * COLUMNS);
    memset(screen->glyphs[ROWS - 1], ' ', COLUMNS);
}

static NOINLINE void perform(Screen *screen, uint32_t command, const uint32_t *parameters) {
    if (command == 'H') {
        screen->row = parameters[0] % ROWS;
        screen->column = parameters[1] % COLUMNS;
    } else if (command == 'A') {
        screen->row -= parameters[0] < screen->row ? parameters[0] : screen->row;
    } else if (command == 'K') {
        memset(screen->glyphs[screen->row] + screen->column, ' ', COLUMNS - screen->column);
    } else if (command == 'm') {
        screen->style = parameters[0] + parameters[1] * 3 + parameters[2] * 5 + parameters[3];
    } else {
        screen->ignored += command;
    }
}

void term_write(Screen *screen, const uint8_t *text, size_t size) {
    enum State state = GROUND;
    uint32_t parameters[MAX_PARAMETERS] = {0}, count = 0;

    for (size_t at = 0; at < size;) {
        uint32_t c = text[at++];
        switch (state) {
        case GROUND:
            if (c == ESC) {
                state = ESCAPE;
            } else if (c >= ' ') {
                screen->glyphs[screen->row][screen->column] = (uint8_t)c;
                screen->styles[screen->row][screen->column] = (uint8_t)screen->style;
                if (++screen->column == COLUMNS)
                    line_feed(screen);
            } else if (c == '\n') {
                line_feed(screen);
            }
            break;
        case ESCAPE:
            state = after_escape[c & 127];
            break;
        case CONTROL:
            memset(parameters, 0, sizeof parameters);
            count = 0;
            at--;
            state = c == '?' ? PRIVATE : PARAMETER;
            break;
        case PARAMETER:
            if (is_digit(c)) {
                parameters[count] = parameters[count] * 10 + (c - '0');
            } else if (c == ';') {
                state = ++count < MAX_PARAMETERS ? PARAMETER : PRIVATE;
            } else {
                perform(screen, c, parameters);
                state = GROUND;
            }
            break;
        case PRIVATE: /* Skips a sequence that is not understood. */
            screen->ignored++;
            if (is_letter(c))
                state = GROUND;
            break;
        case TITLE:
            if (c == BELL) {
                state = GROUND;
            } else {
                screen->title = screen->title * 31 + c;
                state = c == ESC ? TITLE_END : TITLE;
            }
            break;
        case TITLE_END:
            state = c == '\\' ? GROUND : TITLE;
            break;
        case CHARSET:
            screen->style ^= c;
            state = GROUND;
            break;
        case RESET:
            screen->row = screen->column = screen->style = 0;
            at--;
            state = GROUND;
            break;
        }
    }
    screen->ignored += state;
}
