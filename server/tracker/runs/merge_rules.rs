//! What happens to an incoming run when its commit already has a run in that stream.

use std::collections::BTreeSet;

use crate::model::{Merge, RunId, RunStatus};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum RunSource {
    Submission(Merge),
    Job,
}

/// The current run of a commit in a stream.
pub(super) struct CurrentRun {
    pub id: RunId,
    /// The setup as JSON.
    pub setup: String,
    pub has_values: bool,
    /// Whether a worker measured any of its samples.
    pub is_by_job: bool,
}

#[derive(Debug, PartialEq, Eq)]
pub(super) enum MergeAction {
    /// The incoming values replace the stored values.
    Replace,
    /// The incoming values become further samples of the current run.
    AddSamples,
    /// The current run is set aside, and the incoming run becomes the current one.
    SetCurrentAside,
    /// The current run stays, and the incoming run is stored aside.
    StoreAside,
    /// The submitter asked for other values to be refused.
    RefuseOtherValues,
    RefuseOtherSetup,
}

pub(super) fn merge_action(current: &CurrentRun, incoming_setup: &str, source: RunSource) -> MergeAction {
    let has_same_setup = current.setup == incoming_setup;
    match source {
        RunSource::Submission(Merge::Replace) => MergeAction::Replace,
        RunSource::Submission(Merge::Reject) => MergeAction::RefuseOtherValues,
        RunSource::Submission(Merge::Append) if has_same_setup => MergeAction::AddSamples,
        RunSource::Submission(Merge::Append) => MergeAction::RefuseOtherSetup,
        // A run in which everything failed has no samples to add to. It is the reason why the job was queued again.
        RunSource::Job if !current.has_values => MergeAction::SetCurrentAside,
        RunSource::Job if has_same_setup => MergeAction::AddSamples,
        RunSource::Job if current.is_by_job => MergeAction::SetCurrentAside,
        // A worker never displaces what a user has submitted.
        RunSource::Job => MergeAction::StoreAside,
    }
}

/// One of the submissions that a stored run was made from.
pub(super) struct PastSubmission {
    pub run: RunId,
    pub run_status: RunStatus,
    pub digest: String,
}

/// Whether the values with this `digest` are stored already, given the `past` submissions for their commit and stream.
pub(super) fn is_retry(past: &[PastSubmission], digest: &str, source: RunSource) -> bool {
    let mut of_current_run = past.iter().filter(|past| past.run_status == RunStatus::Current);
    match source {
        // Every run counts here, so that a retry does not bring back a run that has been marked invalid since.
        RunSource::Submission(Merge::Append) => past.iter().any(|past| past.digest == digest),
        // The run must hold these values and no others.
        RunSource::Submission(Merge::Replace) => of_current_run.map(|past| past.digest.as_str()).eq([digest]),
        RunSource::Submission(Merge::Reject) | RunSource::Job => of_current_run.any(|past| past.digest == digest),
    }
}

#[derive(Debug, PartialEq, Eq)]
pub(super) enum RestoreAction {
    Nothing,
    Insert,
    /// The exported run holds all that this run holds, and more.
    Replace(RunId),
    /// Each of the two runs has samples that the other lacks.
    AddSamples,
}

/// Decides what to do with a run from an export, which has this `status` and was made from the `exported` submissions.
pub(super) fn restore_action(past: &[PastSubmission], status: RunStatus, exported: &BTreeSet<&str>) -> RestoreAction {
    let with_same_status = Vec::from_iter(past.iter().filter(|past| past.run_status == status));
    let stored = BTreeSet::from_iter(with_same_status.iter().map(|past| past.digest.as_str()));
    if exported.is_subset(&stored) {
        return RestoreAction::Nothing;
    }
    match with_same_status.first() {
        Some(past) if status == RunStatus::Current && stored.is_subset(exported) => RestoreAction::Replace(past.run),
        Some(_) if status == RunStatus::Current => RestoreAction::AddSamples,
        _ => RestoreAction::Insert,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const APPEND: RunSource = RunSource::Submission(Merge::Append);
    const REPLACE: RunSource = RunSource::Submission(Merge::Replace);

    fn past(run_status: RunStatus, digests: &[&str]) -> Vec<PastSubmission> {
        digests.iter().map(|&digest| PastSubmission { run: RunId(1), run_status, digest: digest.into() }).collect()
    }

    #[test]
    fn samples_are_added_only_to_a_run_of_the_same_setup() {
        let submitted = CurrentRun { id: RunId(1), setup: "old".into(), has_values: true, is_by_job: false };
        assert_eq!(merge_action(&submitted, "old", APPEND), MergeAction::AddSamples);
        assert_eq!(merge_action(&submitted, "old", RunSource::Job), MergeAction::AddSamples);
        assert_eq!(merge_action(&submitted, "new", APPEND), MergeAction::RefuseOtherSetup);
        assert_eq!(merge_action(&submitted, "new", REPLACE), MergeAction::Replace);
    }

    #[test]
    fn a_worker_displaces_its_own_or_a_failed_run_but_no_submitted_values() {
        let action = |has_values, is_by_job, setup: &str| {
            merge_action(
                &CurrentRun { id: RunId(1), setup: "old".into(), has_values, is_by_job },
                setup,
                RunSource::Job,
            )
        };
        assert_eq!(action(true, true, "new"), MergeAction::SetCurrentAside);
        assert_eq!(action(false, false, "old"), MergeAction::SetCurrentAside);
        assert_eq!(action(true, false, "new"), MergeAction::StoreAside);
    }

    #[test]
    fn a_retry_does_not_bring_back_an_invalid_run_but_a_job_measures_it_again() {
        let invalid = past(RunStatus::Invalid, &["a"]);
        assert!(is_retry(&invalid, "a", APPEND));
        assert!(!is_retry(&invalid, "a", RunSource::Job));
    }

    #[test]
    fn replacing_drops_the_other_samples_even_if_the_values_were_sent_before() {
        assert!(is_retry(&past(RunStatus::Current, &["a"]), "a", REPLACE));
        assert!(!is_retry(&past(RunStatus::Current, &["a", "b"]), "a", REPLACE));
    }

    #[test]
    fn an_exported_run_replaces_a_stored_one_only_if_it_has_all_its_samples() {
        let stored = past(RunStatus::Current, &["a", "b"]);
        let action =
            |status, exported: &[&'static str]| restore_action(&stored, status, &exported.iter().copied().collect());
        assert_eq!(action(RunStatus::Current, &["a"]), RestoreAction::Nothing);
        assert_eq!(action(RunStatus::Current, &["a", "b", "c"]), RestoreAction::Replace(RunId(1)));
        assert_eq!(action(RunStatus::Current, &["a", "c"]), RestoreAction::AddSamples);
        assert_eq!(action(RunStatus::Aside, &["a"]), RestoreAction::Insert);
    }
}
