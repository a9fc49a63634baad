//! The properties that hold for every random state machine. These tests need no LLVM.

use crate::machines::program;
use crate::support::{DFA, NO_EARLY_EXIT, UNLIMITED};

pub fn optimize(input: &str, args: &[&str]) -> String {
    match optrack_opt::optimize(input.as_bytes(), args) {
        Ok(output) => String::from_utf8(output).unwrap(),
        Err(error) => panic!("with {args:?}: {error}"),
    }
}

/// Defaults, no limits, and limits that cut most searches and plans short.
pub const FLAG_SETS: [&[&str]; 5] = [
    &[DFA],
    &UNLIMITED,
    &[DFA, NO_EARLY_EXIT, "-dfa-max-path-length=3", "-dfa-max-num-paths=3"],
    &[DFA, NO_EARLY_EXIT, "-dfa-max-num-visited-paths=12", "-dfa-cost-threshold=12"],
    &["-passes=dfa-jump-threading,dfa-jump-threading", NO_EARLY_EXIT, "-verify-each"],
];

/// Counts the functions that a pass has changed. The others are copied.
pub fn changed_functions(before: &str, after: &str) -> usize {
    before.split("\ndefine ").zip(after.split("\ndefine ")).filter(|(before, after)| before != after).count()
}

#[test]
fn output_is_valid_and_reads_back_as_itself() {
    let input = optimize(&program(0..200, true), &[]);
    for flags in FLAG_SETS {
        let output = optimize(&input, flags);
        assert!(changed_functions(&input, &output) > 30, "too few machines are threaded with {flags:?}");
        let code = |text: &str| {
            text.lines().map(|line| line.split(';').next().unwrap().trim_end().to_owned()).collect::<Vec<_>>()
        };
        assert!(code(&optimize(&output, &[])) == code(&output), "{flags:?}");
    }
}

#[test]
fn debug_information_changes_no_decision() {
    let [with, without] = [true, false].map(|debug| optimize(&program(200..400, debug), &[]));
    for flags in FLAG_SETS {
        let output = optimize(&with, flags);
        let code = output.lines().filter(|line| !line.contains("#dbg_") && !line.starts_with('!') && !line.is_empty());
        let stripped = code.map(|line| match line.split_once(" !dbg ") {
            Some((code, rest)) => {
                format!("{}{}", code.trim_end_matches(','), if rest.ends_with('{') { " {" } else { "" })
            }
            None => line.to_owned(),
        });
        let plain = optimize(&without, flags);
        for (with, without) in stripped.zip(plain.lines().filter(|line| !line.is_empty())) {
            assert_eq!(with, without, "{flags:?}");
        }
    }
}

#[test]
fn a_switch_that_would_need_quadratically_many_phis_is_left_alone() {
    let module = |size: usize| {
        let values: String = (0..size).map(|n| format!("%v{n} = getelementptr i8, ptr %p, i64 {n}\n")).collect();
        let joins: String =
            (0..size).map(|n| format!("d{n}: br i1 %c, label %d{}, label %d{}\n", n + 1, size.min(n + 2))).collect();
        let uses: String = (0..size).map(|n| format!("store i8 0, ptr %v{n}\n")).collect();
        format!(
            "define void @f(ptr %p, i1 %c) {{\nentry: br label %loop\nloop: %state = phi i32 [0, %entry], [1, %zero]\n{values}\
 switch i32 %state, label %d0 [i32 0, label %zero]\nzero: br i1 %c, label %loop, label %d1\n{joins}d{size}: {uses}ret void }}"
        )
    };
    assert!(!optimize(&module(20), &[DFA]).contains("switch"));
    assert!(optimize(&module(1000), &[DFA]) == module(1000));
}

#[test]
fn threads_change_nothing() {
    let input = program(400..700, true);
    assert!(input.len() > 1 << 20, "the input must make many batches");
    let [one, many] = ["-j1", "-j5"].map(|threads| optimize(&input, &[DFA, NO_EARLY_EXIT, threads]));
    assert!(one == many);
    let broken = input.replace("call void @trace(i32 9,", "call void @missing(i32 9,");
    let [one, many] =
        ["-j1", "-j5"].map(|threads| optrack_opt::optimize(broken.as_bytes(), &[threads]).unwrap_err().to_string());
    assert_eq!(one, many);
}

#[test]
fn damaged_text_is_refused_or_stays_valid() {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut accepted = 0;
    for seed in 0..600 {
        let original = program(seed..seed + 1, seed % 2 == 0);
        let mut words: Vec<&str> = original.split(' ').collect();
        let at = rng.usize(words.len() / 2..words.len());
        let other = rng.usize(..words.len());
        let same_kind = words[other..].iter().find(|word| word.bytes().next() == words[at].bytes().next());
        words[at] = if rng.bool() { same_kind.unwrap_or(&"") } else { words[other] };
        match optrack_opt::optimize(words.join(" ").as_bytes(), &UNLIMITED) {
            Ok(output) => {
                accepted += usize::from(
                    optrack_opt::optimize(&output, &[]).inspect_err(|error| panic!("seed {seed}: {error}")).is_ok(),
                )
            }
            Err(error) => assert!(!error.to_string().contains("a bug"), "seed {seed}: {error}"),
        }
    }
    assert!((50..550).contains(&accepted), "{accepted} accepted");
}
