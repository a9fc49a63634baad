//! How many switches are threaded, and how many fewer are executed for it.

use std::path::Path;

use rayon::prelude::*;

use crate::support::{DFA, NO_EARLY_EXIT, OURS, corpus, execute, programs, threaded, tool};
use crate::{row, table};

const COLUMNS: [&str; 4] = ["opt-22", "ours", "opt-22, no early exit", "ours, no early exit"];
const SETTINGS: [(&str, &[&str]); 4] =
    [("opt-22", &[]), (OURS, &[]), ("opt-22", &[NO_EARLY_EXIT]), (OURS, &[NO_EARLY_EXIT])];

fn rows_with_totals(rows: Vec<(String, Vec<usize>)>) {
    let totals = (0..rows[0].1.len()).map(|column| rows.iter().map(|(_, counts)| counts[column]).sum()).collect();
    for (name, counts) in rows.into_iter().chain([("all".into(), totals)]) {
        row(&[name].into_iter().chain(counts.iter().map(usize::to_string)).collect::<Vec<_>>());
    }
}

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
