//! Finds the benchmark and the file that a build's compiler command belongs to.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::measure::capture::invocation::CompilerInvocation;
use crate::measure::capture::response;
use crate::model::RowName;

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
        let saves_stats = words.iter().any(|word| word == "-save-stats=obj");
        let stats = match (&output, source) {
            (Some(output), Some(source)) if saves_stats => {
                Some(output.with_file_name(source.file_name().unwrap_or_default()).with_extension("stats"))
            }
            _ => None,
        };
        let identity = folder.join(&path).to_string_lossy().into_owned();
        Ok(Some(BuildUnit { name: name_of(&path, folder), identity, output, stats }))
    }
}

/// CMake's `…/CMakeFiles/TARGET.dir/FILE.o` gives both names. Otherwise the working folder is the benchmark.
fn name_of(path: &Path, folder: &Path) -> RowName {
    let path = path.strip_prefix(folder).unwrap_or(path).to_string_lossy();
    match path.split_once("CMakeFiles/").and_then(|(_, rest)| rest.split_once(".dir/")) {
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
