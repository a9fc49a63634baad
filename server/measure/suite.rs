//! A suite: a folder with one sub-folder per benchmark, a project to build, or the corpus or probes inside the binary.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use globset::Glob;
use rayon::prelude::*;
use walkdir::DirEntry;

use super::file_digests;
use super::file_digests::short_digest;
use super::patterns::glob_matcher;
use crate::model::{Config, RowName, SuiteSource, abridged_list, digest, limits};

#[derive(rust_embed::Embed)]
#[folder = "benchsuite/"]
struct Bundled;

/// Lists the bundled inputs, without the C sources that they were generated from.
fn bundled_inputs() -> Vec<String> {
    Bundled::iter().filter(|path| path.ends_with(".ll") || path.ends_with(".mir")).map(String::from).collect()
}

/// Where a suite's files are on this machine.
enum SuiteLocation {
    Binary,
    Generated,
    Folder(PathBuf),
}

impl SuiteLocation {
    fn of(config: &Config) -> Result<SuiteLocation> {
        Ok(match &config.suite {
            SuiteSource::Bundled => SuiteLocation::Binary,
            SuiteSource::BundledProbes => SuiteLocation::Generated,
            SuiteSource::Real => SuiteLocation::Folder(super::real::folder()?),
            SuiteSource::Folder(folder) => SuiteLocation::Folder(folder.clone()),
        })
    }
}

pub(super) struct Suite {
    pub folder: PathBuf,
    /// The inputs' paths within the folder. The list is empty if the suite is a project to build.
    pub inputs: Vec<RowName>,
    /// The digest of the inputs' names and contents.
    pub digest: String,
    /// The digest of the other files in the folder, such as headers.
    pub digest_of_others: Option<String>,
    others: Vec<String>,
    location: SuiteLocation,
    paths: Vec<String>,
}

impl Suite {
    /// The bundled inputs are unpacked into `scratch`. The globs in `benchmarks` and `files` select a part of the
    /// suite.
    pub(super) fn open(config: &Config, scratch: &Path, benchmarks: &[String], files: &[String]) -> Result<Suite> {
        let location = SuiteLocation::of(config)?;
        let mut paths = list(&location, config)?;
        let others = others(&location, config, &paths)?;
        let mut inputs = Vec::new();
        if config.build.is_none() {
            let split = paths.iter().filter_map(|path| path.split_once('/'));
            inputs.extend(
                split.map(|(benchmark, file)| RowName { benchmark: benchmark.into(), file: Some(file.into()) }),
            );
            let known = abridged_list(BTreeSet::from_iter(inputs.iter().map(|name| &name.benchmark)));
            let is_selected = glob_matcher(benchmarks)?;
            inputs.retain(|name| is_selected(&name.benchmark));
            ensure!(!inputs.is_empty(), "no benchmark matches {}; the suite has {known}", abridged_list(benchmarks));
            let known = abridged_list(inputs.iter().flat_map(|name| &name.file));
            let is_selected = glob_matcher(files)?;
            inputs.retain(|name| name.file.as_deref().is_some_and(&is_selected));
            ensure!(!inputs.is_empty(), "no file matches {}; there are {known}", abridged_list(files));
            paths = inputs.iter().map(RowName::to_string).collect();
        }
        let folder = match &location {
            SuiteLocation::Folder(folder) => folder.clone(),
            SuiteLocation::Binary => scratch.join("bundled"),
            SuiteLocation::Generated => scratch.join("probes"),
        };
        let is_on_disk = matches!(location, SuiteLocation::Folder(_));
        if !is_on_disk {
            for name in &paths {
                let path = folder.join(name);
                std::fs::create_dir_all(path.parent().unwrap_or(&folder))?;
                std::fs::write(&path, read(&location, name)?)
                    .with_context(|| format!("cannot write {}", path.display()))?;
            }
        }
        let digest = digest_of(&location, &paths)?;
        let has_others = is_on_disk && config.build.is_none();
        let digest_of_others = if has_others { Some(digest_of(&location, &others)?) } else { None };
        Ok(Suite { folder, inputs, digest, digest_of_others, others, location, paths })
    }

    /// If an input was edited during the measurement, its values would be stored under the old digest, and the
    /// difference would be blamed on the commit.
    pub(super) fn check_is_unchanged(&self) -> Result<()> {
        let is_unchanged = digest_of(&self.location, &self.paths)? == self.digest
            && (self.others.is_empty() || Some(digest_of(&self.location, &self.others)?) == self.digest_of_others);
        ensure!(is_unchanged, "the suite in {} changed while it was being measured", self.folder.display());
        Ok(())
    }
}

pub(crate) fn suite_digest(config: &Config) -> Result<String> {
    let location = SuiteLocation::of(config)?;
    digest_of(&location, &list(&location, config)?)
}

