//! Collecting the IR of a build, by standing in for its C and C++ compilers.
//!
//! The build runs the scripts of [`compilers`], which start a [`wrapper`] for each command. The wrappers leave IR in
//! an [`inbox`]. Only when the build has ended do the files get their [`names`] and go to their [`destination`].

mod clang;
mod compilers;
pub(crate) mod destination;
mod inbox;
pub(super) mod invocation;
mod names;
pub(super) mod response;
pub(crate) mod wrapper;

use std::collections::{BTreeMap, HashSet};
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
pub(crate) use clang::Clang;
use inbox::Inbox;
use serde::{Deserialize, Serialize};
use tempfile::TempDir;

use crate::model::digest;

const INBOX_VARIABLE: &str = "OPTRACK_CAPTURE";
/// Cargo sets it for build scripts.
const PACKAGE_VARIABLE: &str = "CARGO_PKG_NAME";

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Request {
    /// Follow the build's own flags when IR is made.
    pub ir_flags: Vec<String>,
    /// Follow them when the build's objects are made.
    pub object_flags: Vec<String>,
    /// Leave the build's `-g…` out of the IR's flags. After `-gdwarf-4`, even `-g0` leaves a trace in the module.
    pub no_debug_flags: bool,
    /// Spell the paths in and beside the compiler's working folder as relative ones, to keep them out of the IR.
    pub relative_paths: bool,
}

/// For each benchmark, its files' names and where their IR is, as long as the [`Capture`] lives.
pub(crate) type Benchmarks = BTreeMap<String, Vec<(String, PathBuf)>>;

pub(crate) struct Capture {
    folder: TempDir,
    /// What to set for the build.
    pub environment: Vec<(&'static str, OsString)>,
}

impl Capture {
    /// The IR waits in a new folder within `scratch`.
    pub(crate) fn new(clang: &Clang, request: &Request, scratch: &Path) -> Result<Capture> {
        let folder = tempfile::Builder::new().prefix("optrack-").tempdir_in(std::path::absolute(scratch)?);
        let folder = folder.with_context(|| format!("cannot write to {}", scratch.display()))?;
        Inbox::at(folder.path()).write_request(request)?;
        let mut environment = compilers::install(clang)?;
        environment.extend([
            (INBOX_VARIABLE, folder.path().into()),
            // Under `cargo run`, ours would pass for the build's.
            (PACKAGE_VARIABLE, "".into()),
            // A hit in the cache would hide a file.
            ("CCACHE_DISABLE", "1".into()),
        ]);
        Ok(Capture { folder, environment })
    }

    pub(crate) fn files_so_far(&self) -> usize {
        Inbox::at(self.folder.path()).count()
    }

    /// Sorts what the build compiled into benchmarks, which `name_of` names by the cargo package, if there is one.
    pub(crate) fn finish(&self, name_of: impl Fn(Option<&str>) -> String) -> Result<Benchmarks> {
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
        let mut groups = BTreeMap::<_, Vec<_>>::new();
        for (unit, ir) in inbox.units()? {
            let benchmark = names::visible(&name_of(unit.package.as_deref().filter(|name| !name.is_empty())));
            let content = digest([std::fs::read(&ir)?]);
            groups.entry(benchmark).or_default().push((unit.source, unit.object, content, ir));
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
            units.retain(|(source, _, content, _)| seen.insert((source.clone(), content.clone())));
            let names = names::file_names(&Vec::from_iter(units.iter().map(|(source, ..)| source.as_str())));
            benchmarks.insert(benchmark, names.into_iter().zip(units.into_iter().map(|(.., ir)| ir)).collect());
        }
        Ok(benchmarks)
    }
}
