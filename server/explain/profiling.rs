//! Profiles two compilers on the same files.

use std::sync::atomic::{AtomicU64, Ordering};

use anyhow::Result;
use futures_util::future::try_join_all;
use tokio::sync::Semaphore;

use super::touched::{touched_inlined, touched_lines};
use super::{SIDE_NAMES, Unexplainable};
use crate::analysis::profile::ProfilePair;
use crate::git::Repository;
use crate::measure::host::in_background;
use crate::measure::trials::{FileTrials, RecordedCalls, Trial, execution_slots, read_recorded};
use crate::measure::{BuiltCompiler, Harness, has_valgrind, whole_build};
use crate::model::{Meter, Plan, Profile, ProfileDifference, RowName};

pub(crate) struct Profiled {
    pub profiles: [Profile; 2],
    pub difference: ProfileDifference,
}

fn trial<'a>(file: &'a FileTrials, side: usize) -> Trial<'a> {
    Trial { side, input: &file.original, seconds: file.timeout_seconds() }
}

fn failure(file: &FileTrials, side: usize, text: &str) -> anyhow::Error {
    Unexplainable(format!("{} cannot be profiled, because the {} compiler {text}", file.name(), SIDE_NAMES[side]))
        .into()
}

/// Adds up the profiles of all the files in `names`. `repository` must have both commits.
pub(crate) async fn profile_files(
    harness: &Harness<'_>,
    plan: &Plan,
    sides: [&BuiltCompiler<'_>; 2],
    names: &[RowName],
    repository: &Repository,
) -> Result<Profiled> {
    if !has_valgrind() {
        return Err(Unexplainable("a profile needs valgrind, which does not run; install it".into()).into());
    }
    let (old, new) = if sides[1].config.build.is_some() {
        (profile_build(harness, plan, sides[0], names).await?, profile_build(harness, plan, sides[1], names).await?)
    } else {
        profile_inputs(harness, sides, names).await?
    };
    let changed_lines = touched_lines(repository, sides, [&old, &new]).await?;
    let checkout = sides[1].checkout.to_owned();
    let compare = move || {
        let mut difference = ProfilePair::new([&old, &new]).difference(&changed_lines);
        for function in difference.functions.iter_mut().chain(&mut difference.touched) {
            function.touched_inlined = touched_inlined(function, &checkout, &changed_lines[1]);
        }
        Profiled { profiles: [old, new], difference }
    };
    Ok(tokio::task::spawn_blocking(compare).await?)
}

async fn profile_build(
    harness: &Harness<'_>,
    plan: &Plan,
    side: &BuiltCompiler<'_>,
    names: &[RowName],
) -> Result<Profile> {
    (harness.progress)("building the suite, and profiling", 0, 0);
    let profiled = in_background(|| whole_build::profile(harness, plan, side, names)).await?;
    profiled.map_err(|reason| Unexplainable(reason).into())
}

async fn profile_inputs(
    harness: &Harness<'_>,
    sides: [&BuiltCompiler<'_>; 2],
    names: &[RowName],
) -> Result<(Profile, Profile)> {
    let files = names.iter().map(|name| harness.trials(sides, name)).collect::<Result<Vec<_>>>()?;
    let slots = execution_slots(largest_memory_kib(&files).await?);
    let done = AtomicU64::new(0);
    let on_done = || (harness.progress)("profiling", done.fetch_add(1, Ordering::Relaxed) + 1, 2 * files.len() as u64);
    (harness.progress)("profiling", 0, 2 * files.len() as u64);
    tokio::try_join!(profile_side(&files, 0, &slots, &on_done), profile_side(&files, 1, &slots, &on_done))
}

/// Runs each compiler on each file without valgrind, which also shows a failure quickly.
async fn largest_memory_kib(files: &[FileTrials<'_>]) -> Result<u64> {
    let mut largest = 0;
    for file in files {
        for side in [0, 1] {
            let measured = in_background(|| file.measure(trial(file, side), Meter::Time, false)).await?;
            largest = largest.max(measured.map_err(|text| failure(file, side, &text))?["max-rss"] as u64);
        }
    }
    Ok(largest)
}

async fn profile_side(
    files: &[FileTrials<'_>],
    side: usize,
    slots: &Semaphore,
    on_done: &(dyn Fn() + Sync),
) -> Result<Profile> {
    let Some(first) = files.first() else { return Ok(Profile::default()) };
    let mut executions = Vec::new();
    for file in files {
        executions.push(record(file, side, slots, on_done));
    }
    read_recorded(try_join_all(executions).await?, first.sides[side].checkout).await
}

async fn record(
    file: &FileTrials<'_>,
    side: usize,
    slots: &Semaphore,
    on_done: &(dyn Fn() + Sync),
) -> Result<RecordedCalls> {
    let _slot = slots.acquire().await?;
    let recorded = in_background(|| file.record_calls(trial(file, side))).await?;
    on_done();
    recorded.map_err(|text| failure(file, side, &text))
}
