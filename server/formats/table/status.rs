//! The columns that say whether a row's numbers are a measurement at all.

use std::collections::HashMap;
use std::sync::LazyLock;

use csv::StringRecord;

use super::cell::is_missing;
use crate::formats::draft::Problem;
use crate::formats::text::has_word;

// Each list holds words in lower case and without punctuation, with spaces between them.
/// These mean the same in any column.
const PLAINLY_PASSED: &str = "ok pass passed passing success successful succeeded ✓ ✔ ✅";
const PLAINLY_FAILED: &str = "fail failed failing failure error errored crash crashed timeout timedout canceled \
    cancelled aborted killed segfault ✗ ✘ ❌";
/// These mean something only in a column that is known to be a status.
const PASSED: &str = "complete completed done finished good green fixed flakypass xfail";
const FAILED: &str = "cancel canceling cancelling abort terminated interrupted stopped expired broken unstable red oom \
    ice noexe unresolved xpass startupfailure infrastructurefail actionrequired partiallysucceeded stale";
/// A job that has not ended counts as failed, since its numbers cover only a part of the work.
const UNFINISHED: &str = "incomplete created pending queued scheduled waiting running inprogress";
const SKIPPED: &str =
    "skip skipped unsupported excluded disabled ignored notrun notbuilt manual blocked onhold neutral";
const YES: &[&str] = &["true", "yes", "y", "1"];
const NO: &[&str] = &["false", "no", "n", "0", "none"];

/// The headings of columns for free text, in which `ok` is a remark and no status.
const FREE_TEXT: [&str; 8] = ["note", "notes", "remark", "remarks", "comment", "comments", "label", "description"];

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum RowStatus {
    Passed,
    Skipped,
    Failed,
}

/// How the cells of a column tell the outcome.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum StatusStyle {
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

fn outcome_of_word(word: &str) -> Option<RowStatus> {
    static OUTCOMES: LazyLock<HashMap<&str, RowStatus>> = LazyLock::new(|| {
        let lists = [
            (PLAINLY_PASSED, RowStatus::Passed),
            (PASSED, RowStatus::Passed),
            (PLAINLY_FAILED, RowStatus::Failed),
            (FAILED, RowStatus::Failed),
            (UNFINISHED, RowStatus::Failed),
            (SKIPPED, RowStatus::Skipped),
        ];
        lists.into_iter().flat_map(|(list, outcome)| list.split(' ').map(move |word| (word, outcome))).collect()
    });
    OUTCOMES.get(word).copied()
}

