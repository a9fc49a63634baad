//! Libraries of the real suite, linked from our output, do real work with the same results as without it.

use std::path::PathBuf;

use rayon::prelude::*;

use crate::fidelity::folder_from;
use crate::properties::optimize;
use crate::support::{BOTH, NO_EARLY_EXIT, OURS, in_package, ir_files, threaded, tool};

/// The first set has generous limits, so that it also exercises switches and trees that are too expensive by default.
/// The second runs every pass with its defaults.
const FLAG_SETS: [&[&str]; 2] = [
    &[BOTH, NO_EARLY_EXIT, "-dfa-cost-threshold=1000", "-dfa-max-cloned-rate=100", "-slp-threshold=-20"],
    &["-passes=dfa-jump-threading,slp-vectorizer,structurizecfg"],
];

/// Links the driver with the program's files, each passed through `change`, and returns what it prints.
fn link_and_run(program: &str, change: impl Fn(String) -> String) -> String {
    let folder = tempfile::tempdir().unwrap();
    let executable = folder.path().join("driver");
    let mut arguments: Vec<PathBuf> = vec![in_package(&format!("tests/drivers/{program}.c"))];
    for (index, file) in ir_files(&folder_from("OPTRACK_REAL_SUITE").join(program)).into_iter().enumerate() {
        arguments.push(folder.path().join(format!("{index}.ll")));
        std::fs::write(&arguments[index + 1], change(std::fs::read_to_string(file).unwrap())).unwrap();
    }
    arguments.extend(["-O0", "-w", "-lm", "-o"].map(PathBuf::from).into_iter().chain([executable.clone()]));
    tool("clang-22", &arguments, "");
    tool(executable, &[in_package("../Cargo.lock")], "")
}

fn check(program: &str, expected_line: &str) {
    let original = link_and_run(program, |module| module);
    assert!(original.lines().any(|line| line == expected_line), "{original}");
    for flags in FLAG_SETS {
        assert_eq!(link_and_run(program, |module| optimize(&module, flags)), original, "with {flags:?}");
    }
}

#[test]
#[ignore = "needs LLVM 22 and the real suite"]
fn bzip2_compresses_and_restores_a_file() {
    check("bzip2", "restored");
}

#[test]
#[ignore = "needs LLVM 22 and the real suite"]
fn xz_compresses_and_restores_a_file() {
    check("lzma", "restored");
}

#[test]
#[ignore = "needs LLVM 22 and the real suite"]
fn lua_runs_a_script() {
    check("lua", "primes\t1229");
}

#[test]
#[ignore = "needs LLVM 22 and the real suite"]
fn sqlite_runs_queries() {
    check("sqlite", "2000|2001000");
}

#[test]
#[ignore = "needs LLVM 22 and the real suite"]
fn pcre2_matches_patterns() {
    check("pcre2", "a+b: 1 at 2");
}

#[test]
#[ignore = "needs LLVM 22 and the real suite"]
fn every_switch_that_llvm_threads_is_threaded_and_more() {
    let files = ir_files(&folder_from("OPTRACK_REAL_SUITE"));
    for (flags, least_total) in [(&[][..], 15), (&[NO_EARLY_EXIT], 40)] {
        let counts = files.par_iter().map(|file| {
            if !threaded("opt-22", flags, file).is_empty() {
                // This gives each instruction a line of its own, by which the two sets of remarks can be matched.
                let located = tempfile::NamedTempFile::new().unwrap();
                tool(
                    "opt-22",
                    &["-S".as_ref(), "-passes=debugify".as_ref(), file.as_path(), "-o".as_ref(), located.path()],
                    "",
                );
                let [ours, theirs] = [OURS, "opt-22"].map(|optimizer| threaded(optimizer, flags, located.path()));
                assert!(
                    theirs.iter().all(|line| line != "0" && ours.contains(line)),
                    "{} with {flags:?}",
                    file.display()
                );
            }
            threaded(OURS, flags, file).len()
        });
        let total: usize = counts.sum();
        assert!(total >= least_total, "{total} with {flags:?}");
    }
}
