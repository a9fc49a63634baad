//! Names a benchmark's files. A name depends on the sources' paths, and never on the order of a parallel build.

use std::collections::{HashMap, HashSet};
use std::path::Path;

/// One name for each of `sources`, which are sorted. `a/util.c` is `util.ll`, or `a-util.ll` beside a `b/util.c`.
/// Names that still clash, such as those of one source under two sets of flags, are numbered: `util.2.ll`.
pub(super) fn file_names(sources: &[&str]) -> Vec<String> {
    let stems: Vec<_> = sources.iter().map(|source| Path::new(source).with_extension("")).collect();
    let mut stems_by_file_name = HashMap::<_, Vec<&Path>>::new();
    for stem in &stems {
        stems_by_file_name.entry(stem.file_name()).or_default().push(stem);
    }
    let mut taken = HashSet::new();
    let name = |stem: &std::path::PathBuf| {
        let shared = |other: &&Path| stem.iter().rev().zip(other.iter().rev()).take_while(|(a, b)| a == b).count();
        let others = stems_by_file_name[&stem.file_name()].iter().filter(|other| **other != stem);
        let length = others.map(shared).max().unwrap_or(0) + 1;
        let parts: Vec<_> = stem.iter().map(|part| part.to_string_lossy()).filter(|part| part != "/").collect();
        let base = visible(&parts[parts.len().saturating_sub(length)..].join("-"));
        let mut name = format!("{base}.ll");
        let mut number = 1;
        // Some file systems ignore case.
        while !taken.insert(name.to_lowercase()) {
            number += 1;
            name = format!("{base}.{number}.ll");
        }
        name
    };
    stems.iter().map(name).collect()
}

/// Makes `name` fit for a suite: it must not be hidden, and must have no control characters.
pub(crate) fn visible(name: &str) -> String {
    let name = name.replace(|c: char| c.is_control() || c == '/', "_");
    name.strip_prefix('.').map_or(name.clone(), |rest| format!("_{rest}"))
}

#[test]
fn a_name_is_as_long_as_it_must_be() {
    let (sources, names): (Vec<_>, Vec<_>) = [
        ("/p/.hidden.c", "_hidden.ll"),
        ("/p/a-util.c", "a-util.ll"),
        ("/p/a/src/io.c", "a-src-io.ll"),
        ("/p/a/util.c", "a-util.2.ll"),
        ("/p/b/src/io.c", "b-src-io.ll"),
        ("/p/b/util.c", "b-util.ll"),
        ("/p/main.c", "main.ll"),
        ("/p/main.c", "main.2.ll"),
        ("/p/main.cpp", "main.3.ll"),
        ("/p/parse.tab.c", "parse.tab.ll"),
    ]
    .into_iter()
    .unzip();
    assert_eq!(file_names(&sources), names);
}