impl StatusStyle {
    /// The style of a column that has no role, if its heading or its filled `cells` show it to be a status.
    pub fn of_column<'c>(heading: &str, cells: impl Iterator<Item = &'c str> + Clone) -> Option<StatusStyle> {
        let is_numeric = || cells.clone().any(|cell| cell.starts_with(|c: char| c.is_ascii_digit()));
        // Under `failed` or `passed`, larger numbers count something.
        let is_count = || cells.clone().any(|cell| cell.parse::<f64>().is_ok_and(|number| number > 1.0));
        match StatusStyle::of_heading(heading) {
            Some(StatusStyle::YesIsSuccess | StatusStyle::YesIsFailure) if is_count() => None,
            // Under `pass`, there may be the names of a compiler's passes.
            Some(style @ StatusStyle::YesIsSuccess) if cells.clone().all(|cell| style.outcome(cell).is_none()) => None,
            Some(style) => Some(style),
            None if is_numeric() => None,
            None if matches!(simplified(heading).as_str(), "result" | "state") => Some(StatusStyle::Words),
            None if has_word(heading, &FREE_TEXT) => None,
            None => {
                let words = cells.map(simplified);
                let is_plain = |word: String| is_among(PLAINLY_PASSED, &word) || is_among(PLAINLY_FAILED, &word);
                let known = words.clone().filter(|word| outcome_of_word(word).is_some()).count();
                let is_status = words.clone().any(is_plain) && 2 * known >= words.count();
                if is_status { Some(StatusStyle::Words) } else { None }
            }
        }
    }

    /// The style of the column that has the role `error`.
    pub fn of_error_column(heading: &str) -> StatusStyle {
        if StatusStyle::of_heading(heading) == Some(StatusStyle::YesIsSuccess) {
            StatusStyle::YesIsSuccess
        } else {
            StatusStyle::Message
        }
    }

    fn of_heading(heading: &str) -> Option<StatusStyle> {
        // A dot makes it a counter's name.
        if heading.contains('.') {
            return None;
        }
        match simplified(heading).as_str() {
            "exit" | "exitcode" | "exitstatus" | "returncode" | "retcode" | "rc" => Some(StatusStyle::ExitCode),
            "ok" | "pass" | "passed" | "success" | "successful" | "succeeded" => Some(StatusStyle::YesIsSuccess),
            "erroroccurred" | "fail" | "failed" | "crashed" | "timedout" | "canceled" | "cancelled" => {
                Some(StatusStyle::YesIsFailure)
            }
            "errormessage" | "errormsg" | "failurereason" => Some(StatusStyle::Message),
            _ if has_word(heading, &["status", "outcome", "conclusion", "verdict"]) => Some(StatusStyle::Words),
            _ => None,
        }
    }

    /// `None` if the cell cannot be understood.
    fn outcome(self, cell: &str) -> Option<RowStatus> {
        let word = simplified(cell);
        let is_zero = cell.parse() == Ok(0.0);
        let is_no = is_zero || NO.contains(&word.as_str());
        let is_yes = YES.contains(&cell.to_lowercase().as_str());
        let known = outcome_of_word(&word);
        match self {
            StatusStyle::Remark if is_among(PLAINLY_FAILED, &word) => Some(RowStatus::Failed),
            StatusStyle::Remark => Some(RowStatus::Passed),
            _ if known.is_some() => known,
            StatusStyle::Words | StatusStyle::ExitCode if is_zero => Some(RowStatus::Passed),
            StatusStyle::Words => {
                // A cell may say more, as `failed (timeout)` does. Only a failure is believed, since `passed, but…` may
                // mean anything.
                let is_failure = |word: &str| outcome_of_word(&word.to_lowercase()) == Some(RowStatus::Failed);
                let mut words = cell.split(|c: char| !c.is_alphabetic());
                if words.next().is_some_and(is_failure) { Some(RowStatus::Failed) } else { None }
            }
            StatusStyle::YesIsSuccess if is_yes => Some(RowStatus::Passed),
            StatusStyle::YesIsSuccess if is_no => Some(RowStatus::Failed),
            StatusStyle::YesIsFailure if is_yes => Some(RowStatus::Failed),
            StatusStyle::YesIsFailure | StatusStyle::Message if is_no => Some(RowStatus::Passed),
            StatusStyle::YesIsSuccess | StatusStyle::YesIsFailure => None,
            StatusStyle::ExitCode | StatusStyle::Message => Some(RowStatus::Failed),
        }
    }
}

pub(super) struct StatusColumn {
    pub index: usize,
    pub heading: String,
    pub style: StatusStyle,
}

/// A row's outcome, which is the worst that any column gives, and the text of a failure.
pub(super) fn of_row(columns: &[StatusColumn], row: &StringRecord) -> Result<(RowStatus, String), Problem> {
    let mut worst = (RowStatus::Passed, String::new());
    let mut denies_an_error = false;
    for StatusColumn { index, heading, style } in columns {
        let Some(cell) = row.get(*index).filter(|cell| !is_missing(cell)) else { continue };
        let mut outcome = style.outcome(cell).ok_or_else(|| {
            let hint = if *style == StatusStyle::Words {
                "--error-column takes every unknown word for a failure, and "
            } else {
                ""
            };
            format!(
                "\"{cell:.60}\" in the column \"{heading:.60}\" is no known word for a success or a failure \
                 ({hint}--ignore-column leaves a column out)"
            )
        })?;
        // Google Benchmark writes the reason for a skip as the `error_message`, after an `error_occurred` of false.
        denies_an_error |= heading == "error_occurred" && outcome == RowStatus::Passed;
        if denies_an_error && *style == StatusStyle::Message {
            outcome = outcome.min(RowStatus::Skipped);
        }
        if outcome > worst.0 || (outcome == worst.0 && *style == StatusStyle::Message) {
            let is_telling = matches!(style, StatusStyle::Words | StatusStyle::Message | StatusStyle::Remark);
            worst = (outcome, if is_telling { cell.into() } else { format!("{heading} is {cell}") });
        }
    }
    Ok(worst)
}
