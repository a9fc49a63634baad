//! Seeded histories in the shape of LLVM's compile-time tracker.

use std::fmt::Write;

use fastrand::Rng;

pub struct SeededMetric {
    pub name: &'static str,
    /// A typical file's value.
    typical: f64,
    decimals: usize,
    /// The relative noise of a benchmark's total, which is about what the tracker sees on sqlite3.
    noise: f64,
}

pub const METRIC_COUNT: usize = 13;
pub const METRICS: [SeededMetric; METRIC_COUNT] = [
    SeededMetric { name: "instructions", typical: 8e8, decimals: 0, noise: 0.00025 },
    SeededMetric { name: "instructions:u", typical: 7.5e8, decimals: 0, noise: 0.00025 },
    SeededMetric { name: "cycles", typical: 7e8, decimals: 0, noise: 0.004 },
    SeededMetric { name: "task-clock", typical: 200.0, decimals: 2, noise: 0.004 },
    SeededMetric { name: "branches", typical: 1.5e8, decimals: 0, noise: 0.00025 },
    SeededMetric { name: "branch-misses", typical: 4e6, decimals: 0, noise: 0.003 },
    SeededMetric { name: "max-rss", typical: 9e4, decimals: 0, noise: 0.002 },
    SeededMetric { name: "wall-time", typical: 0.2, decimals: 2, noise: 0.004 },
    SeededMetric { name: "size-file", typical: 4e4, decimals: 0, noise: 0.0 },
    SeededMetric { name: "size-text", typical: 1.5e4, decimals: 0, noise: 0.0 },
    SeededMetric { name: "size-data", typical: 400.0, decimals: 0, noise: 0.0 },
    SeededMetric { name: "size-bss", typical: 100.0, decimals: 0, noise: 0.0 },
    SeededMetric { name: "size-total", typical: 1.6e4, decimals: 0, noise: 0.0 },
];
/// How many files each benchmark has.
const FILES: [usize; 10] = [214, 122, 98, 56, 52, 52, 27, 15, 3, 3];
/// The shares of commits that change compile time, and that change some file's size.
const SLOWING: f64 = 0.01;
const RESIZING: f64 = 0.1;

#[derive(Clone, Copy)]
pub struct Shape {
    pub configs: usize,
    pub has_files: bool,
}

pub const FULL: Shape = Shape { configs: 8, has_files: true };
pub const TOTALS: Shape = Shape { configs: 1, has_files: false };

/// A commit's values, indexed by config, row and metric.
pub type Values = Vec<Vec<[f64; METRIC_COUNT]>>;

pub struct History {
    shape: Shape,
    random: Rng,
    /// Each result's benchmark and file.
    pub rows: Vec<(usize, usize)>,
    /// The current values, without their noise.
    levels: Values,
    pub commits: usize,
}

pub fn hash(commit: usize) -> String {
    let mut random = Rng::with_seed(commit as u64);
    format!("{:032x}{:08x}", random.u128(..), random.u32(..))
}

/// Draws from a nearly normal distribution with a standard deviation of 1.
fn normal(random: &mut Rng) -> f64 {
    (random.f64() + random.f64() + random.f64() - 1.5) * 2.0
}

impl History {
    pub fn new(shape: Shape) -> History {
        let mut random = Rng::with_seed(1);
        let files = |benchmark| if shape.has_files { FILES[benchmark] } else { 1 };
        let rows = Vec::from_iter(
            (0..FILES.len()).flat_map(|benchmark| (0..files(benchmark)).map(move |file| (benchmark, file))),
        );
        let mut level = |_| {
            let size = (1.3 * normal(&mut random)).exp() * if shape.has_files { 1.0 } else { 64.0 };
            METRICS.map(|metric| metric.typical * size * (0.2 * normal(&mut random)).exp())
        };
        let levels = (0..shape.configs).map(|_| rows.iter().map(&mut level).collect()).collect();
        History { shape, random, rows, levels, commits: 0 }
    }

