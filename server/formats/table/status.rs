//! The columns that say whether a row's numbers are a measurement at all.

use std::collections::HashMap;
use std::sync::LazyLock;

use csv::StringRecord;

use super::is_missing;
use crate::formats::draft::Problem;
use crate::formats::has_word;

// Each list holds words in lower case and without punctuation, with spaces between them.
/// These mean the same in any column.
const PLAINLY_PASSED: &str = "ok pass passed passing success successful succeeded ✓ ✔ ✅";
const PLAINLY_FAILED: &str = "fail failed failing failure error errored crash crashed timeout timedout canceled \
    cancelled aborted killed segfault ✗ ✘ ❌";
/// These mean something only in a column that is known to be a status.
const PASSED: &str = "complete completed done finished good green fixed flakypass xfail";
const FAILED: &str = "cancel canceling cancelling abort terminated interrupted stopped expired broken unstable red oom \
    ice noexe unresolved xpass startupfailure infrastructurefail actionrequired partiallysucceeded stale";
/// A job that has not ended counts as failed, since its numbers are those of a part of the work.
const UNFINISHED: &str = "incomplete created pending queued scheduled waiting running inprogress";
const SKIPPED: &str =
    "skip skipped unsupported excluded disabled ignored notrun notbuilt manual blocked onhold neutral";
const YES: &[&str] = &["true", "yes", "y", "1"];
const NO: &[&str] = &["false", "no", "n", "0", "none"];

/// The headings of columns for free text, in which `ok` is a remark and no status.
const FREE_TEXT: [&str; 8] = ["note", "notes", "remark", "remarks", "comment", "comments", "label", "description"];

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Outcome {
    Passed,
    Skipped,
    Failed,
}

/// How the cells of a column tell the outcome.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Style {
    /// `passed`, `canceled` and so on.
    Words,
    /// Yes or no, under a heading such as `success`.
    YesIsSuccess,
    /// Yes or no, under a heading such as `error_occurred`.
    YesIsFailure,
    ExitCode,
    /// Any text is an error's message, unless it says that there was none.
    Message,
    /// Free text, which counts only if it is a word for a failure.
    Remark,
}

fn simplified(text: &str) -> String {
    text.to_lowercase().replace(|c: char| c.is_whitespace() || c.is_ascii_punctuation(), "")
}

fn is_among(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}

fn outcome_of_word(word: &str) -> Option<Outcome> {
    static OUTCOMES: LazyLock<HashMap<&str, Outcome>> = LazyLock::new(|| {
        let lists = [
            (PLAINLY_PASSED, Outcome::Passed),
            (PASSED, Outcome::Passed),
            (PLAINLY_FAILED, Outcome::Failed),
            (FAILED, Outcome::Failed),
            (UNFINISHED, Outcome::Failed),
            (SKIPPED, Outcome::Skipped),
        ];
        lists.into_iter().flat_map(|(list, outcome)| list.split(' ').map(move |word| (word, outcome))).collect()
    });
    OUTCOMES.get(word).copied()
}

