//! What each vectorizer saves according to LLVM's cost model. That model counts no spills, so ours runs without them
//! too.

use std::collections::BTreeMap;
use std::path::Path;
use std::process::Command;

use rayon::prelude::*;

use crate::kernels::{Kernel, PRELUDE};
use crate::markdown::{row, table};
use crate::support::{OURS, SLP, VECTOR_TARGETS, in_package, programs, run, tool};

const KERNELS: u64 = 1000;

/// By name, each function's text without its comments and the numbers of metadata and attribute groups.
fn functions(module: &str) -> BTreeMap<&str, String> {
    let definitions = module.split("\ndefine ").skip(1).map(|rest| rest.split_once("\n}").unwrap().0);
    let named = definitions.map(|text| {
        let (header, body) = text.split_once('\n').unwrap();
        let code =
            body.lines().map(|line| line.split([';', '!', '#']).next().unwrap().trim_end().trim_end_matches(','));
        let code = code.filter(|line| !line.contains("noalias.scope.decl"));
        (
            header.split(['@', '(']).rev().find(|piece| header.contains(&format!("@{piece}("))).unwrap(),
            code.collect::<Vec<_>>().join("\n"),
        )
    });
    named.collect()
}

/// Returns the cost of these functions. LLVM is slow to print instructions that refer to metadata or have no name, so
/// it gets the functions without metadata and with names.
fn cost(module: &str, names: &[&str], target: &[&str]) -> i64 {
    let bodies = functions(module);
    let mut pieces = module.split("\ndefine ");
    let mut bare = pieces.next().unwrap().to_owned();
    for piece in pieces {
        let header = piece.split_once('\n').unwrap().0;
        let rest = piece.split_once("\n}").unwrap().1;
        let name = names.iter().find(|name| header.contains(&format!("@{name}(")));
        bare += &format!("\ndefine {header}\n{}\n}}{rest}", name.map_or("unreachable", |name| &bodies[name]));
    }
    let chosen: Vec<String> = names.iter().map(|name| format!("-func={name}")).chain(["-S".into()]).collect();
    let extracted = tool("llvm-extract-22", &chosen, &bare);
    let printed = run(
        Command::new("opt-22").args(["-passes=instnamer,print<cost-model>", "-disable-output"]).args(target),
        &extracted,
    );
    assert_eq!(printed.code, Some(0), "{}", printed.stderr);
    let costs = printed.stderr.lines().filter_map(|line| line.strip_prefix("Cost Model: Found an estimated cost of "));
    costs.map(|rest| rest.split(' ').next().unwrap().parse::<i64>().unwrap()).sum()
}

/// What `opt-22` saves on a module, and what we do.
fn savings(module: &str, target: &[&str]) -> [i64; 2] {
    [("opt-22", "-S"), (OURS, "-slp-spill-cost=none")].map(|(optimizer, flag)| {
        let output = run(Command::new(optimizer).args([SLP, flag, "-pass-remarks=slp"]).args(target), module);
        assert_eq!(output.code, Some(0), "{optimizer}: {}", output.stderr);
        if output.stderr.is_empty() {
            return 0;
        }
        let before = functions(module);
        let after = functions(&output.stdout);
        let changed: Vec<&str> = before.keys().copied().filter(|name| before[name] != after[name]).collect();
        cost(module, &changed, target) - cost(&output.stdout, &changed, target)
    })
}

fn sum(savings: impl ParallelIterator<Item = [i64; 2]>) -> [i64; 2] {
    savings.reduce(|| [0; 2], |a, b| [a[0] + b[0], a[1] + b[1]])
}

fn print(name: &str, [theirs, ours]: [i64; 2]) -> [i64; 2] {
    let share = if theirs > 0 { format!("{:.0}%", 100.0 * ours as f64 / theirs as f64) } else { String::new() };
    row(&[name.into(), theirs.to_string(), ours.to_string(), share]);
    [theirs, ours]
}

/// Prints the cost that each vectorizer saves. `docs/performance.md` has the totals, and these are the other rows of
/// that run. The programs are vectorized for AVX2. "The bundle" is the one in `tests/files/slp/mixed-division-neon.ll`.
///
/// | input | opt-22 | ours | share |
/// |---|--:|--:|--:|
/// | bzip2 | 295 | 306 | 104% |
/// | lua | 81 | 71 | 88% |
/// | lzma | 479 | 491 | 103% |
/// | pcre2 | 1033 | 1075 | 104% |
/// | sqlite | 833 | 933 | 112% |
/// | tree-sitter-c | 0 | 0 |  |
/// | webp | 2434 | 3332 | 137% |
/// | zlib | 43 | 44 | 102% |
/// | zstd | 1568 | 1581 | 101% |
/// | the bundle, AVX2 | 0 | 0 |  |
/// | the bundle, NEON | 11 | 12 | 109% |
pub fn tables(suite: &Path) {
    const COLUMNS: [&str; 4] = ["input", "opt-22", "ours", "share"];
    table("Cost saved on the real suite", &COLUMNS);
    let of_file = |file: &std::path::PathBuf| savings(&std::fs::read_to_string(file).unwrap(), &[]);
    let by_program: Vec<_> =
        programs(suite).into_iter().map(|(name, files)| print(&name, sum(files.par_iter().map(of_file)))).collect();
    print("all", sum(by_program.into_par_iter()));

    table("Cost saved on random kernels, and on a bundle of udiv and lshr", &COLUMNS);
    let batch = |batch: u64| {
        (batch * 50..(batch + 1) * 50)
            .fold(PRELUDE.to_owned(), |module, seed| module + &Kernel::new(seed, seed, false).text)
    };
    for (name, target) in VECTOR_TARGETS {
        print(
            &format!("{KERNELS} kernels, {name}"),
            sum((0..KERNELS / 50).into_par_iter().map(|index| savings(&batch(index), target))),
        );
    }
    let mixed = std::fs::read_to_string(in_package("tests/files/slp/mixed-division-neon.ll")).unwrap();
    for (name, target) in &VECTOR_TARGETS[1..3] {
        print(&format!("the bundle, {name}"), savings(&mixed, target));
    }
}
