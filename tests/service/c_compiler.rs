//! A toy project whose compiler is a small C program, so that it has functions and a steady count of instructions.

use crate::toy_compiler::ToyProject;

/// `SCAN` and `CHECK` are filled in. The driver does its work in a child process, as gcc's does.
const SOURCE: &str = r#"#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>
#define OWN __attribute__((noinline))
volatile long sink;
SCAN void scan(const char *line) {
  for (int i = 0; i < 3000; i++) sink += line[0];
}
OWN void check(const char *line) {
  CHECK
}
OWN void compile(FILE *in, FILE *out) {
  char line[200];
  while (fgets(line, sizeof line, in)) {
    scan(line);
    check(line);
    fputs(line, out);
  }
}
int main(int argc, char **argv) {
  if (argc == 3) {
    int status;
    if (!fork()) execl(argv[0], argv[0], argv[1], argv[2], "child", (char *)0);
    return wait(&status) < 0 || status;
  }
  for (int i = 0; i < 300000; i++) sink++;
  compile(fopen(argv[1], "r"), fopen(argv[2], "w"));
}
"#;

/// A line with `RARE` costs about as much as a hundred other lines.
pub const SLOW_CHECK: &str = r#"if (strstr(line, "RARE")) for (int i = 0; i < 250000; i++) sink += i;"#;
pub const NO_CHECK: &str = "sink++;";

/// The suite has `app/big.txt`, of which one line in 400 is rare, and the much smaller `app/small.txt`.
pub fn project() -> ToyProject {
    let toy = ToyProject::new();
    toy.replace_in_settings("sh build.sh", "cc -O1 -g -o built cc.c");
    toy.replace_in_settings("*.c\"", "*.txt\"");
    toy.replace_in_settings(
        r#""sh", "{checkout}/built.sh", "{input}", "{output}", "{stats}""#,
        r#""{checkout}/built", "{input}", "{output}""#,
    );
    toy.replace_in_settings(
        "explain = false",
        "web_url = 'https://example.org/cc'\nwatch = { 'instructions:u' = '1%' }",
    );
    let lines = (0..400).map(|number| if number == 123 { "a RARE line\n".into() } else { format!("line {number}\n") });
    toy.write("suite/app/big.txt", &String::from_iter(lines));
    toy.write("suite/app/small.txt", "one line\n");
    std::fs::remove_dir_all(toy.path("suite/lib")).unwrap();
    toy
}

pub fn commit(toy: &ToyProject, is_scan_inlined: bool, check: &str) -> String {
    let scan = if is_scan_inlined { "static inline __attribute__((always_inline))" } else { "OWN" };
    toy.write("repo/cc.c", &SOURCE.replace("SCAN", scan).replace("CHECK", check));
    toy.commit(1, "")
}