    pub fn values_per_commit(&self) -> usize {
        self.shape.configs * self.rows.len() * METRICS.len()
    }

    /// Moves on to the next commit.
    pub fn advance(&mut self) -> Values {
        let random = &mut self.random;
        self.commits += 1;
        let slowing = if random.f64() < SLOWING { 1.0 + 0.003 * normal(random) } else { 1.0 };
        let resized = if random.f64() < RESIZING {
            Some((random.usize(..self.rows.len()), 1.0 + 0.01 * normal(random)))
        } else {
            None
        };
        let mut measure = |levels: &mut Vec<[f64; METRIC_COUNT]>| {
            let shared: [[f64; METRIC_COUNT]; FILES.len()] = FILES.map(|_| METRICS.map(|_| normal(random)));
            let rows = levels.iter_mut().zip(&self.rows).enumerate().map(|(row, (levels, &(benchmark, _)))| {
                let resizing = match resized {
                    Some((resized_row, factor)) if resized_row == row => factor,
                    _ => 1.0,
                };
                std::array::from_fn(|metric| {
                    let noise = METRICS[metric].noise;
                    levels[metric] *= if noise == 0.0 { resizing } else { slowing };
                    let own = if self.shape.has_files { 2.0 * normal(random) } else { 0.0 };
                    levels[metric] * (1.0 + noise * (shared[benchmark][metric] + own))
                })
            });
            rows.collect()
        };
        self.levels.iter_mut().map(&mut measure).collect()
    }

    /// The runs of the next `count` commits, as the body of a submission.
    pub fn submission(&mut self, count: usize) -> String {
        let runs = (0..count).map(|_| {
            let number = self.commits + 1;
            let time = jiff::Timestamp::from_second(1_500_000_000 + 800 * self.commits as i64);
            let commit = format!(
                r#"{{"hash":"{}","parent":"{}","time":"{}","author":"Author {}","subject":"[Pass] Change number {number} of the seeded history"}}"#,
                hash(number),
                hash(number - 1),
                time.unwrap(),
                number % 97,
            );
            let values = self.advance();
            self.runs(&commit, &values)
        });
        format!("[{}]", Vec::from_iter(runs).join(","))
    }

    /// Returns the JSON of one run for each config, with commas between the runs. `commit` is JSON too.
    pub fn runs(&self, commit: &str, values: &Values) -> String {
        let mut body = String::new();
        for (config, rows) in values.iter().enumerate() {
            write!(body, r#"{{"commit":{commit},"config":"config{config}","results":["#).unwrap();
            for (values, &(benchmark, file)) in rows.iter().zip(&self.rows) {
                self.write_result(&mut body, benchmark, file, values);
            }
            body.pop();
            body.push_str("]},");
        }
        body.pop();
        body
    }

    fn write_result(&self, body: &mut String, benchmark: usize, file: usize, values: &[f64; METRIC_COUNT]) {
        write!(body, r#"{{"benchmark":"benchmark{benchmark}","#).unwrap();
        if self.shape.has_files {
            write!(body, r#""file":"CMakeFiles/benchmark.dir/source{file}.cpp.o","#).unwrap();
        }
        body.push_str(r#""metrics":{"#);
        write_metrics(body, values, |name| name.into());
        body.push_str("}},");
    }
}

pub fn write_metrics(body: &mut String, values: &[f64; METRIC_COUNT], spell: impl Fn(&str) -> std::borrow::Cow<str>) {
    for (SeededMetric { name, decimals, .. }, value) in METRICS.iter().zip(values) {
        let name = spell(name);
        let hundredths = (value * 100.0) as u64;
        match decimals {
            0 => write!(body, r#""{name}":{},"#, hundredths / 100),
            _ => write!(body, r#""{name}":{}.{:02},"#, hundredths / 100, hundredths % 100),
        }
        .unwrap();
    }
    body.pop();
}
