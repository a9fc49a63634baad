//! Puts captured or imported benchmarks into a suite's folder.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::collector::Benchmarks;

/// This file marks a benchmark's folder as the result of a capture, so a later capture may replace the folder.
const MARK: &str = ".captured";

/// Checks before a long build that `suite`, and its folder `benchmark`, can be written.
pub(crate) fn check(suite: &Path, benchmark: Option<&str>) -> Result<()> {
    let suite = std::path::absolute(suite)?;
    let existing = suite.ancestors().find(|folder| folder.exists()).unwrap_or(&suite);
    tempfile::tempfile_in(existing).with_context(|| format!("cannot write the suite {}", suite.display()))?;
    benchmark.map_or(Ok(()), |name| ensure_replaceable(&suite.join(name)))
}

fn ensure_replaceable(folder: &Path) -> Result<()> {
    let is_empty = fs::read_dir(folder).is_ok_and(|mut entries| entries.next().is_none());
    ensure!(
        fs::symlink_metadata(folder).is_err() || is_empty || folder.join(MARK).exists(),
        "{} exists and is not from a capture or an import; choose another --name or --out",
        folder.display()
    );
    Ok(())
}

/// Each benchmark appears in one step and replaces its earlier capture. The suite's other benchmarks stay.
pub(crate) fn store(benchmarks: &Benchmarks, suite: &Path) -> Result<()> {
    for name in benchmarks.keys() {
        ensure_replaceable(&suite.join(name))?;
    }
    let write = || -> Result<()> {
        fs::create_dir_all(suite)?;
        // The staging folder is hidden, so it is not part of the suite.
        let staging = tempfile::Builder::new().prefix(".capture-").tempdir_in(suite)?;
        let new = staging.path().join("new");
        let old = staging.path().join("old");
        fs::create_dir(&old)?;
        for (benchmark, files) in benchmarks {
            let folder = new.join(benchmark);
            fs::create_dir_all(&folder)?;
            fs::write(folder.join(MARK), "")?;
            for (name, source) in files {
                fs::create_dir_all(folder.join(name).with_file_name(""))?;
                fs::copy(source, folder.join(name)).with_context(|| format!("{benchmark}/{name}"))?;
                fs::File::open(folder.join(name))?.sync_all()?;
            }
        }
        for benchmark in benchmarks.keys() {
            let folder = suite.join(benchmark);
            if folder.exists() {
                fs::rename(&folder, old.join(benchmark))?;
            }
            fs::rename(new.join(benchmark), &folder)?;
        }
        Ok(())
    };
    write().with_context(|| format!("cannot write the suite {}", suite.display()))
}
