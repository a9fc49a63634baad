//! Reads the result files and folders that are named on the command line.

use std::path::Path;

use anyhow::{Context, Result, ensure};

use crate::formats::{Folder, Reading, Tool, join_repeats};
use crate::measure::{contents_up_to, whole};
use crate::model::{Run, limits, some_of};

/// The runs, and the tool that wrote them.
pub(super) fn read(path: &Path, reading: &Reading) -> Result<(Vec<Run>, Tool)> {
    let read = || {
        if !path.is_dir() {
            return reading.file(&contents(path)?);
        }
        if !is_measured_build(path)
            && let Some(folder) = statistics_and_traces(path)?
        {
            return Ok((vec![reading.folder(folder)?], Tool::Statistics));
        }
        let runs = join_repeats(whole::read_folder(path, reading.overrides)?)?;
        ensure!(!runs.is_empty(), "the folder holds no statistics, no traces and no results of `optrack measure`");
        Ok((runs, Tool::Optrack))
    };
    read().with_context(|| format!("cannot read {}", path.display()))
}

pub(super) fn is_measured_build(folder: &Path) -> bool {
    folder.join(whole::step::LOCK_FILE).is_file()
}

fn contents(path: &Path) -> Result<Vec<u8>> {
    contents_up_to(path, limits::BODY_BYTES)
}

/// Each file's path, without its extension, names its benchmark. `None` if there is no such file.
fn statistics_and_traces(root: &Path) -> Result<Option<Folder>> {
    let (mut folder, mut others) = (Folder::default(), Vec::new());
    for entry in walkdir::WalkDir::new(root).sort_by_file_name() {
        let path = entry?.into_path();
        if path.is_file() && path.extension().is_some_and(|extension| extension == "json" || extension == "stats") {
            let name = path.strip_prefix(root)?;
            let added =
                contents(&path).and_then(|bytes| folder.add(&name.with_extension("").to_string_lossy(), &bytes));
            others.extend((!added.with_context(|| name.display().to_string())?).then(|| name.display().to_string()));
        }
    }
    if folder.is_empty() {
        return Ok(None);
    }
    if !others.is_empty() {
        let others = crate::report::printable(&some_of(others));
        eprintln!("Left out of {}, being neither statistics nor traces: {others}.", root.display());
    }
    Ok(Some(folder))
}
