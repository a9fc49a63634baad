//! Holds what a [`Harness`] borrows while a command measures on this machine.

use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use indicatif::ProgressBar;
use tempfile::TempDir;

use crate::cli::terminal::progress_bar;
use crate::measure::{ChosenMeter, Harness, OutputLog, Toolchain};
use crate::model::{DEFAULT_NAME, Plan};
use crate::report::printable;

type ShowProgress = Box<dyn Fn(&str, u64, u64) + Sync>;

pub(crate) struct Session {
    scratch: TempDir,
    toolchain: Toolchain,
    log: OutputLog,
    bar: ProgressBar,
    show_progress: ShowProgress,
}

impl Session {
    pub(crate) async fn start(plan: &Plan, working_tree: Option<&Path>) -> Result<Session> {
        let bar = progress_bar(String::new())?;
        let shown = bar.clone();
        Ok(Session {
            scratch: tempfile::Builder::new().prefix("optrack-").tempdir()?,
            toolchain: Toolchain::find(plan, working_tree).await?,
            log: OutputLog::for_builds(),
            bar,
            show_progress: Box::new(move |activity, done, all| {
                shown.set_message(activity.to_owned());
                shown.set_length(all);
                shown.set_position(done);
            }),
        })
    }

    /// Prints a line on standard error, above the progress bar.
    pub(crate) fn say(&self, line: &str) {
        self.bar.suspend(|| eprintln!("{}", printable(line)));
    }

    pub(crate) fn hide_bar(&self) {
        self.bar.finish_and_clear();
    }

    pub(crate) fn shows_bar(&self) -> bool {
        !self.bar.is_hidden()
    }

    /// A harness for the whole suite, with no declarations of metrics.
    pub(crate) fn harness(&self, meter: ChosenMeter) -> Harness<'_> {
        Harness {
            scratch: self.scratch.path(),
            machine: DEFAULT_NAME,
            meter,
            toolchain: &self.toolchain,
            benchmarks: &[],
            files: &[],
            catalog: Arc::default(),
            collector: None,
            progress: &self.show_progress,
            log: &self.log,
        }
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        self.hide_bar();
    }
}
