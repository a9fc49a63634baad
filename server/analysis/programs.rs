//! Compares the programs that two runs have generated: their code, and what they print.

use std::fmt::Write;

use super::pair::Pair;
use crate::model::{ProgramOutput, Programs, RUN_ROW, Results, RowName};

const SHOWN_LINES: usize = 5;
const SHOWN_CHARS: usize = 160;

pub(super) fn have_same_program(old: &Results, new: &Results, benchmark: &str) -> bool {
    old.programs.get(benchmark).zip(new.programs.get(benchmark)).is_some_and(|(old, new)| old.is_same_code(new))
}

fn output_of<'a>(programs: &'a Programs, benchmark: &str) -> Option<&'a ProgramOutput> {
    programs.get(benchmark)?.output.as_ref()
}

#[derive(PartialEq, Eq)]
pub(super) enum OutputVerdict {
    /// The two outputs are the same, or the old output is no standard because it does not repeat.
    Fine,
    Wrong,
    /// The new output is the same as it was before the old run, so it is the old output that was wrong.
    Restored,
}

/// Judges the output of a benchmark that has no expected output. `earlier` are the runs up to `old`, oldest first.
pub(super) fn judge_output<'a>(
    benchmark: &str,
    mut earlier: impl Iterator<Item = &'a Programs>,
    old: &Results,
    new: &Results,
) -> OutputVerdict {
    let Some((old_output, new_output)) = output_of(&old.programs, benchmark).zip(output_of(&new.programs, benchmark))
    else {
        return OutputVerdict::Fine;
    };
    // If the same code prints something else, the output depends on the day or the machine.
    if !old_output.repeats || old_output.is_repeated_by(new_output) || have_same_program(old, new, benchmark) {
        return OutputVerdict::Fine;
    }
    match earlier.find_map(|programs| output_of(programs, benchmark)) {
        Some(oldest) if oldest.is_repeated_by(new_output) => OutputVerdict::Restored,
        _ => OutputVerdict::Wrong,
    }
}

pub(crate) fn outputs_differ(old: &Results, new: &Results) -> bool {
    new.programs.keys().any(|benchmark| judge_output(benchmark, std::iter::empty(), old, new) != OutputVerdict::Fine)
}

/// Returns the results of the old and the new run, in which each wrong output is a failure. Returns `None` if no output
/// is wrong.
pub(super) fn with_wrong_outputs_failed(pair: &Pair) -> Option<[Results; 2]> {
    let old = pair.from.results;
    let new = pair.to.results;
    if !outputs_differ(old, new) {
        return None;
    }
    let mut marked = [old.clone(), new.clone()];
    for benchmark in new.programs.keys() {
        let earlier = pair.history.totals.iter().map(|run| run.programs());
        let (wrong, right, standard) = match judge_output(benchmark, earlier, old, new) {
            OutputVerdict::Fine => continue,
            OutputVerdict::Wrong => (&mut marked[1], old, "the base's"),
            OutputVerdict::Restored => (&mut marked[0], new, "that of the runs before and after it"),
        };
        let [expected, actual] = [right, &*wrong].map(|run| output_of(&run.programs, benchmark));
        let Some((expected, actual)) = expected.zip(actual) else { continue };
        let error = if expected.digest == actual.digest {
            format!("The program's output differs from one execution to the next, unlike {standard}.")
        } else {
            format!("The program's output differs from {standard}:\n{}", differing_lines(&expected.text, &actual.text))
        };
        // Totals have only the benchmark's own row.
        let row = wrong.row(&RowName::new(benchmark, RUN_ROW)).or(wrong.row(&RowName::of_benchmark(benchmark)));
        if let Some(row) = row {
            wrong.failures.entry(row).or_insert(error);
        }
    }
    Some(marked)
}

/// Lists the first lines in which two outputs differ, with `-` for the expected line and `+` for the actual line.
pub(crate) fn differing_lines(expected: &str, actual: &str) -> String {
    let mut expected_lines = expected.split_inclusive('\n');
    let mut actual_lines = actual.split_inclusive('\n');
    let pairs = std::iter::from_fn(|| Some([expected_lines.next(), actual_lines.next()]));
    let numbered = (1..).zip(pairs.take_while(|pair| *pair != [None, None]));
    let mut differing = numbered.filter(|(_, [expected, actual])| expected != actual);
    let mut text = String::new();
    for (number, pair) in differing.by_ref().take(SHOWN_LINES) {
        let _ = writeln!(text, "line {number}:");
        let trimmed = pair.map(|line| line.map(str::trim_end));
        for (sign, line) in ['-', '+'].into_iter().zip(pair) {
            let _ = match line {
                None => writeln!(text, "{sign} (the output has ended)"),
                // The lines differ only in how they end, which the reader could not see.
                Some(line) if trimmed[0] == trimmed[1] => {
                    writeln!(text, "{sign} {:.SHOWN_CHARS$}", format!("{line:?}"))
                }
                Some(line) => writeln!(text, "{sign} {:.SHOWN_CHARS$}", line.trim_end()),
            };
        }
    }
    match differing.count() {
        0 if text.is_empty() => text += "The difference is in a part of the output that was not kept.",
        0 => {}
        more => text += &format!("Further lines that differ: {more}."),
    }
    text.trim_end().replace('\0', "\u{FFFD}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn differing_lines_are_numbered_and_an_invisible_difference_is_spelled_out() {
        let expected = "line 2:\n- b\n+ x\nline 3:\n- \"c\\n\"\n+ \"c\"\nline 4:\n- d\n+ (the output has ended)";
        assert_eq!(differing_lines("a\nb\nc\nd\n", "a\nx\nc"), expected);
        assert!(differing_lines(&"a\n".repeat(8), &"b\n".repeat(8)).ends_with("+ b\nFurther lines that differ: 3."));
    }
}
