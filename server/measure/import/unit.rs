//! One source of a build, and its trial compilation.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::sync::{Mutex, PoisonError};

use anyhow::{Context, Result, ensure};
use object::{Object, ObjectSymbol};
use path_clean::PathClean;

use super::database::CompileCommand;
use super::flags::{Flag, PortableFlags};
use crate::measure::capture::invocation::{CompilerInvocation, cmake_target, is_among, is_cxx};
use crate::measure::capture::{names, response};

/// These programs only start the compiler that follows them.
const LAUNCHERS: &str = "ccache sccache buildcache distcc icecc";
const SHOWN_ERROR_CHARS: usize = 2000;

pub(super) struct Unit {
    pub target: String,
    /// An absolute path.
    pub source: PathBuf,
    pub is_cxx: bool,
    pub flags: PortableFlags,
    pub compiler: PathBuf,
}

pub(super) struct CompiledUnit {
    pub unit: Unit,
    pub object: PathBuf,
    /// The source and all the headers that the compiler read.
    pub files: Vec<PathBuf>,
    /// The folders in which the compiler finds the system's headers.
    pub system_folders: Vec<PathBuf>,
    pub defined: BTreeSet<String>,
    /// These symbols include the instances of C++ templates.
    pub weakly_defined: BTreeSet<String>,
    pub undefined: BTreeSet<String>,
}

/// CMake and Meson keep the objects of each target in a folder that is named after it.
fn target_of(object: &Path) -> Option<String> {
    let meson = || object.iter().find_map(|part| Some(part.to_str()?.strip_suffix(".p")?.to_owned()));
    cmake_target(&object.to_string_lossy()).map(|(target, _)| target.into()).or_else(meson)
}

impl Unit {
    /// `name` is the target of a command that belongs to no other.
    pub(super) fn all_of(command: &CompileCommand, name: &str) -> Result<Vec<Unit>> {
        let folder = &command.folder;
        let is_launcher = |word: &&String| is_among(LAUNCHERS, word.rsplit('/').next().unwrap_or_default());
        let mut words = command.words.iter().skip_while(is_launcher);
        let Some(compiler) = words.next() else { return Ok(Vec::new()) };
        let locate_response_file = |word: &String| match word.strip_prefix('@') {
            Some(file) => OsString::from(format!("@{}", folder.join(file).display())),
            None => word.into(),
        };
        let invocation = CompilerInvocation::parse(response::expand(&Vec::from_iter(words.map(locate_response_file)))?);
        let flags = Vec::from_iter(invocation.flags.iter().map(|flag| flag.to_string_lossy().into_owned()));
        let flags = PortableFlags::of(&flags, folder, Path::is_file);
        let target = command.target.clone().or(target_of(&invocation.output)).unwrap_or(name.into());
        let is_cxx_driver = compiler.contains("++") || invocation.flags.iter().any(|flag| flag == "--driver-mode=g++");
        // The build may have been configured with a compiler that this machine lacks.
        let compiler = which::which_in(compiler, std::env::var_os("PATH"), folder).unwrap_or("cc".into());

        let mut units = Vec::new();
        for source in &invocation.sources {
            let is_precompiled_header = invocation.output.extension().is_some_and(|end| end == "gch" || end == "pch");
            if is_precompiled_header || invocation.is_probe(&source.path, folder) {
                continue;
            }
            let is_cxx_by_name = is_cxx(&source.path);
            let language = match source.language.as_deref() {
                None if is_cxx_driver && !is_cxx_by_name => Some("c++"),
                language => language,
            };
            let mut flags = flags.clone();
            flags.words.extend(
                language.into_iter().flat_map(|language| ["-x", language]).map(|word| Flag::Plain(word.into())),
            );
            units.push(Unit {
                target: names::visible(&target),
                source: folder.join(&source.path).clean(),
                is_cxx: language.map_or(is_cxx_by_name, |language| language.starts_with("c++")),
                flags,
                compiler: compiler.clone(),
            });
        }
        Ok(units)
    }