impl Style {
    /// The style of a column that has no role, if its heading or its filled `cells` show it to be a status.
    pub fn of_column<'c>(heading: &str, cells: impl Iterator<Item = &'c str> + Clone) -> Option<Style> {
        let is_numeric = || cells.clone().any(|cell| cell.starts_with(|c: char| c.is_ascii_digit()));
        // Under `failed` or `passed`, larger numbers count something.
        let is_count = || cells.clone().any(|cell| cell.parse::<f64>().is_ok_and(|number| number > 1.0));
        match Style::of_heading(heading) {
            Some(Style::YesIsSuccess | Style::YesIsFailure) if is_count() => None,
            // Under `pass`, there may be the names of a compiler's passes.
            Some(style @ Style::YesIsSuccess) if cells.clone().all(|cell| style.outcome(cell).is_none()) => None,
            Some(style) => Some(style),
            None if is_numeric() => None,
            None if matches!(simplified(heading).as_str(), "result" | "state") => Some(Style::Words),
            None if has_word(heading, &FREE_TEXT) => None,
            None => {
                let words = cells.map(simplified);
                let is_plain = |word: String| is_among(PLAINLY_PASSED, &word) || is_among(PLAINLY_FAILED, &word);
                let known = words.clone().filter(|word| outcome_of_word(word).is_some()).count();
                let is_status = words.clone().any(is_plain) && 2 * known >= words.count();
                if is_status { Some(Style::Words) } else { None }
            }
        }
    }

    /// The style of the column that has the role `error`.
    pub fn of_error_column(heading: &str) -> Style {
        if Style::of_heading(heading) == Some(Style::YesIsSuccess) { Style::YesIsSuccess } else { Style::Message }
    }

    fn of_heading(heading: &str) -> Option<Style> {
        // A dot makes it a counter's name.
        if heading.contains('.') {
            return None;
        }
        match simplified(heading).as_str() {
            "exit" | "exitcode" | "exitstatus" | "returncode" | "retcode" | "rc" => Some(Style::ExitCode),
            "ok" | "pass" | "passed" | "success" | "successful" | "succeeded" => Some(Style::YesIsSuccess),
            "erroroccurred" | "fail" | "failed" | "crashed" | "timedout" | "canceled" | "cancelled" => {
                Some(Style::YesIsFailure)
            }
            "errormessage" | "errormsg" | "failurereason" => Some(Style::Message),
            _ if has_word(heading, &["status", "outcome", "conclusion", "verdict"]) => Some(Style::Words),
            _ => None,
        }
    }

    /// `None` if the cell cannot be understood.
    fn outcome(self, cell: &str) -> Option<Outcome> {
        let word = simplified(cell);
        let is_zero = cell.parse() == Ok(0.0);
        let is_no = is_zero || NO.contains(&word.as_str());
        let is_yes = YES.contains(&cell.to_lowercase().as_str());
        let known = outcome_of_word(&word);
        match self {
            Style::Remark if is_among(PLAINLY_FAILED, &word) => Some(Outcome::Failed),
            Style::Remark => Some(Outcome::Passed),
            _ if known.is_some() => known,
            Style::Words | Style::ExitCode if is_zero => Some(Outcome::Passed),
            Style::Words => {
                // As in `failed (timeout)`. Only a failure is believed, since `passed, but…` may be anything.
                let is_failure = |word: &str| outcome_of_word(&word.to_lowercase()) == Some(Outcome::Failed);
                let mut words = cell.split(|c: char| !c.is_alphabetic());
                words.next().is_some_and(is_failure).then_some(Outcome::Failed)
            }
            Style::YesIsSuccess if is_yes => Some(Outcome::Passed),
            Style::YesIsSuccess if is_no => Some(Outcome::Failed),
            Style::YesIsFailure if is_yes => Some(Outcome::Failed),
            Style::YesIsFailure | Style::Message if is_no => Some(Outcome::Passed),
            Style::YesIsSuccess | Style::YesIsFailure => None,
            Style::ExitCode | Style::Message => Some(Outcome::Failed),
        }
    }
}

pub(super) struct StatusColumn {
    pub index: usize,
    pub heading: String,
    pub style: Style,
}

/// A row's outcome, which is the worst that any column gives, and the text of a failure.
pub(super) fn of_row(columns: &[StatusColumn], row: &StringRecord) -> Result<(Outcome, String), Problem> {
    let mut worst = (Outcome::Passed, String::new());
    let mut denies_an_error = false;
    for StatusColumn { index, heading, style } in columns {
        let Some(cell) = row.get(*index).filter(|cell| !is_missing(cell)) else { continue };
        let mut outcome = style.outcome(cell).ok_or_else(|| {
            let hint =
                if *style == Style::Words { "--error-column takes every unknown word for a failure, and " } else { "" };
            format!(
                "\"{cell:.60}\" in the column \"{heading:.60}\" is no known word for a success or a failure \
                 ({hint}--ignore-column leaves a column out)"
            )
        })?;
        // Google Benchmark writes the reason for a skip as the `error_message`, after an `error_occurred` of false.
        denies_an_error |= heading == "error_occurred" && outcome == Outcome::Passed;
        if denies_an_error && *style == Style::Message {
            outcome = outcome.min(Outcome::Skipped);
        }
        if outcome > worst.0 || (outcome == worst.0 && *style == Style::Message) {
            let is_telling = matches!(style, Style::Words | Style::Message | Style::Remark);
            worst = (outcome, if is_telling { cell.into() } else { format!("{heading} is {cell}") });
        }
    }
    Ok(worst)
}
