//! Counts a side's remarks, and hands its artifacts to the collector.

use std::collections::BTreeMap;

use anyhow::Result;

use super::state::SideState;
use crate::measure::artifacts::MeasuredInput;
use crate::measure::fixed_paths::FixedPaths;
use crate::measure::parallel::Capacity;
use crate::measure::side_folders::SideFolders;
use crate::measure::steps::StepKind;
use crate::model::{ArtifactKind, Meter};

impl SideState<'_> {
    /// Counts each input's remarks, and collects the artifacts.
    pub(in crate::measure) async fn collect_remarks_and_artifacts(
        &mut self,
        folders: &SideFolders<'_>,
        fixed_paths: &FixedPaths,
    ) -> Result<()> {
        let compiled = self.working_steps(&[StepKind::Compile]);
        let mut problems = BTreeMap::new();
        if !self.side.config.remarks.is_empty() {
            let this = &*self;
            let count = |index| async move {
                let folder = folders.private(fixed_paths, index)?;
                let file = folder.fixed_paths.scratch.join("remarks.yaml");
                let counts =
                    this.command(index, &folder.fixed_paths, Meter::Time)?.execution().count_remarks(&file).await?;
                if let Some(collector) = this.collector {
                    // Remarks that cannot be kept must not fail the measurement.
                    let _ = std::fs::rename(file, collector.pending(ArtifactKind::Remarks, index));
                }
                anyhow::Ok(counts)
            };
            let steps = compiled.iter().map(|&index| (index, self.states[index].demand)).collect();
            for (index, counts) in Capacity::of_host().run(steps, count).await? {
                match counts {
                    Ok(counts) => self.add(index, counts),
                    Err(failure) => {
                        let problem = format!("with the `remarks` arguments, the compiler {}", failure.text);
                        tracing::warn!("{} has no counts of remarks, since {problem}", self.steps[index].name);
                        problems.insert(index, problem);
                    }
                }
            }
        }
        let Some(collector) = self.collector else { return Ok(()) };
        for index in compiled {
            let remarks_problem = problems.get(&index).map(String::as_str);
            let name = &self.steps[index].name;
            collector.collect(&MeasuredInput { config: self.side.name, index, name, remarks_problem }).await;
        }
        for index in 0..self.steps.len() {
            collector.discard(index);
        }
        Ok(())
    }
}
