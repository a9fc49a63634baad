//! A seeded history in the shape of LLVM's compile-time tracker, with planted regressions and a crash.

use std::fmt::Write;

use fastrand::Rng;
use serde_json::json;

pub const CONFIGS: [&str; 8] = [
    "stage1-O0-g",
    "stage1-O3",
    "stage1-ReleaseLTO-g",
    "stage1-ReleaseThinLTO",
    "stage1-aarch64-O0-g",
    "stage1-aarch64-O3",
    "stage2-O0-g",
    "stage2-O3",
];
/// Each benchmark with its number of files.
const BENCHMARKS: [(&str, usize); 10] = [
    ("7zip", 214),
    ("Bullet", 122),
    ("ClamAV", 98),
    ("lencod", 56),
    ("SPASS", 52),
    ("consumer-typeset", 52),
    ("mafft", 27),
    ("kimwitu++", 15),
    ("sqlite3", 3),
    ("tramp3d-v4", 3),
];
/// Each metric with a typical file's value, and the relative noise of a benchmark.
const METRICS: [(&str, f64, f64); 13] = [
    ("instructions:u", 7.5e8, 0.0001),
    ("instructions", 8e8, 0.0001),
    ("cycles", 7e8, 0.004),
    ("task-clock", 200.0, 0.004),
    ("branches", 1.5e8, 0.0001),
    ("branch-misses", 4e6, 0.003),
    ("wall-time", 0.2, 0.004),
    ("max-rss", 9e4, 0.002),
    ("size-file", 4e4, 0.0),
    ("size-text", 1.5e4, 0.0),
    ("size-data", 400.0, 0.0),
    ("size-bss", 100.0, 0.0),
    ("size-total", 1.6e4, 0.0),
];
/// The first metrics measure the compiler's work, and a slowdown moves all of them.
const METRICS_OF_WORK: usize = 7;
/// Each counter is in one or two files.
const COUNTERS: usize = 1500;
const FILES: usize = 642;
/// The first files of the first benchmark crash, in every config.
const CRASHING_FILES: usize = 30;

/// From `commit` on, one file of the benchmark makes the whole benchmark take `factor` times as much work.
pub struct Slowdown {
    pub commit: usize,
    pub config: &'static str,
    pub benchmark: &'static str,
    pub file: usize,
    factor: f64,
}

/// The commits are numbered from 1.
pub struct LlvmShape {
    pub commits: usize,
    /// The first is 3% of its config's geomean, and the second is made up for by another benchmark. The third arrives
    /// with the fix of the crash.
    pub regressions: [Slowdown; 3],
    speed_up: Slowdown,
    /// The commits that crash.
    pub crash: std::ops::Range<usize>,
}

pub fn hash(commit: usize) -> String {
    let mut random = Rng::with_seed(commit as u64);
    format!("{:032x}{:08x}", random.u128(..), random.u32(..))
}

pub fn file_name(benchmark: &str, file: usize) -> String {
    format!("CMakeFiles/{benchmark}.dir/source{file}.cpp.o")
}

/// Draws from a nearly normal distribution with a standard deviation of 1.
fn normal(random: &mut Rng) -> f64 {
    (random.f64() + random.f64() + random.f64() - 1.5) * 2.0
}

/// A file's size, as a multiple of the typical size. It is the same in every commit.
fn size_of(benchmark: usize, file: usize) -> f64 {
    normal(&mut Rng::with_seed((1000 * benchmark + file) as u64)).exp()
}

fn counter_name(counter: usize) -> String {
    match counter {
        0 => "dfa-jump-threading.NumTransforms".into(),
        1 => "loop-vectorize.LoopsVectorized".into(),
        _ => format!("some-pass{}.NumThingsThatWereDone{counter}", counter / 10),
    }
}

