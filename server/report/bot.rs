//! What the bot says.

use anyhow::Result;

use super::markdown::escape;
use super::{cause, overview, words};
use crate::model::{
    BotCommand, BotReply, Cause, ChangeKind, CheckState, Comparison, JobId, JobState, Subject, short_hash,
};
use crate::protocol::{ListedChange, ListedJob, StreamBenchmarkChange};

const ANNOUNCED_METRICS: usize = 10;

const HELP: &str = "Someone with write access can start a line of a comment with one of these:\n\n\
    | | |\n|:--|:--|\n\
    | `@optrack run` | Measures the head as it is now against the merge base, and posts the result. |\n\
    | `@optrack explain` | Measures the head unless that is done, and then profiles and reduces its worst file. |\n\
    | `@optrack cancel` | Stops this pull request's measurements. |\n\
    | `@optrack help` | Shows this. |\n\n\
    Measuring builds and runs the pull request's code, so read it first.\n";

/// A reply that anybody can ask for. Its id limits each person to one comment of each kind in a pull request.
fn to_anybody(command: &BotCommand, kind: &str, text: &str) -> BotReply {
    BotReply::Comment { pull: command.pull, id: format!("{kind} for {}", command.login), text: text.into() }
}

pub(crate) fn help(command: &BotCommand) -> BotReply {
    to_anybody(command, "help", HELP)
}

pub(crate) fn permission_denied(command: &BotCommand) -> BotReply {
    let why = "since measuring runs the pull request's code. Ask a maintainer to comment `@optrack run`.\n";
    to_anybody(
        command,
        "refusal",
        &format!("{}: only someone with write access can do that, {why}", escape(&command.login)),
    )
}

pub(crate) fn answer(command: &BotCommand, text: &str) -> BotReply {
    BotReply::Comment { pull: command.pull, id: format!("answer to {}", command.comment), text: format!("{text}\n") }
}

pub(crate) fn error_reply(command: &BotCommand, error: &anyhow::Error) -> BotReply {
    answer(command, &format!("That did not work: {}", escape(&format!("{:.2000}", format!("{error:#}")))))
}

fn status(commit: &str, state: CheckState, description: String, link: Option<String>) -> BotReply {
    BotReply::Status { commit: commit.into(), state, description, link }
}

fn linked(text: &str, link: Option<&String>) -> String {
    link.map_or(String::new(), |link| format!(" [{text}](<{link}>)"))
}

/// Says that a job is in the queue. `link` leads to the queue's page.
pub(crate) fn queued(command: &BotCommand, listed: &ListedJob, link: Option<String>) -> Vec<BotReply> {
    let head = short_hash(&listed.job.commit);
    let base = listed.job.base.as_deref().map_or("no base", short_hash);
    let position = listed.position.map_or("under way".into(), |position| format!("number {position} in the queue"));
    let minutes = listed.expected_seconds.map(|seconds| format!(", and should be done in {} min", seconds / 60 + 1));
    let outlook = match &listed.job.progress {
        Some(obstacle) if listed.position.is_some() => Some(format!(", {obstacle}")),
        _ => minutes,
    };
    let text = format!("Measuring {head} against {base}. It is {position}{}.", outlook.unwrap_or_default());
    let comment = answer(command, &(text + &linked("The queue", link.as_ref())));
    vec![comment, status(&listed.job.commit, CheckState::Pending, format!("Measuring against {base}"), link)]
}

/// Announces a regression. `changes` are the changes that `commit` has caused, one for each metric.
pub(crate) fn regression(commit: &str, changes: &[&ListedChange], link: Option<String>) -> String {
    let rows = changes.iter().take(ANNOUNCED_METRICS).filter_map(|change| {
        let StreamBenchmarkChange { moved, config, .. } = change.benchmarks.first()?;
        if change.kind == ChangeKind::Failure {
            return Some(format!("| newly fails | | {} ({}) |\n", escape(&moved.benchmark), escape(config)));
        }
        let [geomean, largest] =
            [change.change, moved.delta.change].map(|by| words::percent(&change.metric_name, by, change.verdict));
        Some(format!(
            "| {} | {geomean} | {largest} in {} ({}) |\n",
            escape(&change.metric_name),
            escape(&moved.benchmark),
            escape(config)
        ))
    });
    let cause = changes.iter().find_map(|change| change.cause.as_ref()).map(|found| cause::markdown(found) + "\n\n");
    format!(
        "**{} has caused a regression.**{}\n\n| Metric | Geomean difference | Largest move |\n|:--|--:|:--|\n{}\n\
         {}If that is meant, mark it as expected in the list of changes.\n",
        escape(short_hash(commit)),
        linked("The comparison", link.as_ref()),
        String::from_iter(rows),
        cause.unwrap_or_default(),
    )
}

