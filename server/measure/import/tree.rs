//! Finds the sources and headers of one benchmark, and gives each its path within the benchmark's folder.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use path_clean::PathClean;

use super::flags::Flag;
use super::unit::CompiledUnit;

/// The files of installed libraries go into this folder.
const EXTERNAL: &str = "external";

/// The files keep their places relative to each other, so that every `#include` finds what it found before.
pub(super) struct SourceTree {
    /// Each file, with the absolute paths that it includes.
    files: BTreeMap<PathBuf, Vec<String>>,
    /// The folders of headers that any file needs.
    folders: BTreeSet<PathBuf>,
    root: PathBuf,
}

/// Returns the name in a line such as `#  include "a.h"`.
fn included_name(line: &str) -> Option<&str> {
    let rest = line.trim_start().strip_prefix('#')?.trim_start().strip_prefix("include")?;
    rest.trim_start_matches("_next").trim_start().strip_prefix(['"', '<'])?.split(['"', '>']).next()
}

pub(super) fn write_new(scratch: &Path, bytes: &[u8]) -> Result<PathBuf> {
    use std::os::unix::fs::PermissionsExt;
    let (mut file, path) =
        tempfile::Builder::new().permissions(PermissionsExt::from_mode(0o644)).tempfile_in(scratch)?.keep()?;
    file.write_all(bytes)?;
    Ok(path)
}

impl SourceTree {
    pub(super) fn of(units: &[&CompiledUnit]) -> Result<SourceTree> {
        let system = BTreeSet::from_iter(units.iter().flat_map(|compiled| &compiled.system_folders));
        let mut search_path = BTreeSet::new();
        let mut pending = Vec::new();
        for compiled in units {
            pending.extend(compiled.files.iter().cloned());
            for flag in &compiled.unit.flags.words {
                match flag {
                    Flag::Folder(_, folder) if !system.contains(folder) => _ = search_path.insert(folder.clone()),
                    Flag::File(_, file) if file.is_absolute() => pending.push(file.clone()),
                    _ => {}
                }
            }
        }
        // The nearest folder above a file decides, so `-I/usr/include/libxml2` makes that library's headers ours.
        let is_of_system = |file: &Path| {
            let nearest = file
                .ancestors()
                .map(PathBuf::from)
                .find(|folder| system.contains(folder) || search_path.contains(folder));
            nearest.is_some_and(|folder| system.contains(&folder))
        };

        // The compiler has listed the headers that it read. Another compiler may take other branches of an `#if`, so
        // every header that any line names is added.
        let mut files = BTreeMap::new();
        let mut folders = BTreeSet::new();
        while let Some(file) = pending.pop() {
            if files.contains_key(&file) || is_of_system(&file) {
                continue;
            }
            let bytes = std::fs::read(&file).with_context(|| format!("cannot read {}", file.display()))?;
            let mut absolute = Vec::new();
            for name in String::from_utf8_lossy(&bytes).lines().filter_map(included_name) {
                for folder in file.parent().into_iter().chain(search_path.iter().map(PathBuf::as_path)) {
                    let found = folder.join(name).clean();
                    if found.is_file() && !is_of_system(&found) {
                        if name.starts_with('/') {
                            absolute.push(name.to_owned());
                        } else if search_path.contains(folder) {
                            folders.insert(folder.to_owned());
                        }
                        pending.push(found);
                    }
                }
            }
            files.insert(file, absolute);
        }
        folders.extend(search_path.iter().filter(|folder| files.keys().any(|file| file.starts_with(folder))).cloned());

        // A file is external if it has not even the first folder of its path in common with a source.
        let tops = BTreeSet::from_iter(units.iter().map(|compiled| compiled.unit.source.iter().nth(1)));
        let mut root = units[0].unit.source.with_file_name("");
        for path in files.keys().chain(&folders).filter(|path| tops.contains(&path.iter().nth(1))) {
            while !path.starts_with(&root) && root.pop() {}
        }
        Ok(SourceTree { files, folders, root })
    }

    /// The path of a file or a folder within the benchmark's folder.
    pub(super) fn name_of(&self, path: &Path) -> String {
        match path.strip_prefix(&self.root) {
            Ok(name) => name.display().to_string(),
            Err(_) => format!("{EXTERNAL}{}", path.display()),
        }
    }

    /// How a flag spells the copy of a file or a folder. Returns `None` if there is no copy.
    pub(super) fn flag_for(&self, path: &Path) -> Option<String> {
        if !self.folders.contains(path) && !self.files.contains_key(path) {
            return None;
        }
        Some(format!("{{benchmark}}/{}", self.name_of(path)).trim_end_matches('/').into())
    }

    /// Returns the name of each file, and the path to copy it from. A file that must be changed is written to `scratch`.
    pub(super) fn files(&self, scratch: &Path) -> Result<Vec<(String, PathBuf)>> {
        let mut copies = Vec::new();
        for (file, absolute_includes) in &self.files {
            let name = self.name_of(file);
            let mut source = file.clone();
            // CMake's unity builds and precompiled headers include files by absolute paths.
            if !absolute_includes.is_empty() {
                let mut text = String::from_utf8_lossy(&std::fs::read(file)?).into_owned();
                let up = "../".repeat(name.matches('/').count());
                for included in absolute_includes {
                    let relative = format!("\"{up}{}\"", self.name_of(&Path::new(included).clean()));
                    text = text
                        .replace(&format!("\"{included}\""), &relative)
                        .replace(&format!("<{included}>"), &relative);
                }
                source = write_new(scratch, text.as_bytes())?;
            }
            copies.push((name, source));
        }
        // An `#include "../a.h"` may lead through a folder that has no file of its own.
        for folder in self.folders.iter().filter(|folder| !self.files.keys().any(|file| file.starts_with(folder))) {
            copies.push((self.name_of(&folder.join(".keep")), write_new(scratch, b"")?));
        }
        Ok(copies)
    }
}
