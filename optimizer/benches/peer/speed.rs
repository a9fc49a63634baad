//! Time and memory of whole processes. Each figure is the least of several runs, taken in turn with its counterpart's.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use wait4::Wait4;

use crate::large_modules;
use crate::markdown::{row, table};
use crate::probes::{PROBES, Probe};
use crate::support::{BOTH, OURS, SLP, UNLIMITED, ir_files, run, tool};
use crate::vector_probes::VECTOR_PROBES;

#[derive(Clone, Copy, Default)]
pub struct Usage {
    pub cpu: f64,
    wall: f64,
    mebibytes: f64,
}

/// An optimizer, its flags, and the files on which it runs, one process for each.
type Job<'a> = (&'a str, &'a [&'a str], &'a [PathBuf]);

fn measure(optimizer: &str, flags: &[&str], files: &[PathBuf]) -> Usage {
    let folder = tempfile::tempdir().unwrap();
    files.iter().enumerate().fold(Usage::default(), |total, (index, file)| {
        let mut command = Command::new(optimizer);
        let is_bitcode = file.extension() == Some("bc".as_ref());
        if optimizer != "llc-22" && !is_bitcode {
            command.arg("-S");
        }
        command.args(flags).arg(file).arg("-o").arg(folder.path().join(index.to_string()));
        let start = Instant::now();
        let ended = command.spawn().and_then(|child| child.wait4()).unwrap();
        assert!(ended.status.success(), "{command:?} failed");
        Usage {
            wall: total.wall + start.elapsed().as_secs_f64(),
            cpu: total.cpu + (ended.rusage.utime + ended.rusage.stime).as_secs_f64(),
            mebibytes: total.mebibytes.max(ended.rusage.maxrss as f64 / f64::from(1 << 20)),
        }
    })
}

pub fn least<const N: usize>(runs: usize, jobs: [Job; N]) -> [Usage; N] {
    let lesser = |a: Usage, b: Usage| Usage {
        cpu: a.cpu.min(b.cpu),
        wall: a.wall.min(b.wall),
        mebibytes: a.mebibytes.min(b.mebibytes),
    };
    (0..runs)
        .map(|_| jobs.map(|(optimizer, flags, files)| measure(optimizer, flags, files)))
        .reduce(|a, b| std::array::from_fn(|job| lesser(a[job], b[job])))
        .unwrap()
}

pub fn milliseconds(seconds: f64) -> String {
    format!("{:.0} ms", seconds * 1000.0)
}

const PIPELINES: [(&str, &[&str]); 2] = [("both passes", &[BOTH]), ("no pass", &[])];

pub fn beside_llvm(suite: &Path) {
    let scratch = tempfile::tempdir().unwrap();
    let inputs = [
        ("sqlite3.ll", vec![suite.join("sqlite/sqlite3.ll")], 9),
        ("real suite", ir_files(suite), 3),
        ("C++ with -g", vec![large_modules::cpp(scratch.path())], 5),
        ("Rust with -g", vec![large_modules::rust(scratch.path())], 5),
    ];
    let columns = ["input", "opt-22", "ours", "faster", "than opt-22 on bitcode", "opt-22 memory", "our memory"];
    table("CPU time and peak memory, one thread", &columns);
    for (name, files, runs) in inputs {
        let assemble = |(index, file): (usize, &PathBuf)| {
            let bitcode = scratch.path().join(format!("{index}.bc"));
            tool("llvm-as-22", &[file.as_path(), "-o".as_ref(), &bitcode], "");
            bitcode
        };
        let bitcode: Vec<PathBuf> = files.iter().enumerate().map(assemble).collect();
        for (pipeline, flags) in PIPELINES {
            let [theirs, on_bitcode, ours] =
                least(runs, [("opt-22", flags, &files), ("opt-22", flags, &bitcode), (OURS, flags, &files)]);
            row(&[
                format!("{name}, {pipeline}"),
                milliseconds(theirs.cpu),
                milliseconds(ours.cpu),
                format!("{:.1}×", theirs.cpu / ours.cpu),
                format!("{:.1}×", on_bitcode.cpu / ours.cpu),
                format!("{:.0} MiB", theirs.mebibytes),
                format!("{:.0} MiB", ours.mebibytes),
            ]);
        }
    }
}

pub fn threads(suite: &Path) {
    table("Wall time of sqlite3.ll", &["pipeline", "-j 1", "-j 2", "faster"]);
    let files = [suite.join("sqlite/sqlite3.ll")];
    for (pipeline, flags) in PIPELINES {
        let [one, two] = least(21, [(OURS, flags, &files), (OURS, &[flags, &["-j2"]].concat(), &files)]);
        row(&[pipeline.into(), milliseconds(one.wall), milliseconds(two.wall), format!("{:.2}×", one.wall / two.wall)]);
    }
}

pub fn scaling() {
    let columns = ["what grows", "size", "time", "ten times the size", "longer"];
    table("CPU time of one function, with jump threading's limits lifted", &columns);
    PROBES.iter().for_each(|probe| scale(probe, &UNLIMITED));
    table("CPU time of one function, with the vectorizer for NEON", &columns);
    VECTOR_PROBES.iter().for_each(|probe| scale(probe, &[SLP, "-mtriple=aarch64"]));
}

fn scale(&(name, size, generate): &Probe, flags: &[&str]) {
    let folder = tempfile::tempdir().unwrap();
    let [small, large] = [size, size * 10].map(|size| {
        let file = folder.path().join(size.to_string());
        let text = generate(size);
        let remarks = run(
            Command::new(OURS).args(flags).args(["-pass-remarks=.", "-pass-remarks-missed=slp", "-disable-output"]),
            &text,
        )
        .stderr;
        assert!(remarks.starts_with("remark:"), "the pass does nothing with the probe of {name}: {remarks}");
        std::fs::write(&file, text).unwrap();
        [file]
    });
    let [small, large] = least(7, [(OURS, flags, &small), (OURS, flags, &large)]);
    row(&[
        name.into(),
        size.to_string(),
        milliseconds(small.cpu),
        milliseconds(large.cpu),
        format!("{:.1}×", large.cpu / small.cpu),
    ]);
}
