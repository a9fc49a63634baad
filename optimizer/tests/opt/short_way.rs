//! The reader's short way through a line gives what its general way gives, also for lines with a mistake.

use crate::support::{in_package, ir_files};

/// Returns the output, or the message of the error.
fn outcome(input: &str) -> Result<String, String> {
    match optrack_opt::optimize(input.as_bytes(), &[]) {
        Ok(output) => Ok(String::from_utf8_lossy(&output).lines().map(str::trim_end).collect::<Vec<_>>().join("\n")),
        Err(error) => Err(error.to_string().lines().take(2).collect()),
    }
}

/// A space at the end of a line rules out the short way. Returns whether the input is valid.
fn assert_same_both_ways(input: &str) -> bool {
    let short = outcome(input);
    assert_eq!(short, outcome(&input.replace('\n', " \n")));
    short.is_ok()
}

#[test]
fn both_ways_agree_on_the_corpus_and_on_mutations_of_it() {
    const WORDS: [&str; 16] = [
        "",
        ",",
        "\n ",
        "*",
        "i1",
        "i128",
        "void",
        "label",
        "ptr",
        "nsw",
        "-1",
        "4294967296",
        "%0",
        "%99999",
        "!99999",
        "null",
    ];
    let mut random = fastrand::Rng::with_seed(1);
    let mut valid = 0;
    for file in ir_files(&in_package("../benchsuite")) {
        let input = std::fs::read_to_string(file).unwrap();
        assert!(assert_same_both_ways(&input));
        let bodies = input.find("\ndefine ").unwrap()..input.rfind("\n}").unwrap();
        let spaces = Vec::from_iter(bodies.filter(|&at| input.as_bytes()[at] == b' '));
        for _ in 0..40 {
            let start = spaces[random.usize(..spaces.len())] + 1;
            let end = start + input[start..].find([' ', ',', '\n']).unwrap();
            let word = WORDS[random.usize(..WORDS.len())];
            valid += usize::from(assert_same_both_ways(&[&input[..start], word, &input[end..]].concat()));
        }
    }
    assert!(valid > 100, "only {valid} mutations are valid");
}

#[test]
fn a_pass_copies_the_functions_that_it_leaves_alone() {
    let input = "define i32 @f(i32 %x) {\n  ; kept\n  ret   i32 %x\n}\n";
    assert_eq!(optrack_opt::optimize(input.as_bytes(), &["-passes=slp-vectorizer"]).unwrap(), input.as_bytes());
    assert_eq!(outcome(input).unwrap(), "define i32 @f(i32 %x) {\n  ret i32 %x\n}");
}
