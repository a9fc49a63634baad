//! Measures groups of sides under the host lock. A group is one config: one compiler, or a base and a new compiler.

use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};

use super::harness::{Harness, WAITING};
use super::host::MeasurementLock;
use super::rounds::Rounds;
use super::side::BuiltCompiler;
use super::valgrind;
use crate::analysis::Goal;
use crate::model::{Meter, Plan, Run};

impl Harness<'_> {
    /// Returns one run for each side of each group. A group of two sides is measured until it reaches the `goal`. The
    /// groups share the goal's time limit.
    pub(crate) async fn measure(
        &self,
        plan: &Plan,
        groups: &[Vec<BuiltCompiler<'_>>],
        goal: &Goal,
    ) -> Result<Vec<Run>> {
        (self.progress)(WAITING, 0, 0);
        let mut host_lock = MeasurementLock::take().await?;
        let started = Instant::now();
        let mut runs = Vec::new();
        for (index, sides) in groups.iter().enumerate() {
            let pairs_left = groups[index..].iter().filter(|sides| sides.len() > 1).count().max(1);
            let time = Duration::from_secs(goal.seconds).saturating_sub(started.elapsed()) / pairs_left as u32;
            let measured = self.measure_group(plan, sides, goal, time, &mut host_lock);
            let name = sides.last().map(|side| side.name).unwrap_or_default();
            runs.extend(measured.await.with_context(|| format!("cannot measure config {name}"))?);
        }
        host_lock.check()?;
        ensure!(
            self.toolchain.find_again(plan).await?.list() == self.toolchain.list(),
            "the toolchain changed during the measurement"
        );
        Ok(runs)
    }

    async fn measure_group(
        &self,
        plan: &Plan,
        sides: &[BuiltCompiler<'_>],
        goal: &Goal,
        time: Duration,
        host_lock: &mut MeasurementLock,
    ) -> Result<Vec<Run>> {
        match Rounds::prepare(self, self.meter.meter, plan, sides).await?.measure(goal, time, host_lock).await {
            Err(error) if self.meter.is_automatic && valgrind::cannot_run_compiler(&error) => {
                tracing::warn!("measuring with the meter `time`, since {error:#}");
                Rounds::prepare(self, Meter::Time, plan, sides).await?.measure(goal, time, host_lock).await
            }
            measured => measured,
        }
    }
}
