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
use crate::shared_shapes::{lines, scalar_chain};
use crate::speed::{least, milliseconds};
use crate::support::{
    MOVE_TO_VALU, OURS, STRUCTURIZE, counters, in_package, ir_files, machine_ir, programs, run_within, tool,
};
use crate::{row, table};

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

/// Of the functions with several blocks: how many there are, how many each side structures, and, where both do, how many
/// instructions each adds and in how many ours adds more.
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
            let (file, text) = (folder.path().join(size.to_string()), generate(size));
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
    // Its own output fails its verifier on some kernels.
    let flags = [&["-mcpu=gfx900", MOVE_TO_VALU, "-verify-machineinstrs=0"][..], &[MOVE_TO_VALU]];
    speed_row("the bundled kernels, one process each", 9, "llc-22", flags, &corpus);
    speed_row("200 random kernels in one file", 5, "llc-22", flags, &[random.path().into()]);
}
