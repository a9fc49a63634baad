//! Checks what a side's programs print.

use std::time::Duration;

use anyhow::Result;

use super::state::SideState;
use crate::measure::fixed_paths::FixedPaths;
use crate::measure::program::{self, ExpectedOutput};
use crate::measure::steps::StepKind;
use crate::model::{Meter, Program};

impl SideState<'_> {
    pub(super) fn check_output(&mut self, index: usize, printed: &[u8]) -> Result<()> {
        let benchmark = &self.steps[index].name.benchmark;
        let output = match ExpectedOutput::find(self.side.config, &self.suite.folder, benchmark)? {
            Some(expected) => {
                if let Err(text) = expected.check(printed) {
                    self.fail(index, &text);
                }
                None
            }
            None if self.suite.manifests.get(benchmark).is_some_and(|manifest| manifest.ignore_output) => None,
            None => Some(program::record(printed)),
        };
        match &mut self.states[index].program {
            Some(known) => known.merge(&Program { digest: known.digest.clone(), output }),
            unknown => *unknown = Some(Program { digest: None, output }),
        }
        Ok(())
    }

    /// Runs each program without an expected output once more, to learn whether its output repeats. That happens in
    /// another second and at other addresses, because a program may print either.
    pub(in crate::measure) async fn check_that_outputs_repeat(&mut self, fixed_paths: &FixedPaths) -> Result<()> {
        for index in self.working_steps(&[StepKind::Run]) {
            let output = self.states[index].program.as_ref().and_then(|program| program.output.as_ref());
            let Some(ran) = self.programs_ran.filter(|_| output.is_some_and(|output| output.repeats)) else { continue };
            tokio::time::sleep_until((ran + Duration::from_secs(1)).into()).await;
            let command = self.command(index, fixed_paths, Meter::Time)?;
            let ended = command.execution().run_randomized().await?;
            let printed = std::mem::take(&mut *command.printed.bytes());
            match ended {
                Ok(()) => self.check_output(index, &printed)?,
                Err(failure) => self.fail(index, &failure.text),
            }
        }
        Ok(())
    }
}
