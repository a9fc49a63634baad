//! Makes a suite of C and C++ sources from the commands of a build.
//!
//! Each command becomes a [`unit`] with `flags` that suit both gcc and clang. A trial compilation shows the unit's
//! headers and symbols. `linking` groups the units into programs and libraries, and `tree` lays out the files of each.

mod database;
mod flags;
mod linking;
mod tree;
mod unit;

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::sync::atomic::{AtomicU64, Ordering};

use anyhow::{Context, Result, ensure};
pub(crate) use database::{CompileCommand, read_database};
use rayon::prelude::*;
use tempfile::TempDir;

use self::linking::LinkedGroup;
use self::tree::SourceTree;
use self::unit::{CompiledUnit, Unit};
use super::capture::Benchmarks;
use super::manifest::{self, Linkage, Manifest};
use crate::model::abridged_list;

pub(crate) struct ImportedSuite {
    /// The paths in it are valid while this value lives.
    pub benchmarks: Benchmarks,
    pub inputs: usize,
    /// The benchmarks that are complete programs, each with the path of an unoptimized build.
    pub programs: BTreeMap<String, std::path::PathBuf>,
    /// What the user should know of what was left out.
    pub notes: Vec<String>,
    _scratch: TempDir,
}

/// `name` is the benchmark of the commands that belong to no target. `progress` is called with the number of compiled
/// files and the total.
pub(crate) fn import(
    commands: &[CompileCommand],
    name: &str,
    progress: &(dyn Fn(u64, u64) + Sync),
) -> Result<ImportedSuite> {
    let scratch = tempfile::Builder::new().prefix("optrack-").tempdir()?;
    let mut units = Vec::new();
    let mut skipped = 0;
    for command in commands {
        let found = Unit::all_of(command, name)?;
        skipped += usize::from(found.is_empty());
        units.extend(found);
    }
    // A build may compile a file twice, for a static and for a shared library. Both copies cannot be linked together.
    units.sort_by(|a, b| (&a.target, &a.source, &a.flags.words).cmp(&(&b.target, &b.source, &b.flags.words)));
    let mut seen = HashSet::new();
    units.retain(|unit| seen.insert((unit.target.clone(), unit.source.clone())));
    ensure!(!units.is_empty(), "no command compiles a C or C++ file");

    let mut notes = Vec::new();
    if skipped > 0 {
        notes.push(format!("Commands that compile no C or C++ file are left out: {skipped}."));
    }
    let dropped = BTreeSet::from_iter(units.iter().flat_map(|unit| &unit.flags.dropped));
    if !dropped.is_empty() {
        notes.push(format!("Flags that may not suit both gcc and clang are left out: {}.", abridged_list(dropped)));
    }

    let all = units.len() as u64;
    let done = AtomicU64::new(0);
    let compile = |(index, unit): (usize, Unit)| {
        let source = unit.source.display().to_string();
        let compiled = unit.compile(&scratch.path().join(format!("{index}.o"))).context(source);
        progress(done.fetch_add(1, Ordering::Relaxed) + 1, all);
        compiled
    };
    let compiled: Vec<Result<CompiledUnit>> = units.into_par_iter().enumerate().map(compile).collect();
    let units = leave_out_failures(compiled, &mut notes)?;
    let groups = linking::group(&units, scratch.path())?;

    let mut trees = Vec::new();
    let mut path_in_suite = vec![String::new(); units.len()];
    for group in &groups {
        let tree = SourceTree::of(&Vec::from_iter(group.members.iter().map(|&index| &units[index])))?;
        for &index in &group.members {
            path_in_suite[index] = format!("{}/{}", group.name, tree.name_of(&units[index].unit.source));
        }
        trees.push(tree);
    }
    let mut benchmarks = Benchmarks::new();
    for (group, tree) in groups.iter().zip(&trees) {
        let mut files =
            tree.files(scratch.path()).with_context(|| format!("cannot copy the files of {}", group.name))?;
        let manifest = toml::to_string(&manifest_of(group, tree, &units, &path_in_suite))?;
        files.push((manifest::FILE_NAME.into(), tree::write_new(scratch.path(), manifest.as_bytes())?));
        benchmarks.insert(group.name.clone(), files);
    }
    let unlinked =
        Vec::from_iter(groups.iter().filter(|group| group.linkage == Linkage::Nothing).map(|group| &group.name));
    if !unlinked.is_empty() {
        notes.push(format!(
            "These benchmarks do not link by themselves, and are only compiled: {}.",
            abridged_list(unlinked)
        ));
    }
    let incomplete = groups.iter().filter(|group| group.has_main && group.linkage == Linkage::Library);
    let incomplete = Vec::from_iter(incomplete.map(|group| &group.name));
    if !incomplete.is_empty() {
        let incomplete = abridged_list(incomplete);
        notes.push(format!("These programs need symbols from outside the suite, so they are not run: {incomplete}."));
    }
    let programs = groups.iter().filter(|group| group.linkage == Linkage::Program);
    Ok(ImportedSuite {
        benchmarks,
        inputs: units.len(),
        programs: programs.map(|group| (group.name.clone(), group.linked.clone())).collect(),
        notes,
        _scratch: scratch,
    })
}

/// A database also lists the targets that are not built by default, whose generated files may never exist.
fn leave_out_failures(compiled: Vec<Result<CompiledUnit>>, notes: &mut Vec<String>) -> Result<Vec<CompiledUnit>> {
    let mut units = Vec::new();
    let mut errors = Vec::new();
    for outcome in compiled {
        match outcome {
            Ok(unit) => units.push(unit),
            Err(error) => errors.push(error),
        }
    }
    if let Some(first) = errors.first() {
        let advice = "If a source or a header is generated, build the project first";
        ensure!(!units.is_empty(), "no file compiles. {advice}.\n{first:#}");
        let sources = abridged_list(&errors);
        notes.push(format!("warning: these files do not compile, and are left out: {sources}. {advice}.\n{first:#}"));
    }
    Ok(units)
}

fn manifest_of(group: &LinkedGroup, tree: &SourceTree, units: &[CompiledUnit], path_in_suite: &[String]) -> Manifest {
    let file = |&index: &usize| {
        let unit = &units[index].unit;
        (tree.name_of(&unit.source), unit.flags.spelled(|path| tree.flag_for(path)))
    };
    Manifest {
        link: group.linkage,
        link_flags: group.flags.clone(),
        uses: group.uses.iter().map(|&index| path_in_suite[index].clone()).collect(),
        ignore_output: false,
        files: group.members.iter().map(file).collect(),
    }
}
