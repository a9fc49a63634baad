//! Learns which programs and libraries a side's steps load.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;

use anyhow::Result;

use super::state::SideState;
use crate::measure::fixed_paths::FixedPaths;
use crate::measure::steps::StepKind;
use crate::measure::{program, whole_build};
use crate::model::{Meter, setup_key};

impl SideState<'_> {
    /// Returns the steps to trace. A compiler starts different programs for different languages, so there is one for
    /// each file extension: the smallest input that has not failed. One link and all the programs follow.
    fn to_trace(&self) -> Vec<usize> {
        const MAX_KINDS: usize = 4;
        let mut smallest = BTreeMap::new();
        for index in self.working_steps(&[StepKind::Compile]) {
            let path = self.suite.folder.join(self.steps[index].name.to_string());
            let bytes = path.metadata().map_or(u64::MAX, |metadata| metadata.len());
            let known = smallest.entry(path.extension().map(OsString::from)).or_insert((bytes, index));
            *known = (bytes, index).min(*known);
        }
        let compiles = smallest.into_values().take(MAX_KINDS).map(|(_, index)| index);
        let link = self.working_steps(&[StepKind::Link]).into_iter().take(1);
        compiles.chain(link).chain(self.working_steps(&[StepKind::Run])).collect()
    }

    /// Adds to the setup what the steps take from outside the checkout and the suite, and gives each program its digest.
    pub(in crate::measure) async fn trace(&mut self, fixed_paths: FixedPaths) -> Result<()> {
        let config = self.side.config;
        let mut traced = BTreeSet::from_iter(whole_build::traced(&fixed_paths));
        for index in self.to_trace() {
            let command = self.command(index, &fixed_paths, Meter::Time)?;
            let files = command.execution().trace().await?;
            if self.states[index].program.is_some() {
                let digest = program::digest(&command.execution(), &files, &fixed_paths, config);
                self.states[index].program.get_or_insert_default().digest = digest;
            }
            traced.extend(files);
        }
        // valgrind counts as part of the toolchain, because it decides which of the C library's routines run.
        if self.meter == Meter::Cachegrind
            && let Ok(valgrind) = which::which("valgrind")
        {
            traced.insert(valgrind.display().to_string());
        }
        let own = [fixed_paths.checkout, fixed_paths.suite, fixed_paths.scratch];
        let toolchain = self.harness.toolchain.clone();
        let config = config.clone();
        let read = move || {
            [
                (setup_key::TOOLCHAIN.into(), toolchain.list_for(&config)),
                (setup_key::LOADED.into(), toolchain.list_loaded(&Vec::from_iter(traced), &own)),
            ]
        };
        self.setup.extend(tokio::task::spawn_blocking(read).await?);
        Ok(())
    }
}