/// Says that the worst file of a pull request is queued to be explained.
pub(crate) fn explaining(pull: u64, job: JobId, subject: &Subject) -> BotReply {
    let text = format!(
        "Profiling and reducing {}, once nothing more urgent waits.\n",
        escape(&subject.row_name().to_string())
    );
    BotReply::Comment { pull, id: format!("explaining {job}"), text }
}

/// Reports a job that was to explain a pull request. `found` is `None` if the job did not get to its end.
pub(crate) fn explained(pull: u64, job: JobId, found: Option<&Cause>, job_link: Option<String>) -> BotReply {
    let mut blocks = vec![match found {
        Some(found) => cause::markdown(found),
        None => format!("**The explanation did not get to its end.**{}", linked("The job", job_link.as_ref())),
    }];
    blocks.extend(found.iter().flat_map(|found| &found.problems).map(|problem| escape(problem)));
    BotReply::Comment { pull, id: format!("job {job}"), text: blocks.join("\n\n") + "\n" }
}

/// Says why a pull request cannot be explained.
pub(crate) fn unexplained(pull: u64, head: &str, why: &str) -> BotReply {
    BotReply::Comment {
        pull,
        id: format!("unexplained {head}"),
        text: format!("There is no explanation: {}.\n", escape(why)),
    }
}

pub(crate) fn cancelled(head: &str) -> BotReply {
    status(head, CheckState::Error, "Cancelled".into(), None)
}

/// A job that has ended. Its result goes into a new comment, because an edit notifies nobody.
pub(crate) struct FinishedJob<'a> {
    pub pull: u64,
    pub job: JobId,
    pub head: &'a str,
    /// The comparison's page, or the job's.
    pub link: Option<String>,
}

impl FinishedJob<'_> {
    fn replies(self, text: String, state: CheckState, description: String) -> Vec<BotReply> {
        let comment = BotReply::Comment { pull: self.pull, id: format!("job {}", self.job), text };
        vec![comment, status(self.head, state, description, self.link)]
    }

    pub(crate) fn unmeasured(self, state: JobState) -> Vec<BotReply> {
        let (check, what) = match state {
            JobState::BuildFailed => (CheckState::Failure, "does not build"),
            JobState::Failed => (CheckState::Error, "could not be measured"),
            _ => (CheckState::Error, "was not measured: the job was cancelled"),
        };
        let sentence = format!("{} {what}.", short_hash(self.head));
        let text = format!("**{sentence}**{}\n", linked("The job's log", self.link.as_ref()));
        self.replies(text, check, sentence)
    }

    /// Reports a job that was measured but not compared. `why` says why it has no base.
    pub(crate) fn uncompared(self, why: &str) -> Vec<BotReply> {
        let text = format!("**No verdict: {}.**{}\n", escape(why), linked("The job", self.link.as_ref()));
        self.replies(text, CheckState::Error, format!("No verdict: {why}"))
    }

    pub(crate) fn compared(self, comparison: &Comparison, gate: &Result<Vec<String>>, limit: usize) -> Vec<BotReply> {
        let (state, description) = match gate.as_deref() {
            Ok([]) => (CheckState::Success, "Nothing newly fails, and no watched metric regressed".into()),
            Ok([reason, ..]) => (CheckState::Failure, reason.clone()),
            Err(error) => (CheckState::Error, error.to_string()),
        };
        let text =
            overview::markdown(comparison, gate, self.link.as_ref().and_then(|link| link.parse().ok()).as_ref(), limit);
        self.replies(text, state, description)
    }
}
