//! The GPU passes beside `opt-22` and `llc-22`.

#[path = "../../../tests/opt/structure/checker.rs"]
mod checker;
#[path = "../../../tests/opt/valu/kernels.rs"]
mod kernels;
mod shapes;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use rayon::prelude::*;

use self::checker::functions;
use crate::markdown::{row, table};
use crate::shared_shapes::{lines, scalar_chain};
use crate::speed::{least, milliseconds};
use crate::support::{
    MOVE_TO_VALU, OURS, STRUCTURIZE, counters, in_package, ir_files, machine_ir, programs, run_within, tool,
};

/// What LLVM needs to structurize any function.
const PIPELINE: &str = "-passes=lower-switch,mergereturn,fix-irreducible,unify-loop-exits,structurizecfg";

pub fn speed(suite: &Path) {
    structuring_speed(suite);
    moving_speed();
    scaling();
}

fn speed_row(name: &str, runs: usize, peer: &str, flags: [&[&str]; 2], files: &[PathBuf]) {
    let [theirs, ours] = least(runs, [(peer, flags[0], files), (OURS, flags[1], files)]).map(|usage| usage.cpu);
    row(&[name.into(), milliseconds(theirs), format!("{:.1} ms", ours * 1000.0), format!("{:.1}×", theirs / ours)]);
}

fn structuring_speed(suite: &Path) {
    table("CPU time of structurizing", &["input", "opt-22", "ours", "faster"]);
    for (file, runs) in [("sqlite/sqlite3.ll", 7), ("bzip2/decompress.ll", 1)] {
        speed_row(file, runs, "opt-22", [&[PIPELINE], &[STRUCTURIZE]], &[suite.join(file)]);
    }
}

/// Compares the functions that have several blocks. Returns how many there are and how many each side structures. For
/// the functions that both sides structure, also returns how many instructions each side adds, and in how many ours
/// adds more.
fn compare(file: &PathBuf) -> [i64; 6] {
    let input = std::fs::read_to_string(file).unwrap();
    let ours = tool(OURS, &[STRUCTURIZE], &input);
    let theirs = run_within(Command::new("opt-22").args(["-S", PIPELINE]), &input, Duration::from_secs(1800));
    // Where opt-22 crashes, it prints no function.
    let theirs = theirs.expect("opt-22 does not end").stdout;
    let mut theirs = functions(&theirs).into_iter();
    let mut totals = [0; 6];
    for (before, ours) in functions(&input).into_iter().zip(functions(&ours)) {
        let theirs = theirs.next().inspect(|it| assert_eq!(it.name, before.name)).filter(|it| it.is_structured());
        let added = |after: &checker::Function| after.opcodes.len() as i64 - before.opcodes.len() as i64;
        assert!(theirs.is_none() || ours.is_structured(), "only opt-22 structures @{}", before.name);
        let [by_them, by_us] = theirs.as_ref().map_or([0, 0], |theirs| [added(theirs), added(&ours)]);
        if before.successors.len() > 1 {
            totals = sum(
                totals,
                [1, theirs.is_some().into(), ours.is_structured().into(), by_them, by_us, (by_us > by_them).into()],
            );
        }
    }
    totals
}

fn sum(a: [i64; 6], b: [i64; 6]) -> [i64; 6] {
    std::array::from_fn(|index| a[index] + b[index])
}

/// Counts the instructions that structurizing adds. These are the rows from the run in `docs/performance.md`.
///
/// | program | functions | structured by opt-22 | by ours | added by opt-22 | by ours | functions where ours adds more |
/// |---|--:|--:|--:|--:|--:|--:|
/// | bzip2 | 21 | 21 | 21 | 40347 | 90 | 0 |
/// | lua | 505 | 367 | 504 | 8140 | 3971 | 2 |
/// | lzma | 223 | 146 | 223 | 2206 | 825 | 0 |
/// | pcre2 | 246 | 246 | 246 | 129972 | 39369 | 0 |
/// | sqlite | 1987 | 1987 | 1987 | 162533 | 70711 | 20 |
/// | tree-sitter-c | 3 | 1 | 3 | 13 | 10 | 0 |
/// | webp | 732 | 732 | 732 | 15870 | 6457 | 3 |
/// | zlib | 108 | 108 | 108 | 11488 | 3507 | 0 |
/// | zstd | 625 | 613 | 625 | 52897 | 23601 | 3 |
pub fn added_instructions(suite: &Path) {
    let columns = [
        "functions",
        "structured by opt-22",
        "by ours",
        "added by opt-22",
        "by ours",
        "functions where ours adds more",
    ];
    table("Instructions added, in the functions that both structure", &[&["program"], &columns[..]].concat());
    let print =
        |name: &str, totals: [i64; 6]| row(&[&[name.to_owned()][..], &totals.map(|it| it.to_string())].concat());
    let each = programs(suite).into_iter().map(|(name, files)| {
        let totals = files.par_iter().map(compare).reduce(|| [0; 6], sum);
        print(&name, totals);
        totals
    });
    print("all", each.fold([0; 6], sum));
}