impl LlvmShape {
    pub fn new(commits: usize) -> LlvmShape {
        let crash = commits - 12..commits - 10;
        let hidden = commits * 7 / 10 + 1;
        let slowdown = |commit, config, benchmark, file, factor| Slowdown { commit, config, benchmark, file, factor };
        LlvmShape {
            regressions: [
                slowdown(commits - 5, "stage2-O3", "sqlite3", 1, 1.03_f64.powi(10)),
                slowdown(hidden, "stage2-O0-g", "ClamAV", 57, 1.1),
                slowdown(crash.end, "stage1-O3", "7zip", 7, 1.2),
            ],
            speed_up: slowdown(hidden, "stage2-O0-g", "tramp3d-v4", 0, 1.0 / 1.1),
            commits,
            crash,
        }
    }

    /// The commit that raises the first counter by 13.4%. The next commit makes the second counter fall to zero.
    pub fn counting_commit(&self) -> usize {
        self.commits - 3
    }

    fn counter_value(&self, commit: usize, counter: usize) -> usize {
        match counter {
            0 if commit >= self.counting_commit() => 1134,
            1 if commit > self.counting_commit() => 0,
            // Every tenth commit moves a counter a little.
            _ => 1000 + usize::from(counter > 1 && counter * 10 <= commit),
        }
    }

    /// Returns the commit's runs, as the body of a submission.
    pub fn submission(&self, commit: usize) -> String {
        let about = json!({
            "hash": hash(commit), "parent": hash(commit - 1), "author": format!("Author {}", commit % 97),
            "time": jiff::Timestamp::from_second(1_700_000_000 + 800 * commit as i64).unwrap().to_string(),
            "subject": format!("[SomePass] Change number {commit} of the seeded history (#{})", 100_000 + commit),
        });
        let mut random = Rng::with_seed(commit as u64);
        let runs = CONFIGS.map(|config| {
            let results = self.results(commit, config, &mut random).join(",");
            format!(r#"{{"commit":{about},"config":"{config}","results":[{results}]}}"#)
        });
        format!("[{}]", runs.join(","))
    }

    fn results(&self, commit: usize, config: &str, random: &mut Rng) -> Vec<String> {
        // The largest regression also costs the first config a little everywhere.
        let overall = if commit >= self.regressions[0].commit && config == CONFIGS[0] { 1.001 } else { 1.0 };
        let mut results = Vec::new();
        for (index, (benchmark, files)) in BENCHMARKS.into_iter().enumerate() {
            let noise = METRICS.map(|(.., noise)| 1.0 + noise * normal(random));
            let whole_size: f64 = (0..files).map(|file| size_of(index, file)).sum();
            for file in 0..files {
                let mut result = format!(r#"{{"benchmark":"{benchmark}","file":"{}","#, file_name(benchmark, file));
                if self.crash.contains(&commit) && index == 0 && file < CRASHING_FILES {
                    let error =
                        format!("clang: /src/Casting.h:{file}: Assertion `isa<To>(Val)' failed.\nStack dump:\n0. …");
                    results.push(format!(r#"{result}"error":{}}}"#, json!(error)));
                    continue;
                }
                let size = size_of(index, file);
                let mut work = size * overall;
                for slowdown in self.regressions.iter().chain([&self.speed_up]) {
                    let place = (slowdown.config, slowdown.benchmark, slowdown.file);
                    if commit >= slowdown.commit && place == (config, benchmark, file) {
                        work += (slowdown.factor - 1.0) * whole_size;
                    }
                }
                result.push_str(r#""metrics":{"#);
                for (metric, (name, typical, _)) in METRICS.into_iter().enumerate() {
                    let value = typical * noise[metric] * if metric < METRICS_OF_WORK { work } else { size };
                    _ = if name.contains("time") || name.contains("clock") {
                        write!(result, r#""{name}":{value:.4},"#)
                    } else {
                        write!(result, r#""{name}":{},"#, value as u64)
                    };
                }
                // The crashing files have no counters.
                for first in [results.len(), (results.len() + FILES / 2) % FILES] {
                    for counter in (first..COUNTERS).step_by(FILES).filter(|_| results.len() >= CRASHING_FILES) {
                        _ = write!(result, r#""{}":{},"#, counter_name(counter), self.counter_value(commit, counter));
                    }
                }
                result.pop();
                results.push(result + "}}");
            }
        }
        results
    }
}
