//! A suite: a folder with one sub-folder per benchmark, or the corpus inside the binary.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use globset::Glob;

use crate::model::{Config, RowName, SuiteSource, digest, limits};

#[derive(rust_embed::Embed)]
#[folder = "benchsuite/"]
#[include = "*/*.ll"]
#[include = "*/*.mir"]
struct Bundled;

/// Where a suite's files are on this machine.
enum Place {
    Binary,
    Folder(PathBuf),
}

impl Place {
    fn of(config: &Config) -> Result<Place> {
        Ok(match &config.suite {
            SuiteSource::Bundled => Place::Binary,
            SuiteSource::Real => Place::Folder(super::real::folder()?),
            SuiteSource::Folder(folder) => Place::Folder(folder.clone()),
        })
    }
}

pub(super) struct Suite {
    pub inputs: Vec<(RowName, PathBuf)>,
    /// Of the inputs' names and contents.
    pub digest: String,
}

impl Suite {
    /// The bundled inputs are unpacked into `scratch`.
    pub(super) fn open(config: &Config, scratch: &Path) -> Result<Suite> {
        let place = Place::of(config)?;
        let names = list(&place, config)?;
        let folder = match &place {
            Place::Folder(folder) => folder.clone(),
            Place::Binary => scratch.join("bundled"),
        };
        let inputs: Vec<_> = names.iter().map(|name| (name.clone(), folder.join(name.to_string()))).collect();
        if config.suite == SuiteSource::Bundled {
            for (name, path) in &inputs {
                std::fs::create_dir_all(path.parent().unwrap_or(&folder))?;
                std::fs::write(path, read(&place, name)?)
                    .with_context(|| format!("cannot write {}", path.display()))?;
            }
        }
        Ok(Suite { inputs, digest: digest_of(&place, &names)? })
    }
}

pub(crate) fn suite_digest(config: &Config) -> Result<String> {
    let place = Place::of(config)?;
    digest_of(&place, &list(&place, config)?)
}

fn digest_of(place: &Place, names: &[RowName]) -> Result<String> {
    let files = names.iter().map(|name| Ok(digest([name.to_string().as_bytes(), &read(place, name)?])));
    Ok(super::short_digest(files.collect::<Result<Vec<_>>>()?))
}

fn read(place: &Place, name: &RowName) -> Result<Cow<'static, [u8]>> {
    match place {
        Place::Binary => Ok(Bundled::get(&name.to_string()).context("a bundled input is missing")?.data),
        Place::Folder(folder) => {
            let path = folder.join(name.to_string());
            Ok(std::fs::read(&path).with_context(|| format!("cannot read {}", path.display()))?.into())
        }
    }
}

/// The inputs that the config's pattern matches, sorted.
fn list(place: &Place, config: &Config) -> Result<Vec<RowName>> {
    let (paths, place) = match place {
        Place::Binary => (Bundled::iter().map(String::from).collect(), "the bundled suite".into()),
        Place::Folder(folder) => (
            walk(folder).with_context(|| format!("cannot read the suite {}", folder.display()))?,
            folder.display().to_string(),
        ),
    };
    let pattern = Glob::new(&config.inputs)?.compile_matcher();
    let mut names = Vec::new();
    for (benchmark, file) in
        paths.iter().filter_map(|path| path.split_once('/')).filter(|(_, file)| pattern.is_match(file))
    {
        limits::check_name(benchmark)
            .and(limits::check_name(file))
            .map_err(|problem| anyhow!("in {place}, a name {problem}"))?;
        names.push(RowName { benchmark: benchmark.into(), file: Some(file.into()) });
    }
    ensure!(
        !names.is_empty(),
        "no file in {place} matches `{}`; inputs belong in one sub-folder per benchmark",
        config.inputs
    );
    ensure!(names.len() <= limits::RESULTS_PER_RUN, "{place} has more than {} inputs", limits::RESULTS_PER_RUN);
    names.sort();
    Ok(names)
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
