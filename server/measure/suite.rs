//! A suite: a folder with one sub-folder per benchmark, a project to build, or the corpus or probes inside the binary.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use globset::Glob;
use rayon::prelude::*;
use walkdir::DirEntry;

use super::file_digests;
use crate::model::{Config, RowName, SuiteSource, abridged_list, digest, limits};

#[derive(rust_embed::Embed)]
#[folder = "benchsuite/"]
#[include = "*/*.ll"]
#[include = "*/*.mir"]
struct Bundled;

/// Where a suite's files are on this machine.
enum Place {
    Binary,
    Generated,
    Folder(PathBuf),
}

impl Place {
    fn of(config: &Config) -> Result<Place> {
        Ok(match &config.suite {
            SuiteSource::Bundled => Place::Binary,
            SuiteSource::BundledProbes => Place::Generated,
            SuiteSource::Real => Place::Folder(super::real::folder()?),
            SuiteSource::Folder(folder) => Place::Folder(folder.clone()),
        })
    }
}

pub(super) struct Suite {
    pub folder: PathBuf,
    /// Paths within the folder. A project to build has none.
    pub inputs: Vec<RowName>,
    /// Of the inputs' names and contents.
    pub digest: String,
    /// The same for the other files of a folder, such as headers.
    pub digest_of_others: Option<String>,
    others: Vec<String>,
    place: Place,
    paths: Vec<String>,
}

impl Suite {
    /// The bundled inputs are unpacked into `scratch`. With globs for `benchmarks` or `files`, it is only a part.
    pub(super) fn open(config: &Config, scratch: &Path, benchmarks: &[String], files: &[String]) -> Result<Suite> {
        let place = Place::of(config)?;
        let mut paths = list(&place, config)?;
        let others = others(&place, config, &paths)?;
        let mut inputs = Vec::new();
        if config.build.is_none() {
            let split = paths.iter().filter_map(|path| path.split_once('/'));
            inputs.extend(
                split.map(|(benchmark, file)| RowName { benchmark: benchmark.into(), file: Some(file.into()) }),
            );
            let known = abridged_list(BTreeSet::from_iter(inputs.iter().map(|name| &name.benchmark)));
            let is_selected = super::selection(benchmarks)?;
            inputs.retain(|name| is_selected(&name.benchmark));
            ensure!(!inputs.is_empty(), "no benchmark matches {}; the suite has {known}", abridged_list(benchmarks));
            let known = abridged_list(inputs.iter().flat_map(|name| &name.file));
            let is_selected = super::selection(files)?;
            inputs.retain(|name| name.file.as_deref().is_some_and(&is_selected));
            ensure!(!inputs.is_empty(), "no file matches {}; there are {known}", abridged_list(files));
            paths = inputs.iter().map(RowName::to_string).collect();
        }
        let folder = match &place {
            Place::Folder(folder) => folder.clone(),
            Place::Binary => scratch.join("bundled"),
            Place::Generated => scratch.join("probes"),
        };
        for name in paths.iter().filter(|_| !matches!(place, Place::Folder(_))) {
            let path = folder.join(name);
            std::fs::create_dir_all(path.parent().unwrap_or(&folder))?;
            std::fs::write(&path, read(&place, name)?).with_context(|| format!("cannot write {}", path.display()))?;
        }
        let digest = digest_of(&place, &paths)?;
        let has_others = matches!(place, Place::Folder(_)) && config.build.is_none();
        let digest_of_others = has_others.then(|| digest_of(&place, &others)).transpose()?;
        Ok(Suite { folder, inputs, digest, digest_of_others, others, place, paths })
    }

    /// Values of edited inputs under the old digest would be put down to the commit.
    pub(super) fn check_is_unchanged(&self) -> Result<()> {
        let is_unchanged = digest_of(&self.place, &self.paths)? == self.digest
            && (self.others.is_empty() || Some(digest_of(&self.place, &self.others)?) == self.digest_of_others);
        ensure!(is_unchanged, "the suite in {} changed while it was being measured", self.folder.display());
        Ok(())
    }
}

