//! A suite: a folder with one sub-folder per benchmark, a project to build, or the corpus or probes inside the binary.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use globset::Glob;
use rayon::prelude::*;
use walkdir::DirEntry;

use super::file_digests;
use super::file_digests::short_digest;
use super::manifest::{self, EXPECTED_OUTPUT, Manifest};
use super::patterns::glob_matcher;
use super::real::RealSuite;
use crate::model::{Config, DEFAULT_INPUTS, RowName, SuiteSource, abridged_list, digest, limits};

#[derive(rust_embed::Embed)]
#[folder = "benchsuite/"]
struct Bundled;

fn bundled_files(endings: &[&str]) -> Vec<String> {
    Bundled::iter().filter(|path| endings.iter().any(|ending| path.ends_with(ending))).map(String::from).collect()
}

/// The bundled suite has each program as C and as IR. A pattern that matches any of the IR selects no C.
fn bundled_inputs(is_input: impl Fn(&str) -> bool) -> Vec<String> {
    let ir = bundled_files(&[".ll", ".mir"]);
    if ir.iter().any(|path| is_input(path)) { ir } else { bundled_files(&[".c"]) }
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
            SuiteSource::Real => SuiteLocation::Folder(RealSuite::Ir.folder()?),
            SuiteSource::RealSources => SuiteLocation::Folder(RealSuite::Sources.folder()?),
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
    /// The manifests of the benchmarks that have one.
    pub manifests: BTreeMap<String, Manifest>,
    others: Vec<String>,
    location: SuiteLocation,
    paths: Vec<String>,
}

impl Suite {
    /// The bundled inputs are unpacked into `scratch`. The globs in `benchmarks` and `files` select a part of the
    /// suite.
    pub(super) fn open(config: &Config, scratch: &Path, benchmarks: &[String], files: &[String]) -> Result<Suite> {
        let location = SuiteLocation::of(config)?;
        let manifests = read_manifests(&location, config)?;
        let mut paths = list(&location, config, &manifests)?;
        let others = others(&location, config, &paths)?;
        let mut inputs = Vec::new();
        if config.build.is_none() {
            let split = paths.iter().filter_map(|path| path.split_once('/'));
            inputs.extend(
                split.map(|(benchmark, file)| RowName { benchmark: benchmark.into(), file: Some(file.into()) }),
            );
            let known = abridged_list(BTreeSet::from_iter(inputs.iter().map(|name| &name.benchmark)));
            let is_selected = glob_matcher(benchmarks)?;
            let linked = manifests.iter().filter(|(benchmark, _)| !config.link.is_empty() && is_selected(benchmark));
            let used = BTreeSet::from_iter(linked.flat_map(|(_, manifest)| &manifest.uses));
            inputs.retain(|name| is_selected(&name.benchmark) || used.contains(&name.to_string()));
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
            for name in paths.iter().chain(&others) {
                let path = folder.join(name);
                std::fs::create_dir_all(path.parent().unwrap_or(&folder))?;
                std::fs::write(&path, read(&location, name)?)
                    .with_context(|| format!("cannot write {}", path.display()))?;
            }
        }
        let digest = digest_of(&location, &paths)?;
        let has_others = (is_on_disk && config.build.is_none()) || !others.is_empty();
        let digest_of_others = if has_others { Some(digest_of(&location, &others)?) } else { None };
        Ok(Suite { folder, inputs, digest, digest_of_others, manifests, others, location, paths })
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
    digest_of(&location, &list(&location, config, &read_manifests(&location, config)?)?)
}

/// Whether any file of the suite is compiled for link-time optimization, so that only linking generates its code.
pub(crate) fn uses_lto(config: &Config) -> Result<bool> {
    let manifests = read_manifests(&SuiteLocation::of(config)?, config)?;
    Ok(manifests.values().flat_map(|manifest| manifest.files.values().flatten()).any(|flag| flag.starts_with("-flto")))
}

fn read_manifests(location: &SuiteLocation, config: &Config) -> Result<BTreeMap<String, Manifest>> {
    let mut manifests = BTreeMap::new();
    let (SuiteLocation::Folder(folder), None) = (location, &config.build) else { return Ok(manifests) };
    for entry in std::fs::read_dir(folder).with_context(|| format!("cannot read the suite {}", folder.display()))? {
        let entry = entry?;
        let benchmark = entry.file_name().to_string_lossy().into_owned();
        if !benchmark.starts_with('.') && entry.path().join(manifest::FILE_NAME).is_file() {
            manifests.insert(benchmark, Manifest::read(&entry.path())?);
        }
    }
    Ok(manifests)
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
    let needs_bundled_others = !config.run.is_empty() || inputs.iter().any(|path| path.ends_with(".c"));
    let folder = match location {
        SuiteLocation::Folder(folder) if config.build.is_none() => folder,
        SuiteLocation::Binary if needs_bundled_others => return Ok(bundled_files(&[".h", EXPECTED_OUTPUT])),
        _ => return Ok(Vec::new()),
    };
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
fn list(location: &SuiteLocation, config: &Config, manifests: &BTreeMap<String, Manifest>) -> Result<Vec<String>> {
    let pattern = Glob::new(&config.inputs)?.compile_matcher();
    let is_input = |path: &str| {
        let Some((benchmark, file)) = path.split_once('/') else { return false };
        match manifests.get(benchmark).filter(|manifest| !manifest.files.is_empty()) {
            Some(Manifest { files, .. }) => {
                files.contains_key(file) && (config.inputs == DEFAULT_INPUTS || pattern.is_match(file))
            }
            None => pattern.is_match(file),
        }
    };
    let (mut paths, location): (Vec<String>, String) = match location {
        SuiteLocation::Binary => (bundled_inputs(is_input), "the bundled suite".into()),
        SuiteLocation::Generated => (optrack_opt::probe_paths(), "the bundled probes".into()),
        SuiteLocation::Folder(folder) => (
            walk(folder, |entry| !is_hidden(entry))
                .with_context(|| format!("cannot read the suite {}", folder.display()))?,
            folder.display().to_string(),
        ),
    };
    // A listed file is an input even in a hidden folder.
    for (benchmark, manifest) in manifests {
        paths.extend(manifest.files.keys().map(|file| format!("{benchmark}/{file}")));
    }
    paths.sort_by(|a, b| (a.split_once('/'), a).cmp(&(b.split_once('/'), b)));
    paths.dedup();
    if config.build.is_some() {
        paths.retain(|path| pattern.is_match(path));
        ensure!(!paths.is_empty(), "no file in {location} matches `{}`", config.inputs);
        return Ok(paths);
    }
    paths.retain(|path| is_input(path));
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