    /// Compiles the source to `object` with its portable flags, to learn its headers and its symbols.
    pub(super) fn compile(self, object: &Path) -> Result<CompiledUnit> {
        ensure!(self.source.is_file(), "the file does not exist");
        let rules = object.with_extension("d");
        let compile = |level: &[&str]| {
            let mut command = Command::new(&self.compiler);
            command.args(self.flags.spelled(|path| Some(path.display().to_string()))).args(level);
            command.args(["-w", "-g0", "-fno-lto", "-MD", "-MT", "object", "-MF"]).arg(&rules);
            output_of(command.arg("-c").arg(&self.source).arg("-o").arg(object))
        };
        // Some code compiles only when it is optimized.
        let output = match compile(&["-O0"])? {
            output if output.status.success() => output,
            _ => compile(&[])?,
        };
        let log = String::from_utf8_lossy(&output.stderr);
        ensure!(output.status.success(), "the compiler failed.\n{:.SHOWN_ERROR_CHARS$}", log.trim_end());

        let rules = String::from_utf8_lossy(&std::fs::read(rules)?).into_owned();
        let files = prerequisites(&rules).into_iter().map(|path| Path::new(&path).clean()).collect();
        let bytes = std::fs::read(object)?;
        let mut defined = BTreeSet::new();
        let mut weakly_defined = BTreeSet::new();
        let mut undefined = BTreeSet::new();
        // An object of an unknown format has no symbols that we can see, so it becomes part of a library.
        if let Ok(file) = object::File::parse(&*bytes) {
            for symbol in file.symbols().filter(|symbol| symbol.is_global()) {
                let names = match (symbol.is_undefined(), symbol.is_weak()) {
                    (true, true) => continue,
                    (true, false) => &mut undefined,
                    (false, true) => &mut weakly_defined,
                    (false, false) => &mut defined,
                };
                names.extend(symbol.name().map(String::from));
            }
        }
        let system_folders = system_folders(&self.compiler, self.is_cxx)?;
        Ok(CompiledUnit {
            unit: self,
            object: object.into(),
            files,
            system_folders,
            defined,
            weakly_defined,
            undefined,
        })
    }
}

pub(super) fn output_of(command: &mut Command) -> Result<Output> {
    let output = command.env("LC_ALL", "C").env("CCACHE_DISABLE", "1").stdin(Stdio::null()).output();
    output.with_context(|| format!("cannot start {}", command.get_program().display()))
}

/// Reads the paths in the rule that `-MD` writes.
fn prerequisites(rule: &str) -> Vec<String> {
    const SPACE: &str = "\0";
    let paths = rule.trim_start_matches("object:").replace("\\\n", " ").replace("\\ ", SPACE);
    paths.split_whitespace().map(|path| path.replace(SPACE, " ").replace("\\#", "#").replace("$$", "$")).collect()
}

fn system_folders(compiler: &Path, is_cxx: bool) -> Result<Vec<PathBuf>> {
    static KNOWN: Mutex<BTreeMap<(PathBuf, bool), Vec<PathBuf>>> = Mutex::new(BTreeMap::new());
    let mut known = KNOWN.lock().unwrap_or_else(PoisonError::into_inner);
    let key = (compiler.to_owned(), is_cxx);
    if let Some(folders) = known.get(&key) {
        return Ok(folders.clone());
    }
    let output =
        output_of(Command::new(compiler).args(["-E", "-v", "-x", if is_cxx { "c++" } else { "c" }, "/dev/null"]))?;
    let text = String::from_utf8_lossy(&output.stderr);
    let listed = text.lines().skip_while(|line| !line.starts_with("#include <...>")).skip(1);
    let mut folders = Vec::new();
    for folder in listed.map_while(|line| line.strip_prefix(' ')).map(Path::new) {
        folders.extend([folder.clean()].into_iter().chain(folder.canonicalize()));
    }
    known.insert(key, folders.clone());
    Ok(folders)
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_rule_may_span_lines_and_escape_characters() {
        assert_eq!(super::prerequisites("object: /a\\ b/c.c \\\n /$$d/\\#e.h\n"), ["/a b/c.c", "/$d/#e.h"]);
    }
}
