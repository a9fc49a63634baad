//! The files in the data folder of LLVM's compile-time tracker.

use std::collections::{BTreeMap, HashSet};
use std::io::Read;

use anyhow::{Context, Result, anyhow, ensure};
use serde::Deserialize;
use serde_json::Value;

use super::draft::{Draft, Identity, Problem, checked_name};
use super::{Omissions, dates, read_json};
use crate::model::{Commit, Run, limits};
use crate::protocol::Overrides;

const MAIN_BRANCHES: [&str; 2] = ["origin/main", "origin/master"];
/// The summary lists the geomean as if it were a benchmark.
const GEOMEAN: &str = "geomean";
/// The deepest nesting that is read from `stats.msgpack.gz`.
const MAX_DEPTH: usize = 16;
/// The configs' old and present names. The tracker keeps its files as they were written, and renames as it reads.
const RENAMED_CONFIGS: [(&str, &str); 8] = [
    ("O3", "LegacyPM-O3"),
    ("O0-g", "LegacyPM-O0-g"),
    ("ReleaseThinLTO", "LegacyPM-ReleaseThinLTO"),
    ("ReleaseLTO-g", "LegacyPM-ReleaseLTO-g"),
    ("NewPM-O3", "stage1-O3"),
    ("NewPM-O0-g", "stage1-O0-g"),
    ("NewPM-ReleaseThinLTO", "stage1-ReleaseThinLTO"),
    ("NewPM-ReleaseLTO-g", "stage1-ReleaseLTO-g"),
];

#[derive(Deserialize)]
struct TrackerCommit {
    hash: String,
    author_name: Option<String>,
    commit_date: Option<Value>,
    subject: Option<String>,
}

#[derive(Deserialize)]
struct TrackerSummary {
    /// A number that goes up when the tracker's machine or build changes.
    config: Option<Value>,
    data: Value,
    /// Further parts, such as `clang_size` and `stage2`, which measure the build of clang itself.
    #[serde(flatten)]
    others: BTreeMap<String, Value>,
}

/// The commits of `commits.json`, each branch's oldest first, and the main branch before the others.
pub(crate) fn read_commits(bytes: &[u8]) -> Result<Vec<Commit>> {
    let mut branches = Vec::from_iter(read_json::<BTreeMap<String, Vec<TrackerCommit>>>(bytes)?);
    branches.sort_by_key(|(name, _)| MAIN_BRANCHES.iter().position(|main| main == name).unwrap_or(usize::MAX));
    let mut commits = Vec::new();
    let mut seen = HashSet::new();
    for (name, list) in branches {
        let branch = name.strip_prefix("origin/").unwrap_or(&name);
        let mut parent = None;
        for (index, TrackerCommit { hash, author_name: author, commit_date, subject }) in list.into_iter().enumerate() {
            let at = |problem| anyhow!("{name}[{index}]: {problem}");
            let hash = checked_name("hash", &hash).map_err(at)?;
            let date = commit_date.map(|date| date.as_str().map_or_else(|| date.to_string(), String::from));
            let time = date.map(|date| dates::read(&date)).transpose().map_err(at)?;
            let parent = parent.replace(hash.clone());
            if seen.insert(hash.clone()) {
                commits.push(Commit { hash, parent, branch: Some(branch.into()), time, author, subject });
            }
        }
    }
    Ok(commits)
}

/// The entries of a map. An empty list counts as a map, since PHP writes an empty map that way. `of` names the map in
/// an error.
fn entries<'v>(value: &'v Value, of: &str) -> Result<impl Iterator<Item = (&'v String, &'v Value)> + use<'v>, Problem> {
    let is_map = value.is_object() || value.as_array().is_some_and(Vec::is_empty);
    if !is_map {
        return Err(format!("{of} holds {:.60}, which is no map", value.to_string()));
    }
    Ok(value.as_object().into_iter().flatten())
}

/// The entries of a map from configs, under their present names.
fn by_config<'v>(value: &'v Value, of: &str) -> Result<BTreeMap<&'v str, &'v Value>, Problem> {
    let mut configs = BTreeMap::new();
    for (name, data) in entries(value, of)? {
        let name = RENAMED_CONFIGS.iter().find(|(old, _)| old == name).map_or(name.as_str(), |(_, new)| new);
        if configs.insert(name, data).is_some() {
            return Err(format!("{of} holds {name} under both its old name and its present one"));
        }
    }
    Ok(configs)
}

fn add(draft: &mut Draft, benchmark: &str, file: Option<&str>, metrics: &Value) -> Result<(), Problem> {
    for (metric_name, value) in entries(metrics, benchmark)?.filter(|(_, value)| !value.is_null()) {
        let number = value.as_f64().ok_or_else(|| format!("{metric_name} of {benchmark} is no number"))?;
        draft.add(benchmark, file, metric_name, number)?;
    }
    Ok(())
}

/// Reads a run for each config. The summary gives the benchmarks' own results, because its sizes are those of the
/// linked programs, and not sums over files.
pub(crate) fn read_runs(
    commit: &Commit,
    summary: &[u8],
    stats: Option<&[u8]>,
    overrides: &Overrides,
    omissions: &mut Omissions,
) -> Result<Vec<Run>> {
    let summary: TrackerSummary = read_json(summary).context("summary.json")?;
    let stats = stats.map(unpack).transpose().context("stats.msgpack.gz")?.unwrap_or_default();
    let stats = if stats.is_null() { Ok(BTreeMap::new()) } else { by_config(&stats, "stats.msgpack.gz") };
    let stats = stats.map_err(anyhow::Error::msg)?;
    let configs = by_config(&summary.data, "data").map_err(anyhow::Error::msg)?;
    for key in summary.others.keys() {
        omissions.add("parts of summary.json that belong to no config", key);
    }
    for config in stats.keys().filter(|config| !configs.contains_key(*config)) {
        omissions.add("configs that have no summary", config);
    }
    let run = |config: &str, benchmarks: &Value| {
        let mut draft = Draft::new(Identity { config: Some(config.into()), ..Identity::default() });
        for (benchmark, metrics) in entries(benchmarks, config)?.filter(|(name, _)| *name != GEOMEAN) {
            add(&mut draft, benchmark, None, metrics)?;
        }
        if let Some(benchmarks) = stats.get(config) {
            for (benchmark, files) in entries(benchmarks, config)? {
                for (file, metrics) in entries(files, benchmark)? {
                    add(&mut draft, benchmark, Some(file), metrics)?;
                }
            }
        }
        if draft.is_empty() {
            return Ok(None);
        }
        let setup = summary.config.iter().map(|number| ("tracker config".into(), number.to_string())).collect();
        Ok(Some(Run { commit: commit.clone(), setup, ..draft.finish(overrides, Some(&commit.hash))? }))
    };
    let runs = configs
        .into_iter()
        .map(|(config, data)| run(config, data).map_err(|problem: Problem| anyhow!("{config}: {problem}")));
    runs.filter_map(Result::transpose).collect()
}

fn unpack(bytes: &[u8]) -> Result<Value> {
    let mut packed = Vec::new();
    flate2::read::GzDecoder::new(bytes).take(limits::BODY_BYTES as u64 + 1).read_to_end(&mut packed)?;
    ensure!(packed.len() <= limits::BODY_BYTES, "it is over {} bytes, once decompressed", limits::BODY_BYTES);
    let mut reader = rmp_serde::Deserializer::from_read_ref(&packed);
    reader.set_max_depth(MAX_DEPTH);
    Ok(Value::deserialize(&mut reader)?)
}
