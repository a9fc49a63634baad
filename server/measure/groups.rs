//! Measures groups of sides under the host lock. A group is one config: one compiler, or a base and a new compiler.

use std::time::Duration;

use anyhow::{Context, Result, ensure};

use super::harness::{Harness, WAITING};
use super::host::MeasurementLock;
use super::rounds::{MeasuredGroup, Rounds};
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
        let mut time_left = Duration::from_secs(goal.seconds);
        let mut runs = Vec::new();
        for (index, sides) in groups.iter().enumerate() {
            let pairs_left = groups[index..].iter().filter(|sides| sides.len() > 1).count().max(1);
            let measured = self.measure_group(plan, sides, goal, time_left / pairs_left as u32, &mut host_lock);
            let name = sides.last().map(|side| side.name).unwrap_or_default();
            let mut measured = measured.await.with_context(|| format!("cannot measure config {name}"))?;
            runs.append(&mut measured.runs);
            time_left = time_left.saturating_sub(measured.time_of_rounds);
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
    ) -> Result<MeasuredGroup> {
        match Rounds::prepare(self, self.meter.meter, plan, sides, host_lock).await?.measure(goal, time).await {
            Err(error) if self.meter.is_automatic && valgrind::cannot_run_compiler(&error) => {
                tracing::warn!("measuring with the meter `time`, since {error:#}");
            }
            measured => return measured,
        }
        Rounds::prepare(self, Meter::Time, plan, sides, host_lock).await?.measure(goal, time).await
    }
}
