/* Scans random tables with quoting mistakes and malformed UTF-8 among their fields. */
#include "csv.h"

static Buffer table;

static const char *const fields[] = {
    "", "north", "unit price", "\"a, b\"", "\"say \"\"yes\"\"\"", "\"two\nlines\"", "\"\"",
    "na\xc3\xafve", "\xe2\x82\xac 40", "\xf0\x9f\x8c\x8d", "# note",
};
static const char *const mistakes[] = {
    "5\" disk", "\"shut\"early", "\xc0\x80", "\xed\xa0\x80", "\xf4\x90\x80\x80", "\xe2\x82",
    "\xf0", "\xbf", "\xff",
};
static const char *const endings[] = {"\n", "\n", "\r\n", "\r"};

static void put_row(Rng *rng) {
    for (uint32_t left = 1 + rng_below(rng, 9); left > 0; left--) {
        uint32_t roll = rng_below(rng, 30);
        if (roll == 0)
            put_text(&table, PICK(rng, mistakes));
        else if (roll < 10)
            put_number(&table, rng_below(rng, 100000), 10);
        else
            put_text(&table, PICK(rng, fields));
        put_text(&table, left > 1 ? "," : PICK(rng, endings));
    }
}

int main(void) {
    Rng rng = {3};
    uint64_t sum = 0;
    for (int round = 0; round < 200; round++) {
        Profile profile = {.sketch = {~0u, ~0u, ~0u, ~0u}};
        table.size = 0;
        while (table.size < 10000)
            put_row(&rng);
        damage(&table, &rng, 8);
        table.size -= rng_below(&rng, 8);
        csv_profile(table.bytes, table.size, &profile);
        sum = mix_bytes(sum, &profile, sizeof profile);
        sum = mix(sum, csv_scan(table.bytes, table.size));
        sum = mix(sum, utf8_scan(table.bytes, table.size));
    }
    return report("csv", sum);
}
