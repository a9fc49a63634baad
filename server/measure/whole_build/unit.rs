//! Finds the benchmark and the file that a build's compiler command belongs to.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::measure::capture::invocation::{CompilerInvocation, cmake_target};
use crate::measure::capture::response;
use crate::model::{LINK_ROW, RowName};

const OBJECT_ENDINGS: [&str; 4] = [".o", ".obj", ".lo", ".a"];

pub(super) struct BuildUnit {
    pub name: RowName,
    /// Tells apart the compilations that share a name.
    pub identity: String,
    pub output: Option<PathBuf>,
    /// Where clang's `-save-stats=obj` writes.
    pub stats: Option<PathBuf>,
}

impl BuildUnit {
    /// Returns `None` for a command that only queries the compiler, tests it, or reads a pipe.
    pub(super) fn of(arguments: &[OsString], folder: &Path) -> Result<Option<BuildUnit>> {
        let arguments = response::expand(arguments)?;
        let words: Vec<String> = arguments.iter().map(|word| word.to_string_lossy().into_owned()).collect();
        if words.iter().any(|word| word == "-" || word == "-vV") {
            return Ok(None);
        }
        if words.iter().any(|word| word == "--crate-name") {
            return Ok(of_rustc(&words, folder));
        }
        let invocation = CompilerInvocation::parse(arguments);
        let output = Some(invocation.output.clone()).filter(|output| !output.as_os_str().is_empty());
        let source = invocation.sources.first().map(|source| source.path.clone());
        let last_word = || words.iter().rfind(|word| !word.starts_with('-')).map(PathBuf::from);
        let Some(path) =
            output.clone().filter(|output| output != Path::new("/dev/null")).or(source.clone()).or_else(last_word)
        else {
            return Ok(None);
        };
        if invocation.is_query || invocation.is_probe(source.as_ref().unwrap_or(&path), folder) {
            return Ok(None);
        }
        let identity = folder.join(&path).to_string_lossy().into_owned();
        let is_object =
            |word: &&String| OBJECT_ENDINGS.iter().any(|ending| word.ends_with(ending)) && path != Path::new(word);
        let objects = Vec::from_iter(words.iter().filter(is_object));
        let is_link = source.is_none() && !objects.is_empty() && !words.iter().any(|word| word == "-c" || word == "-S");
        if is_link && output.is_some() {
            let name = RowName::new(&target_of_link(&path, &objects), LINK_ROW);
            return Ok(Some(BuildUnit { name, identity, output, stats: None }));
        }
        let saves_stats = words.iter().any(|word| word == "-save-stats=obj");
        let stats = match (&output, source) {
            (Some(output), Some(source)) if saves_stats => {
                Some(output.with_file_name(source.file_name().unwrap_or_default()).with_extension("stats"))
            }
            _ => None,
        };
        Ok(Some(BuildUnit { name: name_of(&path, folder), identity, output, stats }))
    }

    pub(super) fn is_link(&self) -> bool {
        self.name.is_link_or_run()
    }
}

/// A link belongs to the CMake target of its objects. A target may link the objects of other targets too, so the output's
/// name decides among several. Outside CMake, the target is the output.
fn target_of_link(output: &Path, objects: &[&String]) -> String {
    let file = output.file_name().unwrap_or_default().to_string_lossy();
    let stem = file.split('.').next().unwrap_or_default();
    let targets = Vec::from_iter(objects.iter().filter_map(|object| Some(cmake_target(object)?.0)));
    let named = targets.iter().find(|target| **target == stem || stem.strip_prefix("lib") == Some(target));
    named.or(targets.first()).map_or(&*file, |target| target).into()
}

/// The path of a CMake object gives both names. Otherwise the working folder is the benchmark.
fn name_of(path: &Path, folder: &Path) -> RowName {
    let path = path.strip_prefix(folder).unwrap_or(path).to_string_lossy();
    match cmake_target(&path) {
        Some((target, file)) => {
            RowName { benchmark: target.into(), file: Some(file.strip_suffix(".o").unwrap_or(file).into()) }
        }
        None => RowName { benchmark: folder_name(folder), file: Some(path.trim_start_matches("./").into()) },
    }
}

fn folder_name(folder: &Path) -> String {
    folder.file_name().map_or("build".into(), |name| name.to_string_lossy().into_owned())
}

fn of_rustc(words: &[String], folder: &Path) -> Option<BuildUnit> {
    let value = |option: &str| words.iter().skip_while(|word| *word != option).nth(1).map(String::as_str);
    let source = Path::new(words.iter().find(|word| word.ends_with(".rs"))?);
    // Only build scripts have `NUM_JOBS`, and they try the compiler on snippets of their own.
    if words.iter().any(|word| word.starts_with("--print")) || std::env::var_os("NUM_JOBS").is_some() {
        return None;
    }
    let variable = |name| std::env::var(name).ok().filter(|value| !value.is_empty());
    let benchmark = match (variable("CARGO_PKG_NAME"), variable("CARGO_PKG_VERSION"), variable("CARGO_PRIMARY_PACKAGE"))
    {
        (Some(name), Some(version), None) => format!("{name}-{version}"),
        (name, ..) => name.or(value("--crate-name").map(String::from))?,
    };
    let source = source.canonicalize().ok()?;
    let package = variable("CARGO_MANIFEST_DIR").map_or(folder.into(), PathBuf::from).canonicalize().ok()?;
    let file = source.strip_prefix(package).unwrap_or(&source).to_string_lossy().into_owned();
    let suffix = words.iter().find_map(|word| word.strip_prefix("extra-filename=")).unwrap_or_default();
    let stem = format!("{}{suffix}", value("--crate-name")?);
    let out_dir = folder.join(value("--out-dir").unwrap_or_default());
    let name = match value("--crate-type") {
        Some("lib" | "rlib") => format!("lib{stem}.rlib"),
        Some("proc-macro" | "dylib" | "cdylib") => format!("lib{stem}{}", std::env::consts::DLL_SUFFIX),
        _ => stem,
    };
    let output = value("-o").map_or(out_dir.join(name), PathBuf::from);
    Some(BuildUnit {
        name: RowName { benchmark, file: Some(file) },
        identity: output.to_string_lossy().into_owned(),
        output: Some(output),
        stats: None,
    })
}
