//! Groups the units into benchmarks, and finds out how each is linked. A build's commands say nothing of that, so it is
//! worked out from the units' symbols and checked with a trial link.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;
use rayon::prelude::*;

use super::unit::{CompiledUnit, output_of};
use crate::measure::capture::invocation::starts_with_any;
use crate::measure::capture::names;
use crate::measure::manifest::Linkage;

/// A file's flags with these prefixes matter when linking too.
const LINK_PREFIXES: &str = "-O -flto -m -fopenmp -fsanitize=";
/// A library is linked as a program that exports everything and never runs. Unlike a shared library, that works for code
/// that is not position-independent.
const LIBRARY_FLAGS: [&str; 4] =
    ["-no-pie", "-rdynamic", "-Wl,--unresolved-symbols=ignore-all", "-Wl,--allow-multiple-definition"];

/// The numbers are indices of units.
pub(super) struct LinkedGroup {
    pub name: String,
    pub members: Vec<usize>,
    /// The units of other groups that a program needs.
    pub uses: Vec<usize>,
    pub linkage: Linkage,
    pub flags: Vec<String>,
    /// The result of the trial link.
    pub linked: PathBuf,
    pub has_main: bool,
}

fn has_main(unit: &CompiledUnit) -> bool {
    unit.defined.contains("main")
}

fn definitions(unit: &CompiledUnit) -> impl Iterator<Item = &String> {
    unit.defined.iter().chain(&unit.weakly_defined)
}

/// Returns the units of each target. If a target has several `main`s, each becomes a benchmark of its own.
fn by_benchmark(units: &[CompiledUnit]) -> BTreeMap<String, Vec<usize>> {
    let mut targets = BTreeMap::<String, Vec<usize>>::new();
    for (index, compiled) in units.iter().enumerate() {
        targets.entry(compiled.unit.target.clone()).or_default().push(index);
    }
    let mut programs = Vec::new();
    for members in targets.values_mut() {
        if members.iter().filter(|&&index| has_main(&units[index])).count() > 1 {
            programs.extend(members.extract_if(.., |index| has_main(&units[*index])));
        }
    }
    targets.retain(|_, members| !members.is_empty());
    for index in programs {
        let stem = names::visible(&units[index].unit.source.file_stem().unwrap_or_default().to_string_lossy());
        let mut name = stem.clone();
        for number in 2.. {
            if !targets.contains_key(&name) {
                break;
            }
            name = format!("{stem}.{number}");
        }
        targets.insert(name, vec![index]);
    }
    targets
}

/// Returns the units that a linker would take from libraries for a program of these `members`.
fn needed_by(members: &[usize], units: &[CompiledUnit], providers: &HashMap<&str, usize>) -> Vec<usize> {
    let mut defined = BTreeSet::from_iter(members.iter().flat_map(|&index| definitions(&units[index])));
    let mut wanted = Vec::from_iter(members.iter().flat_map(|&index| &units[index].undefined));
    let mut needed = Vec::new();
    while let Some(symbol) = wanted.pop() {
        if let Some(&index) = providers.get(symbol.as_str()).filter(|_| !defined.contains(symbol)) {
            needed.push(index);
            defined.extend(definitions(&units[index]));
            wanted.extend(&units[index].undefined);
        }
    }
    needed.sort_unstable();
    needed
}

fn link_flags(linked: &[&CompiledUnit]) -> Vec<String> {
    let all_flags = || linked.iter().flat_map(|compiled| compiled.unit.flags.plain());
    let mut flags =
        Vec::from_iter(linked[0].unit.flags.plain().filter(|flag| starts_with_any(LINK_PREFIXES, flag)).cloned());
    if all_flags().any(|flag| flag == "-flto") && !flags.iter().any(|flag| flag == "-flto") {
        flags.push("-flto".into());
    }
    if all_flags().any(|flag| flag.eq_ignore_ascii_case("-fno-pie") || flag.eq_ignore_ascii_case("-fno-pic")) {
        flags.push("-no-pie".into());
    }
    if linked.iter().any(|compiled| compiled.unit.is_cxx) {
        flags.push("-lstdc++".into());
    }
    flags.extend(["-lm", "-pthread"].map(String::from));
    flags
}

impl LinkedGroup {
    /// Takes the given linkage, if that links.
    fn try_as(&mut self, linkage: Linkage, uses: Vec<usize>, units: &[CompiledUnit]) -> Result<bool> {
        let linked = Vec::from_iter(self.members.iter().chain(&uses).map(|&index| &units[index]));
        let mut flags = link_flags(&linked);
        if linkage == Linkage::Library {
            flags.extend(LIBRARY_FLAGS.map(String::from));
        }
        let mut command = Command::new(&linked[0].unit.compiler);
        command.args(linked.iter().map(|compiled| &compiled.object)).args(&flags).arg("-fno-lto");
        let has_linked = output_of(command.arg("-o").arg(&self.linked))?.status.success();
        if has_linked {
            self.linkage = linkage;
            self.uses = uses;
            self.flags = flags;
        }
        Ok(has_linked)
    }
}

/// The trial links write to `scratch`.
pub(super) fn group(units: &[CompiledUnit], scratch: &Path) -> Result<Vec<LinkedGroup>> {
    let benchmarks = Vec::from_iter(by_benchmark(units));
    let is_program = |members: &[usize]| members.iter().any(|&index| has_main(&units[index]));
    let mut providers = HashMap::new();
    let mut libraries = Vec::new();
    for &index in benchmarks.iter().filter(|(_, members)| !is_program(members)).flat_map(|(_, members)| members) {
        for symbol in &units[index].defined {
            providers.entry(symbol.as_str()).or_insert(index);
        }
        libraries.push(index);
    }
    for index in libraries {
        for symbol in &units[index].weakly_defined {
            providers.entry(symbol.as_str()).or_insert(index);
        }
    }
    let link = |(number, (name, members)): (usize, (String, Vec<usize>))| {
        let linked = scratch.join(format!("{number}.linked"));
        let has_main = is_program(&members);
        let mut group =
            LinkedGroup { name, members, uses: vec![], linkage: Linkage::Nothing, flags: vec![], linked, has_main };
        let is_complete =
            has_main && group.try_as(Linkage::Program, needed_by(&group.members, units, &providers), units)?;
        if !is_complete {
            group.try_as(Linkage::Library, Vec::new(), units)?;
        }
        Ok(group)
    };
    benchmarks.into_par_iter().enumerate().map(link).collect()
}
