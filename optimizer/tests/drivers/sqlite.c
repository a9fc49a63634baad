/* Runs queries through the parser, the planner, the virtual machine, JSON, dates and full-text search. */
#include "driver.h"

int sqlite3_open(const char *, void **);
int sqlite3_exec(void *, const char *, int (*)(void *, int, char **, char **), void *, char **);
int sqlite3_complete(const char *);

static const char *const statements[] = {
    "CREATE TABLE t(n INTEGER PRIMARY KEY, word TEXT COLLATE NOCASE, x REAL); CREATE INDEX by_word ON t(word)",
    "WITH RECURSIVE c(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM c WHERE n < 2000) "
    "INSERT INTO t SELECT n, printf('w%03d-%s', n * 37 % 101, char(97 + n % 26)), n / 7.0 FROM c",
    "SELECT count(*), sum(n) FROM t",
    "SELECT word, count(*), round(avg(x), 2) FROM t WHERE word LIKE 'W01%' GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT 9",
    "SELECT a.n, b.n FROM t a LEFT JOIN t b ON a.word = b.word AND b.n > a.n WHERE a.n IN (3, 5) OR a.word GLOB 'w00[1-2]-a'",
    "SELECT n, sum(x) OVER (ORDER BY n ROWS 2 PRECEDING), rank() OVER (PARTITION BY n % 2 ORDER BY word) FROM t WHERE n < 9",
    "SELECT n FROM t WHERE NOT (n > 6 OR x IS NULL) AND n BETWEEN 2 AND 9 EXCEPT SELECT 4 /* comment */ -- another",
    "CREATE TRIGGER log AFTER UPDATE ON t WHEN new.n = 5 BEGIN DELETE FROM t WHERE n > 1990; END; "
    "UPDATE t SET x = CASE n % 3 WHEN 0 THEN -x ELSE x * 2 END WHERE n < 9 RETURNING n, x",
    "SELECT printf('%-8s|%+.3e|%,d|%#x|%5.2s|%q|%%', 'a', 1234.5, 1234567, 255, 'xyz', 'it''s'), x'4142', 1e3, 0x10",
    "SELECT key, value, type FROM json_each('{\"a\":[1,2.5e1,null],b:''\\u00e9\\n'',/*c*/\"c\":{\"d\":true}}')",
    "SELECT json_set('[1,{\"k\":2}]', '$[1].k', json('[3]')), json_valid('{\"a\":01}'), '{\"a\":[4,5]}' ->> '$.a[#-1]'",
    "SELECT strftime('%Y-%m-%d %H:%M %j %w', '2024-02-28 23:30', '+2 days', 'start of month', '-90 minutes')",
    "CREATE VIRTUAL TABLE five USING fts5(body, tokenize = porter); CREATE VIRTUAL TABLE four USING fts4(body); "
    "INSERT INTO five SELECT 'running machines ' || word FROM t; INSERT INTO four SELECT body FROM five",
    "SELECT rowid, highlight(five, 0, '[', ']') FROM five WHERE five MATCH 'run AND (w00* OR w010) NOT b' LIMIT 5",
    "SELECT snippet(four), offsets(four) FROM four WHERE four MATCH 'machines NEAR/2 w007 OR \"w008 c\"' LIMIT 5",
    "ALTER TABLE t RENAME COLUMN x TO y; ANALYZE; VACUUM; PRAGMA integrity_check; SELECT sql FROM sqlite_schema LIMIT 3",
};

static int print_row(void *unused, int count, char **values, char **names) {
  for (int i = 0; i < count; i++) printf("%s%c", values[i] ? values[i] : "NULL", i + 1 < count ? '|' : '\n');
  return 0;
}

int main(void) {
  void *database;
  char *message = NULL;
  require(sqlite3_open(":memory:", &database) == 0, "open");
  for (size_t i = 0; i < sizeof statements / sizeof *statements; i++) {
    int status = sqlite3_exec(database, statements[i], print_row, NULL, &message);
    require(status == 0, message);
    printf("complete: %d\n", sqlite3_complete(statements[i]));
  }
  require(sqlite3_exec(database, "SELECT FROM 'x", NULL, NULL, &message) != 0, "refuse bad syntax");
  puts(message);
}
