//! Prepares the environment for a build, and afterwards sorts the IR that the build left into benchmarks.

use std::collections::{BTreeMap, HashSet};
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use tempfile::TempDir;

use super::compilers::{self, Compilers};
use super::inbox::{CapturedCommand, Inbox};
use super::names;
use super::request::{CaptureRequest, INBOX_VARIABLE, PACKAGE_VARIABLE};
use crate::model::digest;

/// For each benchmark, the name of each file and the path to copy it from.
pub(crate) type Benchmarks = BTreeMap<String, Vec<(String, PathBuf)>>;

/// Files sort by these fields in this order, so their names do not depend on the order of a parallel build.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct IrFile {
    source: String,
    object: String,
    /// The digest of the IR.
    content: String,
    ir: PathBuf,
}

pub(crate) struct Capture {
    folder: TempDir,
    /// The variables to set for the build.
    pub environment: Vec<(&'static str, OsString)>,
}

impl Capture {
    /// The IR is collected in a new folder within `scratch`.
    pub(crate) fn new(compilers: &Compilers, request: &CaptureRequest, scratch: &Path) -> Result<Capture> {
        let folder = tempfile::Builder::new().prefix("optrack-").tempdir_in(std::path::absolute(scratch)?);
        let folder = folder.with_context(|| format!("cannot write to {}", scratch.display()))?;
        Inbox::at(folder.path()).write_request(request)?;
        let mut environment = compilers::install(compilers)?;
        environment.extend([
            (INBOX_VARIABLE, folder.path().into()),
            // Under `cargo run`, our own package's name would be mistaken for the build's.
            (PACKAGE_VARIABLE, "".into()),
            // A hit in the cache would hide a file.
            ("CCACHE_DISABLE", "1".into()),
        ]);
        Ok(Capture { folder, environment })
    }

    pub(crate) fn files_so_far(&self) -> usize {
        Inbox::at(self.folder.path()).count()
    }

    /// Returns the inbox of a build that has ended.
    fn checked_inbox(&self) -> Result<Inbox> {
        let inbox = Inbox::at(self.folder.path());
        if let Some(failure) = inbox.failure() {
            bail!(failure);
        }
        ensure!(
            inbox.was_called(),
            "nothing was captured: the build never ran CC or CXX. Either it is up to date (clean it first), or it \
             ignores them (a Makefile that sets CC needs `make -e`; CMake and configure read them only when they \
             first set a folder up, so capture that step too)"
        );
        Ok(inbox)
    }

    /// Returns the commands that were recorded in place of IR.
    pub(crate) fn commands(&self) -> Result<Vec<CapturedCommand>> {
        self.checked_inbox()?.commands()
    }

    /// Sorts the IR files into benchmarks. `name_of` is given a file's cargo package, if it has a package, and returns
    /// the benchmark's name. The paths are valid while this value lives.
    pub(crate) fn finish(&self, name_of: impl Fn(Option<&str>) -> String) -> Result<Benchmarks> {
        let inbox = self.checked_inbox()?;
        let mut groups = BTreeMap::<String, Vec<IrFile>>::new();
        for (unit, ir) in inbox.units()? {
            let benchmark = names::visible(&name_of(unit.package.as_deref().filter(|name| !name.is_empty())));
            let content = digest([std::fs::read(&ir)?]);
            groups.entry(benchmark).or_default().push(IrFile { source: unit.source, object: unit.object, content, ir });
        }
        ensure!(
            !groups.is_empty(),
            "nothing was captured: the build ran CC or CXX, but only to test the compiler, to preprocess or to link. \
             Either its objects are up to date (clean it first), or the command only configures"
        );
        let mut benchmarks = Benchmarks::new();
        for (benchmark, mut units) in groups {
            units.sort();
            let mut seen = HashSet::new();
            units.retain(|unit| seen.insert((unit.source.clone(), unit.content.clone())));
            let names = names::file_names(&Vec::from_iter(units.iter().map(|unit| unit.source.as_str())));
            benchmarks.insert(benchmark, names.into_iter().zip(units.into_iter().map(|unit| unit.ir)).collect());
        }
        Ok(benchmarks)
    }
}
