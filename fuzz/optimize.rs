//! Any text is refused or accepted without a panic; what is accepted stays valid through the passes and reads back.

#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    match optrack_opt::optimize(input, &["-passes=dfa-jump-threading", "-dfa-early-exit-heuristic=false"]) {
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
