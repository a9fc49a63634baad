//! Tells whether two failures of a compiler are the same failure.

/// The first line with one of these names the failure. The earlier words are the more telling.
const KEYWORDS: [&str; 7] =
    ["assertion", "internal compiler error", "unreachable", "llvm error", "panicked at", "fatal", "error"];

/// Returns how the compiler ended, and its message without what changes as the input shrinks: paths, numbers and quoted
/// names. `failure` has the ending in its first line, and then the compiler's standard error.
pub(crate) fn signature(failure: &str) -> String {
    let (ending, log) = failure.split_once('\n').unwrap_or((failure, ""));
    let ending =
        if ending.starts_with("ended with") { ending.replace(" (core dumped)", "") } else { without_details(ending) };
    let log = log.to_lowercase();
    let lines = Vec::from_iter(log.lines().filter(|line| !line.trim().is_empty() && !line.contains("warning:")));
    let message =
        match KEYWORDS.iter().find_map(|word| Some((word, lines.iter().position(|line| line.contains(word))?))) {
            // Rust prints the message on the next line.
            Some((&"panicked at", index)) => without_details(&lines[index..lines.len().min(index + 2)].join(" ")),
            // An assertion quotes its own condition, and nothing of the input.
            Some((&"assertion", index)) => without_details(&lines[index].replace(['\'', '`'], " ")),
            Some((_, index)) => without_details(lines[index]),
            // What a compiler has printed before a signal need not be related to it.
            None if ending.contains("signal") => String::new(),
            None => without_details(lines.last().unwrap_or(&"")),
        };
    format!("{ending} {message}")
}

/// Returns the line of a failure that says most about it.
pub(crate) fn message(failure: &str) -> &str {
    let lines = Vec::from_iter(failure.lines().filter(|line| !line.trim().is_empty() && !line.contains("warning:")));
    let with_word = |word: &&str| lines.iter().find(|line| line.to_lowercase().contains(word));
    KEYWORDS.iter().find_map(with_word).or(lines.first()).map_or("", |line| line.trim())
}

fn without_details(line: &str) -> String {
    let unquoted = Vec::from_iter(line.split('\'').step_by(2)).join(" ");
    let words = unquoted.split_whitespace().filter(|word| !word.contains('/') && !word.starts_with("0x"));
    Vec::from_iter(words).join(" ").replace(|c: char| c.is_ascii_digit(), "")
}

#[cfg(test)]
mod tests {
    use super::signature;

    #[test]
    fn a_failure_stays_the_same_when_it_moves_but_not_when_its_message_or_status_changes() {
        let failure = |status: u32, log: &str| signature(&format!("ended with exit status: {status}.\n{log}"));
        let original =
            failure(1, "x.c:1: warning: no error\n/t/a1/x.c:120:3: error: cannot fold 'sum'\n1 error generated.");
        assert_eq!(failure(1, "/t/b2/x.c:2:1: error: cannot fold 'a'"), original);
        assert_ne!(failure(1, "/t/b2/x.c:2:1: error: expected ';'"), original);
        assert_ne!(failure(2, "/t/b2/x.c:2:1: error: cannot fold 'a'"), original);
        assert_ne!(failure(1, "cc: Assertion `a < b' failed."), failure(1, "cc: Assertion `p' failed."));
        assert_ne!(
            failure(101, "panicked at src/a.rs:1:1:\nno block"),
            failure(101, "panicked at src/a.rs:9:1:\noverflow")
        );
        let [long, short] = [300, 10].map(|limit| signature(&format!("was killed after the time limit of {limit} s.")));
        assert_eq!(long, short);
    }
}
