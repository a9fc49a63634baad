//! How often `optrack run --fail-above` is wrong, on real executions. `docs/verdicts.md` gives the method.
//!
//! Arguments choose among the meters `time` and `cachegrind`; none means both. `OPTRACK_BENCH_RUNS` sets the number of
//! runs for each row.

#[expect(dead_code, reason = "this benchmark only runs commands to their end")]
#[path = "../tests/service/deadline.rs"]
mod deadline;

use std::hint::black_box;
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use deadline::output_within;
use serde_json::Value;

const RUNS: usize = 20;
const FILES: usize = 5;
const COMMAND_TIMEOUT: Duration = Duration::from_secs(1200);
const SETTINGS: &str = "
[projects.p]
repository = '.'

[projects.p.configs.c]
suite = 'suite'
inputs = '*.c'
command = ['{checkout}/cc', '{input}', '{output}']
";

struct Trial {
    meter: &'static str,
    metric_name: &'static str,
    /// How many passes the stand-in compiler makes on the old side.
    passes: f64,
    /// The share of passes that the new side adds.
    slowdown: f64,
    threshold: &'static str,
}

const TIME: Trial =
    Trial { meter: "time", metric_name: "task-clock", passes: 20_000.0, slowdown: 0.0, threshold: "1%" };
const COUNT: Trial = Trial { meter: "cachegrind", metric_name: "instructions:u", passes: 2000.0, ..TIME };
const TRIALS: [Trial; 5] = [
    TIME,
    Trial { slowdown: 0.03, ..TIME },
    COUNT,
    Trial { threshold: "0.1%", ..COUNT },
    Trial { slowdown: 0.003, threshold: "0.1%", ..COUNT },
];

fn prepare(folder: &Path) -> Result<()> {
    std::fs::write(folder.join("optrack.toml"), SETTINGS)?;
    for file in 0..FILES {
        let benchmark = folder.join(format!("suite/b{file}"));
        std::fs::create_dir_all(&benchmark)?;
        std::fs::write(benchmark.join("in.c"), String::from_iter((0..3000).map(|word| format!("w{file}x{word} "))))?;
    }
    let source = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cases/hashing-compiler.c");
    let commit =
        ["git", "-c", "user.name=bench", "-c", "user.email=bench@localhost", "commit", "-qm.", "--allow-empty"];
    for command in [&["cc", "-O1", source, "-o", "cc"][..], &["git", "init", "-q", "--initial-branch=main"], &commit] {
        let mut process = Command::new(command[0]);
        process.args(&command[1..]).current_dir(folder);
        let output = output_within(&mut process, Stdio::null(), COMMAND_TIMEOUT)
            .with_context(|| format!("cannot run {}", command[0]))?;
        ensure!(output.status.success(), "{command:?} failed: {}", String::from_utf8_lossy(&output.stderr));
    }
    Ok(())
}

/// Keeps a core busy and its caches cold, in bursts and pauses of up to half a second.
fn load(is_done: &AtomicBool) {
    let mut memory = vec![0_u8; 64 << 20];
    while !is_done.load(Ordering::Relaxed) {
        let end = Instant::now() + Duration::from_millis(fastrand::u64(..500));
        while Instant::now() < end {
            for _ in 0..1000 {
                let position = fastrand::usize(..memory.len());
                memory[position] = black_box(memory[position].wrapping_add(1));
            }
        }
        std::thread::sleep(Duration::from_millis(fastrand::u64(..500)));
    }
}

/// Returns the exit status and the geomean's difference.
fn run_once(folder: &Path, trial: &Trial) -> Result<(usize, f64)> {
    let [old, new] = [0.0, trial.slowdown].map(|more| format!("{:.0} random", trial.passes * (1.0 + more)));
    let mut optrack = Command::new(env!("CARGO_BIN_EXE_optrack"));
    optrack.current_dir(folder).env("OPTRACK_HOST_DIR", folder.join("host"));
    optrack.args(["run", "--format", "json", "--meter", trial.meter, "--fail-above", trial.threshold]);
    let output = output_within(optrack.args(["--base-args", &old, "--args", &new]), Stdio::null(), COMMAND_TIMEOUT)?;
    let comparison: Value =
        serde_json::from_slice(&output.stdout).with_context(|| String::from_utf8_lossy(&output.stderr).into_owned())?;
    let table = comparison["tables"].as_array().into_iter().flatten().find(|table| table["stat"] == trial.metric_name);
    let change = table.and_then(|table| table["geomean"]["change"].as_f64()).context("the metric is missing")?;
    Ok((output.status.code().context("optrack was killed")? as usize, change))
}

/// Prints a row. Returns whether at least 19 of 20 answers were right.
fn measure(folder: &Path, trial: &Trial, runs: usize) -> Result<bool> {
    let start = Instant::now();
    let mut answers = [0; 3];
    let mut changes = 0.0;
    for _ in 0..runs {
        let (status, change) = run_once(folder, trial)?;
        answers[status.min(2)] += 1;
        changes += change;
    }
    let [passed, failed, unclear] = answers;
    println!(
        "| `{}` | {}% | {:+.2}% | {} | {passed} | {failed} | {unclear} | {:.0} |",
        trial.meter,
        100.0 * trial.slowdown,
        100.0 * changes / runs as f64,
        trial.threshold,
        start.elapsed().as_secs_f64() / runs as f64
    );
    let right = if trial.slowdown > 0.0 { failed } else { passed };
    Ok(20 * right >= 19 * runs)
}

fn main() -> Result<()> {
    let meters = Vec::from_iter(std::env::args().skip(1).filter(|argument| !argument.starts_with('-')));
    let runs =
        std::env::var("OPTRACK_BENCH_RUNS").map_or(Ok(RUNS), |runs| runs.parse()).context("OPTRACK_BENCH_RUNS")?;
    let folder = tempfile::tempdir()?;
    prepare(folder.path())?;
    println!("| meter | work added | mean difference | threshold | passed | failed | could not tell | seconds a run |");
    println!("|---|{}", "--:|".repeat(7));
    let mut are_all_right = true;
    for trial in TRIALS.iter().filter(|trial| meters.is_empty() || meters.iter().any(|meter| meter == trial.meter)) {
        let is_done = AtomicBool::new(false);
        let loaded_cores = if trial.meter == "time" { std::thread::available_parallelism()?.get() } else { 0 };
        are_all_right &= std::thread::scope(|scope| {
            for _ in 0..loaded_cores {
                scope.spawn(|| load(&is_done));
            }
            let outcome = measure(folder.path(), trial, runs);
            is_done.store(true, Ordering::Relaxed);
            outcome
        })?;
    }
    ensure!(are_all_right, "in some row, more than 1 of 20 answers was not the right one");
    Ok(())
}
