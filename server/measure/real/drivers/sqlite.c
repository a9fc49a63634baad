/* Fills a table in memory, indexes it, and queries it. */
#include "driver.h"
#include "sqlite3.h"

static const char script[] =
    "CREATE TABLE sales(id INTEGER PRIMARY KEY, shop INTEGER, item TEXT, cents INTEGER);"
    "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 40000)"
    "  INSERT INTO sales SELECT i, i * 7919 % 97, printf('item %d', i * i % 3001), i * 104729 % 9973 FROM n;"
    "CREATE INDEX by_item ON sales(item, cents);"
    "UPDATE sales SET cents = cents + shop WHERE item LIKE '%7%';"
    "DELETE FROM sales WHERE cents % 11 = 0;"
    "SELECT shop, count(*), sum(cents) FROM sales GROUP BY shop ORDER BY 3 DESC, 1 LIMIT 3;"
    "SELECT count(*) FROM sales a JOIN sales b ON a.item = b.item AND a.cents < b.cents;"
    "SELECT max(total) FROM (SELECT sum(cents) OVER (PARTITION BY shop ORDER BY id ROWS 9 PRECEDING) total FROM sales);";

static int print_row(void *unused, int count, char **values, char **names) {
    for (int column = 0; column < count; column++)
        printf("%s%c", values[column], column + 1 < count ? ' ' : '\n');
    return 0;
}

int main(void) {
    sqlite3 *database;
    CHECK(sqlite3_open(":memory:", &database) == SQLITE_OK);
    CHECK(sqlite3_exec(database, script, print_row, NULL, NULL) == SQLITE_OK);
    CHECK(sqlite3_close(database) == SQLITE_OK);
    return 0;
}
