/* Scanners for CSV tables in UTF-8. */
#ifndef CSV_H
#define CSV_H

#include "../common.h"

/* Statistics of a text, for guessing its dialect and for finding duplicates. */
typedef struct {
    uint32_t histogram[256], pairs[256], columns[16];
    uint32_t low, high, rolling, sketch[4];
} Profile;

/* Returns a checksum of the fields, rows and mistakes of a table. */
uint64_t csv_scan(const uint8_t *text, size_t size);

/* Returns a checksum of the code points of a text and of its malformed sequences. */
uint64_t utf8_scan(const uint8_t *text, size_t size);

/* Adds a text to a profile. */
void csv_profile(const uint8_t *text, size_t size, Profile *profile);

#endif