pub(crate) fn suite_digest(config: &Config) -> Result<String> {
    let place = Place::of(config)?;
    digest_of(&place, &list(&place, config)?)
}

fn digest_of(place: &Place, paths: &[String]) -> Result<String> {
    let of_file = |path: &String| {
        let compute = || Ok(digest([path.as_bytes(), &read(place, path)?]));
        match place {
            Place::Folder(folder) => file_digests::cached(&folder.join(path), path, compute),
            _ => compute(),
        }
    };
    Ok(super::short_digest(paths.par_iter().map(of_file).collect::<Result<Vec<_>>>()?))
}

/// The files of a suite's folder that are not among its `inputs`. A compiler may read any of them.
fn others(place: &Place, config: &Config, inputs: &[String]) -> Result<Vec<String>> {
    // optrack and file managers write these by themselves.
    const UNREAD: [&str; 4] = ["optrack.", ".DS_Store", "._", ".git"];
    let Place::Folder(folder) = place else { return Ok(Vec::new()) };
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

fn read(place: &Place, path: &str) -> Result<Cow<'static, [u8]>> {
    match place {
        Place::Binary => Ok(Bundled::get(path).context("a bundled input is missing")?.data),
        Place::Generated => Ok(optrack_opt::probe_text(path).context("a probe is missing")?.into_bytes().into()),
        Place::Folder(folder) => Ok(std::fs::read(folder.join(path))?.into()),
    }
}

/// The paths that the config's pattern matches, sorted by benchmark and file.
fn list(place: &Place, config: &Config) -> Result<Vec<String>> {
    let (mut paths, place): (Vec<String>, String) = match place {
        Place::Binary => (Bundled::iter().map(String::from).collect(), "the bundled suite".into()),
        Place::Generated => (optrack_opt::probe_paths(), "the bundled probes".into()),
        Place::Folder(folder) => (
            walk(folder, |entry| !is_hidden(entry))
                .with_context(|| format!("cannot read the suite {}", folder.display()))?,
            folder.display().to_string(),
        ),
    };
    paths.sort_by(|a, b| (a.split_once('/'), a).cmp(&(b.split_once('/'), b)));
    let pattern = Glob::new(&config.inputs)?.compile_matcher();
    if config.build.is_some() {
        paths.retain(|path| pattern.is_match(path));
        ensure!(!paths.is_empty(), "no file in {place} matches `{}`", config.inputs);
        return Ok(paths);
    }
    paths.retain(|path| path.split_once('/').is_some_and(|(_, file)| pattern.is_match(file)));
    for (benchmark, file) in paths.iter().filter_map(|path| path.split_once('/')) {
        limits::check_name(benchmark)
            .and(limits::check_name(file))
            .map_err(|problem| anyhow!("in {place}, a name {problem}"))?;
    }
    ensure!(
        !paths.is_empty(),
        "no file in {place} matches `{}`; inputs belong in one sub-folder per benchmark",
        config.inputs
    );
    ensure!(paths.len() <= limits::RESULTS_PER_RUN, "{place} has more than {} inputs", limits::RESULTS_PER_RUN);
    Ok(paths)
}

/// As `.git` and macOS's `._x.ll` are.
fn is_hidden(entry: &DirEntry) -> bool {
    entry.file_name().as_encoded_bytes().starts_with(b".")
}

/// The paths of the wanted files below `folder`.
fn walk(folder: &Path, is_wanted: impl Fn(&DirEntry) -> bool) -> Result<Vec<String>> {
    let mut paths = Vec::new();
    let entries = walkdir::WalkDir::new(folder).follow_links(true).into_iter();
    for entry in entries.filter_entry(|entry| entry.depth() == 0 || is_wanted(entry)) {
        let entry = match entry {
            // A hidden link that leads nowhere is an editor's lock.
            Err(error)
                if error
                    .path()
                    .and_then(Path::file_name)
                    .is_some_and(|it| it.as_encoded_bytes().starts_with(b".#")) =>
            {
                continue;
            }
            entry => entry?,
        };
        if entry.file_type().is_file() {
            paths.push(entry.path().strip_prefix(folder)?.to_string_lossy().into_owned());
        }
    }
    Ok(paths)
}
