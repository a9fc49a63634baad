/* Parses random series of requests, damaged here and there. */
#include "http.h"

static Buffer wire;

static const char *const methods[] = {"GET ", "GET ", "POST ", "PUT ", "DELETE ", "get "};
static const char *const targets[] = {
    "/", "/index.html", "/a%20b/c%2Fd", "/find?q=two+words&page=2#top", "/bad%zz/", "relative",
    "/a/rather/long/path/to/a/file/that/lies/deep/in/the/tree.txt",
};
static const char *const headers[] = {
    "Host: example.test\r\n", "Accept: */*\r\n", "Connection: close\n", "No colon\r\n",
    "Cookie: first=0123456789abcdef; second=2\r\n", "Range: bytes=0-99\r\n",
    "Referer: /\r\n",
};

/* Appends a length, some text, and as many letters as the length says. */
static void put_sized(Rng *rng, uint32_t base, const char *between) {
    uint32_t length = 1 + rng_below(rng, 60);
    put_number(&wire, length, base);
    put_text(&wire, between);
    while (length-- > 0)
        put_byte(&wire, 'a' + rng_below(rng, 26));
}

static void put_request(Rng *rng) {
    put_text(&wire, PICK(rng, methods));
    put_text(&wire, PICK(rng, targets));
    put_text(&wire, " HTTP/1.1\r\n");
    for (uint32_t left = rng_below(rng, 4); left > 0; left--)
        put_text(&wire, PICK(rng, headers));
    uint32_t body = rng_below(rng, 4);
    if (body == 0) {
        put_text(&wire, "Content-Length: ");
        put_sized(rng, 10, "\r\n\r\n");
    } else if (body == 1) {
        put_text(&wire, "Transfer-Encoding: chunked\r\n\r\n");
        for (uint32_t left = rng_below(rng, 4); left > 0; left--) {
            put_sized(rng, 16, left == 2 ? ";note=1\r\n" : "\r\n");
            put_text(&wire, "\r\n");
        }
        put_text(&wire, "0\r\n\r\n");
    } else {
        put_text(&wire, "\r\n");
    }
}

int main(void) {
    Rng rng = {6};
    uint64_t sum = 0;
    for (int round = 0; round < 2500; round++) {
        Log log = {0};
        for (int quota = 0; quota < QUOTAS; quota++) /* Now and then one is tight. */
            log.left[quota] = rng_below(&rng, 30) == 0 ? round % 20 : 10000;
        wire.size = 0;
        while (wire.size < 3000)
            put_request(&rng);
        damage(&wire, &rng, 5);
        sum = mix(sum, http_parse(wire.bytes, wire.size - rng_below(&rng, 20), &log));
        sum = mix_bytes(sum, &log, sizeof log);
    }
    return report("http", sum);
}
