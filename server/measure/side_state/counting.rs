//! Counts the instructions of a side's steps, on all cores.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::Result;

use super::state::{SideState, StepState};
use crate::formats::write_profile;
use crate::git::TrackedFiles;
use crate::measure::execution::{COUNTS_FOLDER, Method};
use crate::measure::fixed_paths::FixedPaths;
use crate::measure::parallel::Capacity;
use crate::measure::process::CommandResult;
use crate::measure::side_folders::SideFolders;
use crate::measure::steps::StepKind;
use crate::measure::{recount, valgrind};
use crate::model::{ArtifactKind, INSTRUCTIONS, Meter, are_the_same_count};

/// A profile is kept for every file of every commit, so it has only this many functions.
const KEPT_FUNCTIONS: usize = 1000;

impl SideState<'_> {
    /// Counts the instructions of each of `steps` once more. `on_done` is called after each step.
    pub(in crate::measure) async fn count(
        &mut self,
        steps: &[usize],
        round: u64,
        folders: &SideFolders<'_>,
        fixed_paths: &FixedPaths,
        on_done: &(dyn Fn() + Sync),
    ) -> Result<()> {
        let capacity = Capacity::of_host();
        let mut single = Vec::new();
        for &index in steps {
            let demand = self.states[index].demand;
            if self.steps[index].kind == StepKind::Build {
                let method = Method::of(self.side.config, self.meter, round);
                self.build(index, fixed_paths, method, Some(capacity.slots_for(demand))).await?;
                on_done();
            } else if !self.states[index].has_failed {
                single.push((index, demand));
            }
        }
        let this = &*self;
        let count = |index| async move {
            let folder = folders.private(fixed_paths, index)?;
            let count = this.count_one(index, &folder.fixed_paths).await;
            on_done();
            count
        };
        for (index, mut count) in capacity.run(single, count).await? {
            // The command may write a file of a fixed name, and so may have clashed with another.
            if count.is_err() {
                count = self.count_one(index, &folders.private(fixed_paths, index)?.fixed_paths).await?;
            }
            match count {
                Ok(count) => self.add(index, [(self.steps[index].count_name().into(), count)].into()),
                Err(failure) => self.fail(index, &failure.text),
            }
        }
        Ok(())
    }

    async fn count_one(&self, index: usize, fixed_paths: &FixedPaths) -> CommandResult<f64> {
        let count = self.command(index, fixed_paths, self.meter)?.execution().count().await?;
        if count.is_ok()
            && self.states[index].counts.is_empty()
            && let Err(error) = self.keep_profile(index, fixed_paths).await
        {
            tracing::warn!("cannot keep the profile of {}: {error:#}", self.steps[index].name);
        }
        Ok(count)
    }

    /// Hands the profile that cachegrind has just written to the collector.
    async fn keep_profile(&self, index: usize, fixed_paths: &FixedPaths) -> Result<()> {
        let (Some(collector), Meter::Cachegrind, StepKind::Compile) =
            (self.collector, self.meter, self.steps[index].kind)
        else {
            return Ok(());
        };
        let sources = self.sources.get_or_init(|| async { Arc::new(TrackedFiles::of(self.side.checkout).await) });
        let sources = sources.await.clone();
        let folders = [fixed_paths.scratch.join(COUNTS_FOLDER)];
        let pending = collector.pending(ArtifactKind::Profile, index);
        let keep = move || {
            let profile = valgrind::read_profile(&folders, &sources)?.abridged(KEPT_FUNCTIONS);
            Ok(std::fs::write(pending, write_profile(&profile)?)?)
        };
        tokio::task::spawn_blocking(keep).await?
    }

    /// The steps that show whether counts repeat: a few files, and every program.
    pub(in crate::measure) fn steps_to_recount(&self) -> Vec<usize> {
        let compiled = self.working_steps(&[StepKind::Compile]).into_iter();
        let counts = BTreeMap::from_iter(compiled.map(|index| (index, self.states[index].counts.clone())));
        [recount::sample(&self.suite.inputs, &counts), self.working_steps(&[StepKind::Run])].concat()
    }

    /// Those of `steps` that work and have fewer than `times` counts. A whole build counts its files again by itself.
    pub(in crate::measure) fn counted_less_than(&self, steps: &[usize], times: usize) -> Vec<usize> {
        let lacks_counts = |state: &StepState| !state.has_failed && (1..times).contains(&state.counts.len());
        steps.iter().copied().filter(|&index| self.states.get(index).is_some_and(lacks_counts)).collect()
    }

    pub(in crate::measure) fn counts_vary(&self, kinds: &[StepKind]) -> bool {
        self.working_steps(kinds).into_iter().any(|index| match self.steps[index].kind {
            StepKind::Build => self.results.clone().finish().has_varying_counts_of(INSTRUCTIONS),
            _ => !are_the_same_count(&self.states[index].counts),
        })
    }
}
