//! Reads the result files and folders that are named on the command line.

use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use crate::formats::{FileContents, Omissions, ResultFormat, ResultReader, StatisticsFolder, join_repeats};
use crate::measure::{read_with_limit, whole_build};
use crate::model::{Run, limits};
use crate::report::printable;

/// This much of a file is enough to tell whether the file holds statistics or a trace.
const START_BYTES: u64 = 4096;

/// Returns the runs, and the tool that wrote them. Anything that is left out is listed on standard error.
pub(super) fn read(path: &Path, reading: &ResultReader) -> Result<(Vec<Run>, ResultFormat)> {
    let read = || {
        if !path.is_dir() {
            return reading.file(&read_with_limit(path, limits::FILE_BYTES)?);
        }
        if !is_measured_build(path) {
            let folder = statistics_and_traces(path)?;
            if !folder.is_empty() {
                return reading.folder(folder);
            }
        }
        let runs = join_repeats(whole_build::read_folder(path, reading.overrides)?)?;
        ensure!(!runs.is_empty(), "the folder holds no statistics, no traces and no results of `optrack measure`");
        Ok(FileContents { runs, tool: ResultFormat::Optrack, omissions: Omissions::default() })
    };
    let FileContents { runs, tool, omissions } = read().with_context(|| format!("cannot read {}", path.display()))?;
    name_omissions(path, &omissions);
    Ok((runs, tool))
}

pub(super) fn name_omissions(source: &Path, omissions: &Omissions) {
    for sentence in omissions.sentences(source.display()) {
        eprintln!("{}", printable(&sentence));
    }
}

pub(super) fn is_measured_build(folder: &Path) -> bool {
    folder.join(whole_build::step::LOCK_FILE).is_file()
}

fn statistics_and_traces(root: &Path) -> Result<StatisticsFolder> {
    let mut folder = StatisticsFolder::default();
    for entry in walkdir::WalkDir::new(root).sort_by_file_name() {
        let path = entry?.into_path();
        if path.is_file() && path.extension().is_some_and(|extension| extension == "json" || extension == "stats") {
            let name = path.strip_prefix(root)?;
            add_file(&mut folder, &path, name).with_context(|| name.display().to_string())?;
        }
    }
    Ok(folder)
}

fn add_file(folder: &mut StatisticsFolder, path: &Path, name: &Path) -> Result<()> {
    // A large project's `compile_commands.json` may be over the limit for a result file.
    if path.metadata()?.len() > limits::BODY_BYTES as u64 {
        let mut start = Vec::new();
        std::fs::File::open(path)?.take(START_BYTES).read_to_end(&mut start)?;
        if !StatisticsFolder::starts_like_a_result(&start) {
            folder.pass_over(name);
            return Ok(());
        }
    }
    folder.add_file(name, &read_with_limit(path, limits::BODY_BYTES)?)
}
