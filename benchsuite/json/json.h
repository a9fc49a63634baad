/* A JSON tokenizer that checks the structure as it goes. */
#ifndef JSON_H
#define JSON_H

#include "../common.h"

/* Returns a checksum of the tokens of a document, and of its first mistake. */
uint64_t json_tokenize(const uint8_t *text, size_t size);

/* Reads a string from just after its opening quote and folds its characters into *sum.
 * Returns the bytes read, the closing quote included, or 0 if it is malformed. */
size_t json_string(const uint8_t *text, size_t size, uint64_t *sum);

/* Returns the length of the number at text, or 0 if it is malformed. */
size_t json_number(const uint8_t *text, size_t size);

#endif
