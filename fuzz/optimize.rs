//! The optimizer must accept or reject any text without a panic. If it accepts the text, the IR must stay valid through
//! the passes, and the optimizer must be able to read its own output.

#![no_main]

const FLAG_SETS: [&[&str]; 3] = [
    &["-passes=dfa-jump-threading", "-dfa-early-exit-heuristic=false"],
    &["-passes=slp-vectorizer", "-mtriple=aarch64", "-slp-threshold=-10"],
    &["-passes=structurizecfg"],
];

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    match optrack_opt::optimize(input, FLAG_SETS[input.len() % FLAG_SETS.len()]) {
        Ok(output) => {
            if let Err(error) = optrack_opt::optimize(&output, &[]) {
                panic!("the output does not read back: {error}");
            }
        }
        Err(error) => {
            assert!(!error.to_string().lines().next().is_some_and(|line| line.contains("made invalid IR")), "{error}")
        }
    }
});
