//! All that explains one file of a comparison, for the file's page.

use anyhow::Result;

use super::sql;
use crate::analysis::profile::{Frame, ProfilePair};
use crate::formats::read_profile;
use crate::model::{ArtifactKind, JobId, ProfileDifference, Reproducer, RowName, Subject};
use crate::tracker::artifacts::{self, ArtifactDifference};
use crate::tracker::comparisons::RunPair;
use crate::tracker::context::Tracker;
use crate::tracker::jobs;

#[derive(Default)]
pub(crate) struct FileExplanation {
    pub profile: Option<FileProfile>,
    /// Each comes with whether it can still be downloaded.
    pub reproducers: Vec<(Reproducer, bool)>,
    pub problems: Vec<String>,
    /// The job that is explaining the file, or waits to.
    pub job: Option<JobId>,
    /// Whether the server has the settings and a worker to explain the file.
    pub can_be_asked_for: bool,
}

pub(crate) struct FileProfile {
    pub difference: ProfileDifference,
    /// The digests of the two profiles and their flame graph, unless the profiles have expired.
    pub stored: Option<([String; 2], Frame)>,
}

async fn compare_profiles(tracker: &Tracker, pair: &RunPair, digests: [&String; 2]) -> Result<Option<FileProfile>> {
    let own_digests = digests.map(String::clone);
    let compare = |old: &[u8], new: &[u8]| {
        let profiles = [read_profile(old)?, read_profile(new)?];
        let pair = ProfilePair::new(profiles.each_ref());
        Ok(FileProfile {
            difference: pair.difference(&Default::default()),
            stored: Some((own_digests, pair.flame_graph())),
        })
    };
    Ok(match artifacts::compare_contents(tracker, &pair.project, digests, compare).await? {
        ArtifactDifference::Differs(profile) => Some(profile),
        _ => None,
    })
}

/// Compares the profiles that the meter `cachegrind` has left, if both runs have one.
pub(super) async fn kept_profile(tracker: &Tracker, pair: &RunPair, name: &RowName) -> Result<Option<FileProfile>> {
    match artifacts::artifact_pair(tracker, pair, name).await?.digests(ArtifactKind::Profile) {
        Ok(digests) => compare_profiles(tracker, pair, digests).await,
        Err(_) => Ok(None),
    }
}

pub(crate) async fn file_explanation(tracker: &Tracker, pair: &RunPair, name: &RowName) -> Result<FileExplanation> {
    let db = tracker.reader();
    let project = pair.project.id;
    let [old, new] = pair.streams();
    let [base, commit] = pair.commits.each_ref().map(|commit| &commit.hash);
    let is_of_file = |subject: &Subject| subject.row_name() == *name && subject.configs() == [&old.config, &new.config];
    let mut view = FileExplanation::default();
    for stored in sql::by_hashes(db, project, &[commit]).await? {
        if stored.hashes[0] != *base || stored.key.machine != new.machine || !is_of_file(&stored.key.subject) {
            continue;
        }
        let explanation = stored.explanation;
        if let Some(difference) = explanation.profile.filter(|_| view.profile.is_none()) {
            let compared = match &explanation.profile_digests {
                Some(digests) => compare_profiles(tracker, pair, digests.each_ref()).await?,
                None => None,
            };
            // The worker's own difference knows which functions the commit has touched.
            view.profile = Some(FileProfile { difference, stored: compared.and_then(|profile| profile.stored) });
        }
        if let Some(reproducer) = explanation.reproducer {
            let stored = artifacts::sql::stored_digests(db, project, std::slice::from_ref(&reproducer.digest)).await?;
            view.reproducers.push((reproducer, !stored.is_empty()));
        }
        view.problems.extend(explanation.problems);
    }
    if view.profile.is_none() {
        view.profile = kept_profile(tracker, pair, name).await?;
    }
    let mut pending = jobs::sql::pending(db, project).await?.into_iter();
    let job = pending.find(|job| {
        job.commit == *commit && job.base.as_ref() == Some(base) && job.explains.as_ref().is_some_and(is_of_file)
    });
    view.job = job.map(|job| job.id);
    let has_worker =
        jobs::sql::workers(db, project).await?.iter().any(|worker| worker.explains && worker.machine == new.machine);
    view.can_be_asked_for = has_worker && name.is_input() && tracker.settings.projects.contains_key(&pair.project.name);
    Ok(view)
}
