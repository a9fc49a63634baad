//! Reads the data folder of LLVM's compile-time tracker.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::reader::ImportReader;
use crate::formats::{tracker, write_records};
use crate::measure::read_with_limit;
use crate::model::{Commit, limits, short_hash};
use crate::protocol::{CommitRecord, Record};

pub(super) const EXPERIMENTS: &str = "experiments";
/// The branch of a measured commit that no branch lists any more.
const UNLISTED: &str = "experiment";
const SUMMARY: &str = "summary.json";
const STATS: &str = "stats.msgpack.gz";
/// The list holds some 200 bytes for each commit.
const LIST_BYTES: usize = 16 * limits::BODY_BYTES;

/// Returns the folder of each measured commit, by the commit's hash.
fn experiments(data: &Path) -> Result<BTreeMap<String, PathBuf>> {
    let root = data.join(EXPERIMENTS);
    let mut folders = BTreeMap::new();
    for entry in walkdir::WalkDir::new(&root).min_depth(2).max_depth(2) {
        let folder = entry?.into_path();
        if folder.is_dir() {
            folders.insert(folder.strip_prefix(&root)?.to_string_lossy().replace('/', ""), folder);
        }
    }
    Ok(folders)
}

pub(super) fn read(reader: &mut ImportReader, data: &Path) -> Result<()> {
    ensure!(reader.overrides.config.is_none(), "the tracker's data keeps its configs");
    let list = read_with_limit(&data.join("commits.json"), LIST_BYTES).and_then(|bytes| tracker::read_commits(&bytes));
    let mut folders = experiments(data)?;
    let listed = list.context("commits.json")?.into_iter().map(|commit| (folders.remove(&commit.hash), commit));
    let mut commits: Vec<(Option<PathBuf>, Commit)> = listed.collect();
    let unlisted = |hash| Commit { hash, branch: Some(UNLISTED.into()), ..Commit::default() };
    commits.extend(folders.into_iter().map(|(hash, folder)| (Some(folder), unlisted(hash))));
    reader.progress.set_length(commits.len() as u64);
    for (folder, commit) in commits {
        let file = |name: &str| {
            let path = folder.as_ref().map(|folder| folder.join(name)).filter(|path| path.exists());
            path.map(|path| read_with_limit(&path, limits::BODY_BYTES).with_context(|| path.display().to_string()))
        };
        let summary = file(SUMMARY).transpose()?;
        let stats = file(STATS).transpose()?;
        if let Some(folder) = &folder {
            if summary.is_none() {
                reader.omissions.add("without a summary.json", format!("the results of {}", short_hash(&commit.hash)));
            }
            for entry in folder.read_dir()? {
                let name = entry?.file_name();
                if name != SUMMARY && name != STATS {
                    reader.omissions.add("files that hold no results", name.display());
                }
            }
        }
        let record = Record::Commit(CommitRecord { commit: (&commit).into(), arrived: None, fork: None });
        let described = write_records([record])?;
        let parts = [&described, summary.as_deref().unwrap_or_default(), stats.as_deref().unwrap_or_default()];
        let read = |reader: &mut ImportReader| {
            let runs = summary.as_ref().map(|summary| {
                tracker::read_runs(&commit, summary, stats.as_deref(), &reader.overrides, &mut reader.omissions)
            });
            let runs = runs.transpose().with_context(|| format!("commit {}", commit.hash))?.unwrap_or_default();
            Ok([described.clone(), reader.encode_runs(runs)?].concat())
        };
        reader.add_piece(&parts, read)?;
        reader.progress.inc(1);
    }
    Ok(())
}
