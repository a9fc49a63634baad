//! The optimizer must accept or reject any text without a panic. If it accepts the text, the IR must stay valid through
//! the passes, and the optimizer must be able to read its own output.

#![no_main]

/// The first set of each list has no pass, so it sends every function through the writer.
const IR_FLAGS: [&[&str]; 11] = [
    &[],
    &["-passes=dfa-jump-threading", "-dfa-early-exit-heuristic=false"],
    &["-passes=slp-vectorizer", "-mtriple=aarch64", "-slp-threshold=-10"],
    &["-passes=slp-vectorizer", "-mtriple=x86_64", "-mcpu=x86-64-v3", "-slp-threshold=-2"],
    &["-passes=structurizecfg"],
    &["-passes=structurizecfg", "-structurizecfg-order=heuristic"],
    &["-passes=lower-switch"],
    &["-passes=mergereturn"],
    &["-passes=fix-irreducible"],
    &["-passes=unify-loop-exits"],
    &["-passes=dfa-jump-threading,slp-vectorizer,structurizecfg,slp-vectorizer", "-mtriple=x86_64", "-verify-each"],
];
const MACHINE_IR_FLAGS: [&[&str]; 2] = [&["-run-pass=none"], &["-run-pass=si-fix-sgpr-copies"]];

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let flag_sets: &[&[&str]] = if input.starts_with(b"---") { &MACHINE_IR_FLAGS } else { &IR_FLAGS };
    match optrack_opt::optimize(input, flag_sets[input.len() % flag_sets.len()]) {
        Ok(output) => {
            if let Err(error) = optrack_opt::optimize(&output, flag_sets[0]) {
                panic!("the output does not read back: {error}");
            }
        }
        Err(error) => {
            assert!(!error.to_string().lines().next().is_some_and(|line| line.contains("made invalid IR")), "{error}")
        }
    }
});
