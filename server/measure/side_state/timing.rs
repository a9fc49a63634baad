//! Times the steps of a side, and keeps the outputs that later steps need.

use std::time::Instant;

use anyhow::Result;

use super::state::SideState;
use crate::measure::execution::{Method, MetricValues};
use crate::measure::fixed_paths::FixedPaths;
use crate::measure::steps::StepKind;
use crate::measure::{command, whole_build};
use crate::model::{ArtifactKind, Meter, RUN, RowName};

/// The processor time of a command that uses one core exceeds its elapsed time by at most this factor.
const ONE_CORE: f64 = 1.02;

fn has_used_several_cores(metrics: &MetricValues) -> bool {
    let find = |name: &str| metrics.get(name).or(metrics.get(&format!("{RUN}{name}")));
    find("task-clock")
        .zip(find("wall-time"))
        .is_none_or(|(milliseconds, seconds)| milliseconds / 1e3 > ONE_CORE * seconds)
}

impl SideState<'_> {
    pub(in crate::measure) fn needs_several_cores(&self, index: usize) -> bool {
        self.states.get(index).is_some_and(|state| state.needs_several_cores)
    }

    /// Times a step, unless it has failed or cannot be reached. Returns whether there is anything to count.
    pub(in crate::measure) async fn time(
        &mut self,
        index: usize,
        round: u64,
        core: Option<usize>,
        fixed_paths: &FixedPaths,
    ) -> Result<bool> {
        let lacks_output = |&other: &usize| match self.steps[other].kind {
            // A build may go on after a file has failed, and still make its programs.
            StepKind::Build => self.is_build_unfinished,
            _ => self.states[other].has_failed,
        };
        let is_unreachable = self.steps[index].needs.iter().any(lacks_output);
        self.states[index].has_failed |= is_unreachable;
        if self.states[index].has_failed {
            return Ok(false);
        }
        // Instructions under valgrind are counted apart from the timed executions.
        let meter = if self.meter == Meter::Cachegrind { Meter::Time } else { self.meter };
        let kind = self.steps[index].kind;
        if kind == StepKind::Build {
            self.build(index, fixed_paths, Method::of(self.side.config, meter, round), None).await?;
            return Ok(true);
        }
        let config = self.side.config;
        let next_command = if kind == StepKind::Link { &config.run } else { &config.link };
        let is_needed = round == 0 && !next_command.is_empty();
        let collector = self.collector.filter(|_| round == 0 && kind == StepKind::Compile);
        let artifact = collector.map(|collector| collector.pending(ArtifactKind::Output, index));
        let kept = if is_needed { Some(command::kept_output(fixed_paths, index)) } else { artifact.clone() };

        let command = self.command(index, fixed_paths, meter)?.on_core(core);
        let measured = command.measure(kept.as_deref()).await?;
        let printed = std::mem::take(&mut *command.printed.bytes());
        match measured {
            Ok(metrics) => {
                self.states[index].needs_several_cores |= has_used_several_cores(&metrics);
                self.add(index, metrics);
            }
            Err(failure) => {
                self.fail(index, &failure.text);
                return Ok(false);
            }
        }
        match (kind, kept) {
            (StepKind::Run, _) => self.check_output(index, &printed)?,
            (StepKind::Compile, Some(kept)) if is_needed => {
                if let Some(artifact) = artifact {
                    // An output that cannot be kept must not fail the measurement.
                    let _ = std::fs::hard_link(&kept, artifact);
                }
                self.states[index].output = Some(command::name_for_linking(&kept)?);
            }
            (_, kept) if is_needed => self.states[index].output = kept,
            _ => {}
        }
        if kind == StepKind::Run && round == 0 {
            self.programs_ran = Some(Instant::now());
        }
        Ok(!self.states[index].has_failed)
    }

    /// With `counting_slots`, the build only counts instructions, in that many compilers at once.
    pub(super) async fn build(
        &mut self,
        index: usize,
        fixed_paths: &FixedPaths,
        method: Method,
        counting_slots: Option<usize>,
    ) -> Result<()> {
        let results =
            whole_build::measure(self.harness, self.plan, self.side, fixed_paths, method, counting_slots).await?;
        self.results.add_all(&results);
        self.states[index].has_failed |= !results.failures.is_empty();
        self.is_build_unfinished |= results.names.iter().any(RowName::is_unfinished_build);
        for &value in results.columns.get("max-rss").iter().flat_map(|column| &column.values) {
            self.states[index].note("max-rss", value);
        }
        Ok(())
    }
}
