//! How many switches are threaded, and how many fewer are executed for it.

use std::path::Path;

use rayon::prelude::*;

use crate::markdown::{row, table};
use crate::support::{DFA, NO_EARLY_EXIT, OURS, corpus, execute, programs, threaded, tool};

const COLUMNS: [&str; 4] = ["opt-22", "ours", "opt-22, no early exit", "ours, no early exit"];
const SETTINGS: [(&str, &[&str]); 4] =
    [("opt-22", &[]), (OURS, &[]), ("opt-22", &[NO_EARLY_EXIT]), (OURS, &[NO_EARLY_EXIT])];

fn rows_with_totals(rows: Vec<(String, Vec<usize>)>) {
    let totals = (0..rows[0].1.len()).map(|column| rows.iter().map(|(_, counts)| counts[column]).sum()).collect();
    for (name, counts) in rows.into_iter().chain([("all".into(), totals)]) {
        row(&[name].into_iter().chain(counts.iter().map(usize::to_string)).collect::<Vec<_>>());
    }
}

/// Counts the switches that each optimizer threads. These are the rows from the run in `docs/performance.md`.
///
/// | program | opt-22 | ours | opt-22, no early exit | ours, no early exit |
/// |---|--:|--:|--:|--:|
/// | bzip2 | 2 | 2 | 2 | 2 |
/// | lua | 0 | 0 | 0 | 0 |
/// | lzma | 5 | 5 | 8 | 8 |
/// | pcre2 | 2 | 3 | 8 | 21 |
/// | sqlite | 5 | 7 | 13 | 28 |
/// | tree-sitter-c | 0 | 0 | 0 | 0 |
/// | webp | 0 | 0 | 0 | 0 |
/// | zlib | 0 | 0 | 0 | 0 |
/// | zstd | 0 | 1 | 1 | 3 |
pub fn threaded_switches(suite: &Path) {
    table("Switches threaded", &[&["program"][..], &COLUMNS].concat());
    let count = |files: &[_], (optimizer, flags)| {
        files.par_iter().map(|file: &std::path::PathBuf| threaded(optimizer, flags, file).len()).sum()
    };
    rows_with_totals(
        programs(suite)
            .into_iter()
            .map(|(name, files)| (name, SETTINGS.map(|setting| count(&files, setting)).into()))
            .collect(),
    );
}

const COUNTER: &str = r#"
@switches = global i64 0
@switches.format = constant [5 x i8] c"%ld\0A\00"
define void @switches.count() {
  %old = load i64, ptr @switches
  %new = add i64 %old, 1
  store i64 %new, ptr @switches
  ret void
}
define i32 @main() {
  call i32 @counted.main()
  %count = load i64, ptr @switches
  call i32 (ptr, ...) @printf(ptr @switches.format, i64 %count)
  ret i32 0
}
"#;

/// What the program prints, and how many `switch` instructions it executes.
fn run_counted(module: &str) -> (String, usize) {
    let counted =
        module.replace("@main(", "@counted.main(").replace("\n  switch ", "\n  call void @switches.count()\n  switch ");
    let printed = execute(&(counted + COUNTER));
    let (output, count) = printed.trim_end().rsplit_once('\n').unwrap();
    (output.into(), count.parse().unwrap())
}

/// Counts the switches that each bundled program executes. These are the rows from the run in `docs/performance.md`.
///
/// | program | before | opt-22 | ours | opt-22, no early exit | ours, no early exit |
/// |---|--:|--:|--:|--:|--:|
/// | csv | 8052459 | 3448377 | 3447977 | 3448377 | 3447977 |
/// | http | 8217187 | 724665 | 659095 | 724665 | 659095 |
/// | json | 6329782 | 4535726 | 4184937 | 3751346 | 3010808 |
/// | lexer | 5169216 | 1461153 | 1362529 | 1461153 | 1362529 |
/// | lz | 4085788 | 137458 | 136858 | 137458 | 136858 |
/// | matrix | 0 | 0 | 0 | 0 | 0 |
/// | pixel | 460800 | 460800 | 460800 | 460800 | 460800 |
/// | term | 11065240 | 6441533 | 6361533 | 2513777 | 2428777 |
/// | vm | 10086065 | 8675511 | 8670511 | 3486113 | 3476113 |
pub fn executed_switches() {
    table("Switches executed", &[&["program", "before"][..], &COLUMNS].concat());
    let rows = corpus().into_par_iter().map(|(name, module)| {
        let (expected, before) = run_counted(&module);
        let after = SETTINGS.map(|(optimizer, flags)| {
            let (output, count) = run_counted(&tool(optimizer, &[&["-S", DFA], flags].concat(), &module));
            assert_eq!(output, expected, "{optimizer} miscompiles {name}");
            count
        });
        (name, [&[before][..], &after].concat())
    });
    rows_with_totals(rows.collect());
}
