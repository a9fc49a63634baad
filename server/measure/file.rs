//! One execution of the compiler on one input, and the metrics that come of it.

use std::collections::BTreeMap;
use std::io::ErrorKind;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result};

use super::{Bench, process};
use crate::formats::read_stats;
use crate::model::Config;

/// How much of a failed compiler's standard error is kept.
const STDERR_BYTES: usize = 8 << 10;
const STATS_BYTES: u64 = 1 << 20;

/// The inner error is the compiler's failure, worded to follow "The compiler"; the outer one is the machine's.
pub(super) async fn measure(
    bench: &Bench<'_>,
    config: &Config,
    input: &Path,
) -> Result<Result<BTreeMap<String, f64>, String>> {
    let (output, stats) = (bench.scratch.join("output"), bench.scratch.join("stats.json"));
    // What the last input left must not pass for this one's, and LLVM appends to its statistics file.
    for leftover in [&output, &stats] {
        match std::fs::remove_file(leftover) {
            Err(error) if error.kind() == ErrorKind::NotFound => {}
            other => other.with_context(|| format!("cannot remove {}", leftover.display()))?,
        }
    }
    let places = [("{checkout}", bench.checkout), ("{input}", input), ("{output}", &output), ("{stats}", &stats)];
    let command: Vec<String> = config.command.iter().map(|word| fill(word, &places)).collect();
    let limit = Duration::from_secs(config.timeout_seconds);
    let usage = match process::run(&command, bench.checkout, limit, STDERR_BYTES).await? {
        Ok(usage) => usage,
        Err(failure) => return Ok(Err(failure)),
    };

    let mut metrics = match counters(&stats) {
        Ok(counters) => counters,
        Err(error) => return Ok(Err(format!("wrote statistics that cannot be read: {error:#}"))),
    };
    metrics.insert("task-clock".into(), usage.cpu_microseconds as f64 / 1e3);
    metrics.insert("wall-time".into(), usage.wall_microseconds as f64 / 1e6);
    metrics.insert("max-rss".into(), usage.max_rss_kib as f64);
    if config.command.iter().any(|word| word.contains("{output}")) {
        let Ok(written) = std::fs::metadata(&output) else {
            return Ok(Err("exited with status 0, but wrote no output.".into()));
        };
        if written.len() == 0 && std::fs::metadata(input).is_ok_and(|input| input.len() > 0) {
            return Ok(Err("exited with status 0, but its output is empty.".into()));
        }
        metrics.insert("size-file".into(), written.len() as f64);
    }
    Ok(Ok(metrics))
}

fn counters(path: &Path) -> Result<BTreeMap<String, f64>> {
    // LLVM writes no file when nothing was counted.
    let Ok(metadata) = std::fs::metadata(path) else { return Ok(BTreeMap::new()) };
    anyhow::ensure!(metadata.len() <= STATS_BYTES, "the file is larger than {STATS_BYTES} bytes");
    read_stats(&std::fs::read(path)?)
}

/// Fills the placeholders in one pass, so that a path which happens to hold one stays as it is.
fn fill(mut word: &str, places: &[(&str, &Path)]) -> String {
    let mut filled = String::new();
    while let Some((at, name, path)) =
        places.iter().filter_map(|&(name, path)| Some((word.find(name)?, name, path))).min()
    {
        filled += &word[..at];
        filled += &path.to_string_lossy();
        word = &word[at + name.len()..];
    }
    filled + word
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_filled_path_is_not_filled_again() {
        let places = [("{input}", Path::new("/s/{output}.ll")), ("{output}", Path::new("/o"))];
        assert_eq!(fill("-x={output},{input},${HOME}", &places), "-x=/o,/s/{output}.ll,${HOME}");
    }
}
