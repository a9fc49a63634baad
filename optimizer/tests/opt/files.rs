//! Each `tests/files/**/NAME.ll` is optimized with the flags on its `; flags:` line and compared with `NAME.out`, which
//! holds the output, then the remarks and counters. `UPDATE_EXPECT=1` rewrites those files.

use std::path::Path;
use std::process::Command;

use crate::support::{OURS, execute, in_package, ir_files, run};

/// Returns the input, the output, and what was printed on standard error.
fn optimize(file: &Path) -> (String, String, String) {
    let input = std::fs::read_to_string(file).unwrap();
    let flags = input.lines().filter_map(|line| line.strip_prefix("; flags:")).flat_map(str::split_whitespace);
    let finished =
        run(Command::new(OURS).args(["-pass-remarks=.", "-pass-remarks-missed=.", "-stats-json"]).args(flags), &input);
    assert_eq!(finished.code, Some(0), "{}: {}", file.display(), finished.stderr);
    (input, finished.stdout, finished.stderr)
}

#[test]
fn outputs_are_as_expected() {
    for file in ir_files(&in_package("tests/files")) {
        let (_, output, report) = optimize(&file);
        expect_test::expect_file![file.with_extension("out")].assert_eq(&format!("{output}\n{report}"));
    }
}

#[test]
#[ignore = "needs LLVM 22"]
fn outputs_are_valid_and_those_with_a_main_behave_as_before() {
    let mut executed = 0;
    for file in ir_files(&in_package("tests/files")) {
        let (input, output, _) = optimize(&file);
        crate::fidelity::verify(&output);
        if input.contains("@main(") {
            assert_eq!(execute(&output), execute(&input), "{}", file.display());
            executed += 1;
        }
    }
    assert!(executed >= 5);
}