/// Times one generated function at three sizes. The last row is for `si-fix-sgpr-copies`. The largest functions have
/// 40,000 to 90,000 blocks and no longer fit in the processor's cache, which shows in the last column.
/// These are the rows from the run in `docs/performance.md`.
///
/// | what grows | size | time | ten times | longer | ten times again | longer |
/// |---|--:|--:|--:|--:|--:|--:|
/// | if-elses in a row | 300 | 4 ms | 26 ms | 6.2× | 337 ms | 12.9× |
/// | else-ifs | 400 | 5 ms | 29 ms | 6.0× | 388 ms | 13.5× |
/// | cases that fall through | 400 | 5 ms | 32 ms | 6.4× | 421 ms | 13.2× |
/// | gotos that cross | 400 | 6 ms | 39 ms | 6.5× | 370 ms | 9.5× |
/// | exits of one loop | 400 | 5 ms | 27 ms | 5.8× | 434 ms | 16.4× |
/// | loops within loops | 400 | 6 ms | 47 ms | 7.7× | 640 ms | 13.8× |
/// | entries of one loop | 400 | 7 ms | 73 ms | 10.7× | 967 ms | 13.2× |
/// | random gotos, near | 800 | 8 ms | 98 ms | 12.5× | 1096 ms | 11.2× |
/// | random gotos, anywhere | 800 | 8 ms | 109 ms | 14.6× | 1625 ms | 14.9× |
/// | a chain of scalar instructions | 1000 | 3 ms | 13 ms | 4.0× | 129 ms | 9.9× |
fn scaling() {
    table(
        "CPU time of one function",
        &["what grows", "size", "time", "ten times", "longer", "ten times again", "longer"],
    );
    let folder = tempfile::tempdir().unwrap();
    let chain: shapes::Shape = ("a chain of scalar instructions", 1000, scalar_chain);
    let shapes = shapes::SHAPES.iter().map(|shape| (shape, STRUCTURIZE, "structurizecfg.NumFlowBlocks"));
    for (&(name, size, generate), flag, counter) in
        shapes.chain([(&chain, MOVE_TO_VALU, "si-fix-sgpr-copies.NumMoved")])
    {
        let files = [size, size * 10, size * 100].map(|size| {
            let file = folder.path().join(size.to_string());
            let text = generate(size);
            assert!(counters(&text, &[flag])[counter] > 0, "the pass has no work in {name}");
            std::fs::write(&file, text).unwrap();
            [file]
        });
        let [small, middle, large] =
            least(9, files.each_ref().map(|file| (OURS, std::slice::from_ref(&flag), &file[..]))).map(|it| it.cpu);
        let step = |from: f64, to: f64| [milliseconds(to), format!("{:.1}×", to / from)];
        row(&[
            [name.into(), size.to_string()].as_slice(),
            &[milliseconds(small)],
            &step(small, middle),
            &step(middle, large),
        ]
        .concat());
    }
}

fn moving_speed() {
    table("CPU time of si-fix-sgpr-copies", &["input", "llc-22", "ours", "faster"]);
    let corpus: Vec<PathBuf> =
        ir_files(&in_package("../benchsuite/gpu")).iter().map(|it| it.with_extension("mir")).collect();
    let random = tempfile::Builder::new().suffix(".mir").tempfile().unwrap();
    let source = lines(200, |seed| kernels::kernel(seed as u64).replace("random(", &format!("random{seed}(")));
    std::fs::write(&random, machine_ir(&source, &[])).unwrap();
    // On some kernels, the output of llc fails its own verifier.
    let flags = [&["-mcpu=gfx900", MOVE_TO_VALU, "-verify-machineinstrs=0"][..], &[MOVE_TO_VALU]];
    speed_row("the bundled kernels, one process each", 9, "llc-22", flags, &corpus);
    speed_row("200 random kernels in one file", 5, "llc-22", flags, &[random.path().into()]);
}
