//! Compares the programs that two runs have generated: their code, and what they print.

use std::fmt::Write;

use super::pair::Pair;
use crate::model::{ProgramOutput, Programs, RUN_ROW, Results, RowName, abridged_list};

const SHOWN_LINES: usize = 5;
const SHOWN_CHARS: usize = 160;

pub(super) fn have_same_program(old: &Results, new: &Results, benchmark: &str) -> bool {
    old.programs.get(benchmark).zip(new.programs.get(benchmark)).is_some_and(|(old, new)| old.is_same_code(new))
}

fn output_of<'a>(programs: &'a Programs, benchmark: &str) -> Option<&'a ProgramOutput> {
    programs.get(benchmark)?.output.as_ref()
}

pub(super) enum OutputVerdict<'a> {
    /// The output is as it was, or nothing says what it should be.
    Fine,
    /// The output differs from the `standard`, which comes from so many runs before the old run.
    Wrong { standard: &'a ProgramOutput, runs_back: usize },
    /// The new output is the same as it was before the old run, so it is the old output that was wrong.
    Restored,
}

/// Judges the output of a benchmark that has no expected output. `earlier` are the runs before `old`, oldest first.
pub(super) fn judge_output<'a>(
    benchmark: &str,
    earlier: &[&'a Programs],
    old: &'a Results,
    new: &Results,
) -> OutputVerdict<'a> {
    let Some(new_output) = output_of(&new.programs, benchmark) else { return OutputVerdict::Fine };
    // If the old run's program failed, the standard is the last output before that.
    let newest_first = [&old.programs].into_iter().chain(earlier.iter().rev().copied());
    let found =
        newest_first.zip(0..).find_map(|(programs, runs_back)| Some((output_of(programs, benchmark)?, runs_back)));
    let Some((standard, runs_back)) = found else { return OutputVerdict::Fine };
    // If the same code prints something else on another occasion, the output depends on the day or the machine.
    let is_same_occasion = old.interleaved.is_some() && old.interleaved == new.interleaved;
    let depends_on_occasion = have_same_program(old, new, benchmark) && !is_same_occasion;
    if !standard.repeats || standard.is_repeated_by(new_output) || depends_on_occasion {
        return OutputVerdict::Fine;
    }
    match earlier.iter().find_map(|programs| output_of(programs, benchmark)) {
        Some(oldest) if oldest.is_repeated_by(new_output) => OutputVerdict::Restored,
        _ => OutputVerdict::Wrong { standard, runs_back },
    }
}

pub(crate) fn outputs_differ(old: &Results, new: &Results) -> bool {
    new.programs.keys().any(|benchmark| !matches!(judge_output(benchmark, &[], old, new), OutputVerdict::Fine))
}

/// Returns a warning about the outputs that nothing could be compared with.
pub(super) fn unchecked_outputs(pair: &Pair) -> Option<String> {
    let varies =
        |benchmark: &&String| output_of(&pair.from.results.programs, benchmark).is_some_and(|old| !old.repeats);
    let unchecked = Vec::from_iter(pair.to.results.programs.keys().filter(varies));
    if unchecked.is_empty() {
        return None;
    }
    Some(format!(
        "These outputs are not checked, since the base's differ in each execution: {}.",
        abridged_list(unchecked)
    ))
}

fn describe_difference(expected: &ProgramOutput, actual: &ProgramOutput, standard: &str) -> String {
    if expected.digest == actual.digest {
        return format!("The program's output differs from one execution to the next, unlike {standard}.");
    }
    format!("The program's output differs from {standard}:\n{}", differing_lines(&expected.text, &actual.text))
}

/// Returns the results of the old and the new run, in which each wrong output is a failure. Returns `None` if no output
/// is wrong.
pub(super) fn with_wrong_outputs_failed(pair: &Pair) -> Option<[Results; 2]> {
    const OLD: usize = 0;
    const NEW: usize = 1;
    let runs = [pair.from.results, pair.to.results];
    if runs[NEW].programs.is_empty() {
        return None;
    }
    let earlier = Vec::from_iter(pair.history.totals.iter().map(|run| run.programs()));
    let mut marked = None;
    for benchmark in runs[NEW].programs.keys() {
        let outputs = runs.map(|run| output_of(&run.programs, benchmark));
        let (side, error) = match (judge_output(benchmark, &earlier, runs[OLD], runs[NEW]), outputs) {
            (OutputVerdict::Wrong { standard, runs_back: 0 }, [_, Some(new)]) => {
                (NEW, describe_difference(standard, new, "the base's"))
            }
            (OutputVerdict::Wrong { .. }, _) => {
                (NEW, "The program's output differs from that of the last run before the failure.".into())
            }
            (OutputVerdict::Restored, [Some(old), Some(new)]) => {
                (OLD, describe_difference(new, old, "that of the runs before and after it"))
            }
            _ => continue,
        };
        let wrong = &mut marked.get_or_insert_with(|| runs.map(Results::clone))[side];
        // Totals have only the benchmark's own row.
        let row = wrong.row(&RowName::new(benchmark, RUN_ROW)).or(wrong.row(&RowName::of_benchmark(benchmark)));
        if let Some(row) = row {
            wrong.failures.entry(row).or_insert(error);
        }
    }
    marked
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
