//! Programs print the same under `lli` before and after the passes.

use std::process::Command;
use std::time::Duration;

use rayon::prelude::*;

use crate::fidelity::verify;
use crate::flatten::flatten;
use crate::machines::program;
use crate::properties::{FLAG_SETS, changed_functions, optimize};
use crate::support::{DFA, NO_EARLY_EXIT, STRUCTURIZE, UNLIMITED, corpus, execute, run, run_within, tool};

/// Checks a program under each set of flags, and returns the largest number of functions that one set changed.
pub fn check(name: &str, module: &str, expected: &str, flag_sets: &[&[&str]]) -> usize {
    assert!(!expected.is_empty(), "{name} prints nothing");
    let changes = flag_sets.iter().map(|flags| {
        let output = optimize(module, flags);
        verify(&output);
        assert_eq!(execute(&output), expected, "{name} with {flags:?}");
        changed_functions(module, &output)
    });
    changes.max().unwrap()
}

#[test]
#[ignore = "needs LLVM 22"]
fn random_state_machines() {
    let batches = (0..20).into_par_iter().map(|batch| {
        let module = program(batch * 50..(batch + 1) * 50, batch % 2 == 0);
        check(&format!("batch {batch}"), &module, &execute(&module), &FLAG_SETS)
    });
    let threaded: usize = batches.sum();
    assert!(threaded > 600, "only {threaded} of 1,000 machines were threaded");
}

#[test]
#[ignore = "needs LLVM 22"]
fn corpus_programs() {
    let changes = corpus().into_par_iter().map(|(name, module)| {
        let expected = execute(&module);
        assert!(check(&name, &flatten(&module), &expected, &[&UNLIMITED]) > 0, "{name}");
        usize::from(check(&name, &module, &expected, &FLAG_SETS) > 0)
    });
    assert!(changes.sum::<usize>() >= 8);
}

#[test]
#[ignore = "needs LLVM 22 and csmith"]
fn csmith_programs() {
    let checked = (1..=30).into_par_iter().filter(|seed: &u32| {
        let folder = tempfile::tempdir().unwrap();
        let source =
            run(Command::new("csmith").args(["--no-argc", "--seed", &seed.to_string()]).current_dir(&folder), "")
                .stdout;
        let level = ["-O0", "-O1", "-O2"][*seed as usize % 3];
        let flags = [
            level,
            "-Xclang",
            "-disable-O0-optnone",
            "-w",
            "-I/usr/include/csmith",
            "-S",
            "-emit-llvm",
            "-xc",
            "-",
            "-o-",
        ];
        let module = tool("clang-22", &flags, &source);
        // Some of csmith's programs never end.
        let Some(original) = run_within(Command::new("lli-22").arg("-O0"), &module, Duration::from_secs(3)) else {
            return false;
        };
        let name = format!("csmith seed {seed}");
        check(&name, &module, &original.stdout, &[&[DFA, NO_EARLY_EXIT], &[STRUCTURIZE]]);
        check(&name, &flatten(&module), &original.stdout, &[&UNLIMITED]) > 0
    });
    let checked = checked.count();
    assert!(checked >= 20, "only {checked} programs ended and were threaded");
}
