//! Reads a result file, or a folder of them.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::reader::{ImportReader, run_key};
use crate::formats::{FileContents, ResultFormat, ResultReader, is_unrelated_json, join_repeats, write_records};
use crate::measure::read_with_limit;
use crate::model::{Commit, Run, limits};
use crate::protocol::{CommitRecord, Record};

const EXTENSIONS: [&str; 4] = ["json", "csv", "tsv", "stats"];
/// A table of a whole history is read at once.
const TABLE_BYTES: usize = 16 * limits::BODY_BYTES;

fn runs(reader: &mut ImportReader, bytes: &[u8], unnamed: Option<&str>) -> Result<(Vec<Run>, ResultFormat)> {
    let reading = ResultReader { overrides: &reader.overrides, columns: &reader.columns, unnamed };
    let FileContents { runs, tool, omissions } = reading.file(bytes)?;
    reader.omissions.add_all(omissions);
    Ok((join_repeats(runs)?, tool))
}

pub(super) fn read(reader: &mut ImportReader, source: &Path) -> Result<()> {
    if source.is_dir() {
        return read_folder(reader, source);
    }
    let (mut runs, _) = runs(reader, &read_with_limit(source, TABLE_BYTES)?, None)?;
    if runs.iter().all(|run| run.commit.time.is_some()) {
        // The oldest run goes first, so that each commit extends the history at its end. Runs with the same time keep
        // the table's order, which is reversed if the table lists the newest run first.
        if runs.first().map(|run| run.commit.time) > runs.last().map(|run| run.commit.time) {
            runs.reverse();
        }
        runs.sort_by_key(|run| run.commit.time);
    }
    reader.progress.set_length(runs.len() as u64);
    for run in runs {
        let line = write_records([Record::Run(run.clone())])?;
        reader.add_piece(&[&line], |reader| reader.encode_runs(vec![run]))?;
        reader.progress.inc(1);
    }
    Ok(())
}

/// If a file names no commit, the file's stem is taken as the commit.
fn read_folder(reader: &mut ImportReader, folder: &Path) -> Result<()> {
    let is_hidden = |entry: &walkdir::DirEntry| entry.depth() > 0 && entry.file_name().as_encoded_bytes()[0] == b'.';
    let entries = walkdir::WalkDir::new(folder).follow_links(true).into_iter().filter_entry(|entry| !is_hidden(entry));
    let mut files: Vec<PathBuf> = entries.map(|entry| Ok(entry?.into_path())).collect::<Result<_>>()?;
    let is_result = |extension: &std::ffi::OsStr| EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known));
    files.retain(|file| file.is_file() && file.extension().is_some_and(is_result));
    ensure!(!files.is_empty(), "the folder holds no file that ends in .{}", EXTENSIONS.join(", ."));
    files.sort_by_cached_key(|file| natural_order(&file.to_string_lossy()));
    reader.progress.set_length(files.len() as u64);
    let mut revisions = BTreeMap::new();
    let mut first_files = BTreeMap::new();
    let mut skipped = HashSet::new();
    for file in &files {
        let mut read = || {
            let bytes = read_with_limit(file, limits::BODY_BYTES)?;
            let stem = file.file_stem().unwrap_or_default();
            let name = file.strip_prefix(folder)?;
            if is_unrelated_json(&bytes) {
                reader.omissions.add("JSON that holds no results", name.display());
                return Ok(());
            }
            let (runs, tool) = runs(reader, &bytes, Some(&stem.to_string_lossy()))?;
            for run in runs.iter().filter(|run| *run.commit.hash == *stem) {
                let first = *first_files.entry((stem, run.stream.clone())).or_insert(file);
                ensure!(
                    first.parent() == file.parent(),
                    "{} would be of the commit `{}` too; name each file after its own, or import the folders one by one",
                    first.display(),
                    run.commit.hash
                );
            }
            if matches!(tool, ResultFormat::Lnt1 | ResultFormat::Lnt2) {
                revisions.extend(runs.iter().map(|run| (natural_order(&run.commit.hash), run.commit.hash.clone())));
            }
            // A new file adds samples to the runs of the files that were imported before, but an edited file must not.
            let name = name.as_os_str().as_encoded_bytes();
            let keys = Vec::from_iter(runs.iter().map(run_key));
            if !reader.is_stored(&[name]) {
                reader.sent.extend(keys.iter().filter(|key| skipped.contains(*key)).cloned());
            }
            let piece = [&bytes, stem.as_encoded_bytes()];
            if reader.is_stored(&piece) {
                skipped.extend(keys);
            }
            reader.add_piece(&piece, |reader| Ok([reader.encode_runs(runs)?, reader.stored_marker(&[name])?].concat()))
        };
        read().with_context(|| file.strip_prefix(folder).unwrap_or(file).display().to_string())?;
        reader.progress.inc(1);
    }
    chain(reader, &Vec::from_iter(revisions.into_values()))
}

/// Makes each revision the parent of the next. LNT orders its history by revision number, and not by time of
/// measurement.
fn chain(reader: &mut ImportReader, revisions: &[String]) -> Result<()> {
    if !revisions.iter().all(|revision| revision.chars().all(|c| c.is_ascii_digit() || c == '.')) {
        return Ok(());
    }
    for pair in revisions.windows(2) {
        let commit = Commit { hash: pair[1].clone(), parent: Some(pair[0].clone()), ..Commit::default() };
        let record = Record::Commit(CommitRecord { commit: (&commit).into(), arrived: None, fork: None });
        reader.add_piece(&[pair[0].as_bytes(), pair[1].as_bytes()], |_| write_records([record]))?;
    }
    Ok(())
}

/// Sorts `r9` before `r10`.
fn natural_order(name: &str) -> Vec<(usize, Vec<u8>)> {
    let stretches = name.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
    stretches.map(|stretch| (if stretch[0].is_ascii_digit() { stretch.len() } else { 0 }, stretch.to_vec())).collect()
}
