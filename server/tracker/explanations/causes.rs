//! Turns explanations into the causes that lists, feeds and comments show.

use std::collections::{BTreeSet, HashSet};

use anyhow::Result;

use super::file_view::kept_profile;
use super::sql;
use super::subjects::{have_one_explanation, key_of, pair_of, worst_file};
use super::types::StoredExplanation;
use crate::analysis::worst;
use crate::git::is_hash;
use crate::model::{Cause, Comparison, Explanation, Job};
use crate::protocol::ListedChange;
use crate::report::cause::command;
use crate::tracker::context::Tracker;
use crate::tracker::projects::{self, Project};
use crate::tracker::{artifacts, comparisons};

/// A cause has this many of the profile's functions.
const FUNCTIONS: usize = 20;

/// A cause, with the hashes of the base and the commit that it belongs to.
pub(crate) struct KnownCause {
    pub commits: [String; 2],
    pub cause: Cause,
}

impl KnownCause {
    pub(crate) fn is_between(&self, base: &str, commit: &str) -> bool {
        self.commits == [base, commit]
    }
}

/// `stored_digests` are the artifacts that have not expired.
fn describe(
    tracker: &Tracker,
    project: &str,
    stored: StoredExplanation,
    stored_digests: &HashSet<String>,
) -> KnownCause {
    let StoredExplanation { key, hashes, explanation } = stored;
    let commits = hashes.each_ref().map(String::as_str);
    let reproducer = explanation.reproducer.filter(|reproducer| stored_digests.contains(&reproducer.digest));
    let mut functions = explanation.profile.map(|profile| profile.functions).unwrap_or_default();
    functions.truncate(FUNCTIONS);
    let config =
        tracker.settings.projects.get(project).and_then(|settings| settings.plan.configs.get(&key.subject.config));
    let has_command = config.is_some() && key.subject.row_name().is_input() && commits.into_iter().all(is_hash);
    let cause = Cause {
        functions,
        reproducer: reproducer
            .as_ref()
            .map(|found| tracker.link(format!("/api/v1/projects/{project}/reproducers/{}", found.digest))),
        reproducer_lines: reproducer.map(|found| found.lines),
        link: Some(tracker.link(format!("/{project}{}", key.subject.page(commits, &key.machine)))),
        command: if has_command {
            command(commits, &key.subject, comparisons::settings_flags(tracker, project))
        } else {
            None
        },
        problems: explanation.problems,
        subject: key.subject,
    };
    KnownCause { commits: hashes, cause }
}

async fn read_causes(tracker: &Tracker, project: &Project, hashes: &[&str]) -> Result<Vec<KnownCause>> {
    let stored = sql::by_hashes(tracker.reader(), project.id, hashes).await?;
    let digests =
        Vec::from_iter(stored.iter().filter_map(|stored| Some(stored.explanation.reproducer.as_ref()?.digest.clone())));
    let digests = HashSet::from_iter(artifacts::sql::stored_digests(tracker.reader(), project.id, &digests).await?);
    Ok(stored.into_iter().map(|stored| describe(tracker, &project.name, stored, &digests)).collect())
}

/// Returns the causes that are known for the commits with these hashes, against any base.
pub(crate) async fn known_causes(tracker: &Tracker, project: &str, hashes: &[&str]) -> Result<Vec<KnownCause>> {
    read_causes(tracker, &projects::get(tracker, project).await?, hashes).await
}

/// Returns the cause that serves this metric between these commits. `None` as the metric stands for a new failure.
fn find<'a>(
    known: &'a [KnownCause],
    project: &Project,
    commits: [&str; 2],
    metric_name: Option<&str>,
) -> Option<&'a Cause> {
    let causes = known.iter().filter(|known| known.commits == commits).map(|known| &known.cause);
    let serving = causes
        .filter(|cause| have_one_explanation(&project.catalog, [cause.subject.metric_name.as_deref(), metric_name]));
    serving.max_by_key(|cause| (cause.reproducer.is_some(), !cause.functions.is_empty()))
}

pub(crate) async fn add_causes(tracker: &Tracker, project: &Project, changes: &mut [ListedChange]) -> Result<()> {
    let hashes = BTreeSet::from_iter(changes.iter().map(|change| change.to.as_str()));
    let mut known = read_causes(tracker, project, &Vec::from_iter(hashes)).await?;
    known.retain(|known| known.cause.subject.from_config.is_none());
    for change in changes {
        let metric_name = if change.metric_name.is_empty() { None } else { Some(change.metric_name.as_str()) };
        change.cause = find(&known, project, [&change.from, &change.to], metric_name).cloned();
    }
    Ok(())
}

pub(crate) async fn cause_of_job(tracker: &Tracker, project: &Project, job: &Job) -> Result<Option<Cause>> {
    let known = read_causes(tracker, project, &[&job.commit]).await?;
    let is_of_job = |known: &KnownCause| {
        job.base.as_ref() == Some(&known.commits[0]) && job.explains.as_ref() == Some(&known.cause.subject)
    };
    Ok(known.into_iter().find(is_of_job).map(|known| known.cause))
}

/// Returns the cause of what is worst in the comparison. Without an explanation, that is the worst file and what the kept
/// profiles say about it.
pub(crate) async fn worst_cause(tracker: &Tracker, project: &str, comparison: &Comparison) -> Result<Option<Cause>> {
    let Some(symptom) = worst::worst_symptom(comparison) else { return Ok(None) };
    let pair = pair_of(tracker, project, comparison, &symptom).await?;
    let Some(file) = worst_file(tracker, tracker.reader(), pair.runs.each_ref(), &symptom).await? else {
        return Ok(None);
    };
    let key = key_of(pair.runs.each_ref(), symptom, file);
    let hashes = [comparison.from.clone(), comparison.to.clone()];
    let mut known = read_causes(tracker, &pair.project, &[&comparison.to]).await?;
    known.retain(|known| {
        known.cause.subject.configs() == key.subject.configs()
            && known.cause.subject.row_name() == key.subject.row_name()
    });
    let explained = find(&known, &pair.project, [&hashes[0], &hashes[1]], key.subject.metric_name.as_deref());
    if let Some(cause) = explained.filter(|cause| !cause.functions.is_empty() || cause.reproducer.is_some()) {
        return Ok(Some(cause.clone()));
    }
    let profile = kept_profile(tracker, &pair, &key.subject.row_name()).await?.map(|profile| profile.difference);
    let stored = StoredExplanation { key, hashes, explanation: Explanation { profile, ..Explanation::default() } };
    Ok(Some(describe(tracker, project, stored, &HashSet::new()).cause))
}
