//! The files in the data folder of LLVM's compile-time tracker.

use std::collections::{BTreeMap, HashSet};
use std::io::Read;

use anyhow::{Context, Result, anyhow, ensure};
use serde::Deserialize;
use serde_json::Value;

use super::draft::{Draft, Identity, Problem, checked_name};
use super::{dates, read_json};
use crate::model::{Commit, Run, limits};
use crate::protocol::Overrides;

const MAIN_BRANCHES: [&str; 2] = ["origin/main", "origin/master"];
/// The summary holds it as if it were a benchmark.
const GEOMEAN: &str = "geomean";

#[derive(Deserialize)]
struct Listed {
    hash: String,
    author_name: Option<String>,
    commit_date: Option<Value>,
    subject: Option<String>,
}

#[derive(Deserialize)]
struct Summary {
    /// Goes up when the tracker's machine or build changes.
    config: Option<Value>,
    data: Value,
}

/// The commits of `commits.json`, each branch's oldest first, and the main branch before the others.
pub(crate) fn read_commits(bytes: &[u8]) -> Result<Vec<Commit>> {
    let mut branches = Vec::from_iter(read_json::<BTreeMap<String, Vec<Listed>>>(bytes)?);
    branches.sort_by_key(|(name, _)| MAIN_BRANCHES.iter().position(|main| main == name).unwrap_or(usize::MAX));
    let (mut commits, mut seen) = (Vec::new(), HashSet::new());
    for (name, list) in branches {
        let (branch, mut parent) = (name.strip_prefix("origin/").unwrap_or(&name), None);
        for (index, Listed { hash, author_name: author, commit_date, subject }) in list.into_iter().enumerate() {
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

/// PHP writes an empty map as an empty list.
fn entries<'v>(value: &'v Value, of: &str) -> Result<impl Iterator<Item = (&'v String, &'v Value)> + use<'v>, Problem> {
    let is_map = value.is_object() || value.as_array().is_some_and(Vec::is_empty);
    let entries = is_map.then(|| value.as_object().into_iter().flatten());
    entries.ok_or_else(|| format!("{of} holds {:.60}, which is no map", value.to_string()))
}

fn add(draft: &mut Draft, benchmark: &str, file: Option<&str>, metrics: &Value) -> Result<(), Problem> {
    entries(metrics, benchmark)?.filter(|(_, value)| !value.is_null()).try_for_each(|(metric, value)| {
        let number = value.as_f64().ok_or_else(|| format!("{metric} of {benchmark} is no number"))?;
        draft.add(benchmark, file, metric, number)
    })
}

/// A run for each config. The summary gives the benchmarks' own results, because its sizes are those of the linked
/// programs and no sum over files.
pub(crate) fn read_runs(
    commit: &Commit,
    summary: &[u8],
    stats: Option<&[u8]>,
    overrides: &Overrides,
) -> Result<Vec<Run>> {
    let summary: Summary = read_json(summary).context("summary.json")?;
    let stats = stats.map(unpack).transpose().context("stats.msgpack.gz")?.unwrap_or_default();
    let run = |config: &String, benchmarks: &Value| {
        let mut draft = Draft::new(Identity { config: Some(config.clone()), ..Identity::default() });
        for (benchmark, metrics) in entries(benchmarks, config)?.filter(|(name, _)| *name != GEOMEAN) {
            add(&mut draft, benchmark, None, metrics)?;
        }
        for (benchmark, files) in stats.get(config).map(|it| entries(it, config)).transpose()?.into_iter().flatten() {
            entries(files, benchmark)?
                .try_for_each(|(file, metrics)| add(&mut draft, benchmark, Some(file), metrics))?;
        }
        if draft.is_empty() {
            return Ok(None);
        }
        let setup = summary.config.iter().map(|number| ("tracker config".into(), number.to_string())).collect();
        Ok(Some(Run { commit: commit.clone(), setup, ..draft.finish(overrides, Some(&commit.hash))? }))
    };
    let runs = entries(&summary.data, "data").map_err(anyhow::Error::msg)?;
    let runs = runs.map(|(config, data)| run(config, data).map_err(|problem: Problem| anyhow!("{config}: {problem}")));
    runs.filter_map(Result::transpose).collect()
}

fn unpack(bytes: &[u8]) -> Result<Value> {
    let mut packed = Vec::new();
    flate2::read::GzDecoder::new(bytes).take(limits::BODY_BYTES as u64 + 1).read_to_end(&mut packed)?;
    ensure!(packed.len() <= limits::BODY_BYTES, "it is over {} bytes, once decompressed", limits::BODY_BYTES);
    let mut reader = rmp_serde::Deserializer::from_read_ref(&packed);
    reader.set_max_depth(16);
    Ok(Value::deserialize(&mut reader)?)
}
