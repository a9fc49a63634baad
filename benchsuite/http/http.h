/* A parser for requests in an HTTP-like protocol. */
#ifndef HTTP_H
#define HTTP_H

#include "../common.h"

enum { MAX_ERRORS = 1500, MAX_REQUESTS = 24, MAX_BODY = 500, MAX_TARGET = 56 };

/* Why a parser stopped. The first few are quotas, which each connection sets for itself. */
enum Stop {
    LINES, CONTROLS, FOREIGN, SLASHES, DOTS, ESCAPES, QUOTAS,
    ERRORS, REQUESTS, BODY_SIZE, TARGET_SIZE, NUL_BYTE, BAD_BYTE, FINISHED
};

/* What a connection has seen, and what it has left. */
typedef struct {
    uint64_t sum;
    uint32_t requests, errors;
    int32_t left[QUOTAS];
} Log;

/* Takes an amount from a quota, and says whether it is overdrawn. */
static inline int overdrawn(Log *log, enum Stop quota, int amount) {
    return (log->left[quota] -= amount) < 0;
}

/* Parses a series of requests. After a mistake it resumes at the next line. */
enum Stop http_parse(const uint8_t *text, size_t size, Log *log);

/* Folds a request target into the log, decoding its escapes. */
enum Stop http_target(const uint8_t *text, size_t size, Log *log);

/* Reads a chunked body and returns its length on the wire, or 0 if it is malformed. */
size_t http_chunks(const uint8_t *text, size_t size, Log *log);

#endif
