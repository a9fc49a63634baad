//! The context of builds and measurements. Its methods are in `build.rs` and `groups.rs`.

use std::path::Path;
use std::sync::Arc;

use super::artifacts::ArtifactCollector;
use super::log::OutputLog;
use super::meter::ChosenMeter;
use super::toolchain::Toolchain;
use crate::model::Catalog;

pub(super) const WAITING: &str = "waiting for the host";

/// Where and how builds and measurements take place. Dropping the future of any method kills the processes that the
/// method has started.
pub(crate) struct Harness<'a> {
    /// A folder that the caller provides for outputs and for the unpacked suite.
    pub scratch: &'a Path,
    pub machine: &'a str,
    pub meter: ChosenMeter,
    /// The toolchain as it was before anything was built.
    pub toolchain: &'a Toolchain,
    /// Globs for the benchmarks to measure. An empty list selects all benchmarks.
    pub benchmarks: &'a [String],
    /// Globs for the files to measure within those benchmarks. An empty list selects all files.
    pub files: &'a [String],
    /// The project's declarations of its metrics.
    pub catalog: Arc<Catalog>,
    /// Collects the artifacts of the last side of each group.
    pub collector: Option<&'a ArtifactCollector>,
    /// This is called with the current activity, the number of its steps that are done, and the total number of its
    /// steps.
    pub progress: &'a (dyn Fn(&str, u64, u64) + Sync),
    /// Builds write their output to this log.
    pub log: &'a OutputLog,
}
