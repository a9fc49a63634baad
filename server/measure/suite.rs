//! A suite: a folder with one sub-folder per benchmark, a project to build, or the corpus or probes inside the binary.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use globset::Glob;

use crate::model::{Config, RowName, SuiteSource, digest, limits, some_of};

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
    /// Of the files' names and contents.
    pub digest: String,
    place: Place,
    paths: Vec<String>,
}

impl Suite {
    /// The bundled inputs are unpacked into `scratch`. With globs for `benchmarks` or `files`, it is only a part.
    pub(super) fn open(config: &Config, scratch: &Path, benchmarks: &[String], files: &[String]) -> Result<Suite> {
        let place = Place::of(config)?;
        let mut paths = list(&place, config)?;
        let mut inputs = Vec::new();
        if config.build.is_none() {
            let split = paths.iter().filter_map(|path| path.split_once('/'));
            inputs.extend(
                split.map(|(benchmark, file)| RowName { benchmark: benchmark.into(), file: Some(file.into()) }),
            );
            let known = some_of(BTreeSet::from_iter(inputs.iter().map(|name| &name.benchmark)));
            let is_selected = super::selection(benchmarks)?;
            inputs.retain(|name| is_selected(&name.benchmark));
            ensure!(!inputs.is_empty(), "no benchmark matches {}; the suite has {known}", some_of(benchmarks));
            let known = some_of(inputs.iter().flat_map(|name| &name.file));
            let is_selected = super::selection(files)?;
            inputs.retain(|name| name.file.as_deref().is_some_and(&is_selected));
            ensure!(!inputs.is_empty(), "no file matches {}; there are {known}", some_of(files));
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
        Ok(Suite { folder, inputs, digest: digest_of(&place, &paths)?, place, paths })
    }

    /// Values of edited inputs under the old digest would be put down to the commit.
    pub(super) fn check_is_unchanged(&self) -> Result<()> {
        let is_unchanged = digest_of(&self.place, &self.paths)? == self.digest;
        ensure!(is_unchanged, "the suite in {} changed while it was being measured", self.folder.display());
        Ok(())
    }
}

pub(crate) fn suite_digest(config: &Config) -> Result<String> {
    let place = Place::of(config)?;
    digest_of(&place, &list(&place, config)?)
}

fn digest_of(place: &Place, paths: &[String]) -> Result<String> {
    let files = paths.iter().map(|path| Ok(digest([path.as_bytes(), &read(place, path)?])));
    Ok(super::short_digest(files.collect::<Result<Vec<_>>>()?))
}

fn read(place: &Place, path: &str) -> Result<Cow<'static, [u8]>> {
    match place {
        Place::Binary => Ok(Bundled::get(path).context("a bundled input is missing")?.data),
        Place::Generated => Ok(optrack_opt::probe_text(path).context("a probe is missing")?.into_bytes().into()),
        Place::Folder(folder) => {
            let path = folder.join(path);
            Ok(std::fs::read(&path).with_context(|| format!("cannot read {}", path.display()))?.into())
        }
    }
}

/// The paths that the config's pattern matches, sorted by benchmark and file.
fn list(place: &Place, config: &Config) -> Result<Vec<String>> {
    let (mut paths, place): (Vec<String>, String) = match place {
        Place::Binary => (Bundled::iter().map(String::from).collect(), "the bundled suite".into()),
        Place::Generated => (optrack_opt::probe_paths(), "the bundled probes".into()),
        Place::Folder(folder) => (
            walk(folder).with_context(|| format!("cannot read the suite {}", folder.display()))?,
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

/// The paths of the files below `folder`, without hidden ones such as `.git` and macOS's `._x.ll`.
fn walk(folder: &Path) -> Result<Vec<String>> {
    let is_visible =
        |entry: &walkdir::DirEntry| entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".");
    let mut paths = Vec::new();
    for entry in walkdir::WalkDir::new(folder).follow_links(true).into_iter().filter_entry(is_visible) {
        let entry = entry?;
        if entry.file_type().is_file() {
            paths.push(entry.path().strip_prefix(folder)?.to_string_lossy().into_owned());
        }
    }
    Ok(paths)
}