fn digest_of(location: &SuiteLocation, paths: &[String]) -> Result<String> {
    let of_file = |path: &String| {
        let compute = || Ok(digest([path.as_bytes(), &read(location, path)?]));
        match location {
            SuiteLocation::Folder(folder) => file_digests::cached(&folder.join(path), path, compute),
            _ => compute(),
        }
    };
    Ok(short_digest(paths.par_iter().map(of_file).collect::<Result<Vec<_>>>()?))
}

/// The files of a suite's folder that are not among its `inputs`. A compiler may read any of them.
fn others(location: &SuiteLocation, config: &Config, inputs: &[String]) -> Result<Vec<String>> {
    // optrack and file managers create files with these prefixes, and no compiler reads such files.
    const UNREAD: [&str; 4] = ["optrack.", ".DS_Store", "._", ".git"];
    let SuiteLocation::Folder(folder) = location else { return Ok(Vec::new()) };
    if config.build.is_some() {
        return Ok(Vec::new());
    }
    let may_be_read = |entry: &DirEntry| {
        let name = entry.file_name().to_string_lossy();
        let is_hidden_folder = is_hidden(entry) && entry.file_type().is_dir();
        !is_hidden_folder && !name.ends_with(".swp") && !UNREAD.iter().any(|start| name.starts_with(start))
    };
    let inputs = BTreeSet::from_iter(inputs);
    let mut paths = walk(folder, may_be_read)?;
    paths.retain(|path| !inputs.contains(path));
    paths.sort();
    Ok(paths)
}

fn read(location: &SuiteLocation, path: &str) -> Result<Cow<'static, [u8]>> {
    match location {
        SuiteLocation::Binary => Ok(Bundled::get(path).context("a bundled input is missing")?.data),
        SuiteLocation::Generated => {
            Ok(optrack_opt::probe_text(path).context("a probe is missing")?.into_bytes().into())
        }
        SuiteLocation::Folder(folder) => Ok(std::fs::read(folder.join(path))?.into()),
    }
}

/// The paths that the config's pattern matches, sorted by benchmark and file.
fn list(location: &SuiteLocation, config: &Config) -> Result<Vec<String>> {
    let (mut paths, location): (Vec<String>, String) = match location {
        SuiteLocation::Binary => (bundled_inputs(), "the bundled suite".into()),
        SuiteLocation::Generated => (optrack_opt::probe_paths(), "the bundled probes".into()),
        SuiteLocation::Folder(folder) => (
            walk(folder, |entry| !is_hidden(entry))
                .with_context(|| format!("cannot read the suite {}", folder.display()))?,
            folder.display().to_string(),
        ),
    };
    paths.sort_by(|a, b| (a.split_once('/'), a).cmp(&(b.split_once('/'), b)));
    let pattern = Glob::new(&config.inputs)?.compile_matcher();
    if config.build.is_some() {
        paths.retain(|path| pattern.is_match(path));
        ensure!(!paths.is_empty(), "no file in {location} matches `{}`", config.inputs);
        return Ok(paths);
    }
    paths.retain(|path| path.split_once('/').is_some_and(|(_, file)| pattern.is_match(file)));
    for (benchmark, file) in paths.iter().filter_map(|path| path.split_once('/')) {
        limits::check_name(benchmark)
            .and(limits::check_name(file))
            .map_err(|problem| anyhow!("in {location}, a name {problem}"))?;
    }
    ensure!(
        !paths.is_empty(),
        "no file in {location} matches `{}`; inputs belong in one sub-folder per benchmark",
        config.inputs
    );
    ensure!(paths.len() <= limits::RESULTS_PER_RUN, "{location} has more than {} inputs", limits::RESULTS_PER_RUN);
    Ok(paths)
}

/// Hidden entries include `.git` and the `._x.ll` files of macOS.
fn is_hidden(entry: &DirEntry) -> bool {
    entry.file_name().as_encoded_bytes().starts_with(b".")
}

/// The paths of the wanted files below `folder`.
fn walk(folder: &Path, is_wanted: impl Fn(&DirEntry) -> bool) -> Result<Vec<String>> {
    let mut paths = Vec::new();
    let entries = walkdir::WalkDir::new(folder).follow_links(true).into_iter();
    for entry in entries.filter_entry(|entry| entry.depth() == 0 || is_wanted(entry)) {
        let entry = match entry {
            Err(error) if error.path().is_some_and(is_editor_lock) => continue,
            entry => entry?,
        };
        if entry.file_type().is_file() {
            paths.push(entry.path().strip_prefix(folder)?.to_string_lossy().into_owned());
        }
    }
    Ok(paths)
}

/// Emacs locks a file with a hidden link that leads nowhere.
fn is_editor_lock(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b".#"))
}
