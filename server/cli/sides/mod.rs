//! The two sides that `compare` and `comment` are given, and their comparison.

mod remote;

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::path::Path;
use std::process::ExitCode;

use anyhow::{Context, Result, bail};
use url::Url;

use self::remote::ask;
use super::request::Wait;
use super::{GATE_FAILED, results};
use crate::analysis::{self, Gate, History, Measured, Pair, Pairing};
use crate::formats::{Columns, Reading, Tool, join_repeats};
use crate::model::{Aggregate, CompareOptions, Comparison, Metric, Run, some_of};
use crate::protocol::Overrides;
use crate::report::{printable, words};

#[derive(clap::Args)]
pub(super) struct Sides {
    /// OLD NEW, or OLD… vs NEW…: result files or folders. With --server, two commits, or one to compare with its
    /// nearest measured ancestor
    #[arg(required = true, num_args = 1.., value_name = "SIDES")]
    sides: Vec<String>,
    /// A metric, or a prefix that ends in `*`; may be repeated
    #[arg(long = "stat", short = 'm', alias = "metric", value_name = "METRIC")]
    stats: Vec<String>,
    /// Only the benchmarks in whose names this regular expression is found
    #[arg(long, value_name = "REGEX")]
    filter: Option<regex_lite::Regex>,
    /// Leave out of tables of times the benchmarks that take less than this on both sides [default: 1]
    #[arg(long, value_name = "SECONDS", value_parser = CompareOptions::seconds)]
    #[arg(num_args = 0..=1, require_equals = true, default_missing_value = "1")]
    filter_short: Option<f64>,
    /// Show each benchmark's files
    #[arg(long)]
    details: bool,
    /// What to compare where there are several samples
    #[arg(long, visible_alias = "merge", value_enum, default_value_t)]
    aggregate: Aggregate,
    /// Only this config
    #[arg(long, value_name = "NAME")]
    config: Option<String>,
    /// The old side's config, to compare two configs; the sides may then be the same
    #[arg(long, value_name = "NAME", requires = "to_config", conflicts_with = "config")]
    from_config: Option<String>,
    /// The new side's config
    #[arg(long, value_name = "NAME", requires = "from_config")]
    to_config: Option<String>,
    /// Only this machine
    #[arg(long, value_name = "NAME")]
    machine: Option<String>,
    /// The server to ask, unless all sides are files
    #[arg(long, env = "OPTRACK_SERVER", value_name = "URL")]
    server: Option<String>,
    /// The project on the server
    #[arg(long, env = "OPTRACK_PROJECT")]
    project: Option<String>,
    /// A token, for a private project
    #[arg(long, env = "OPTRACK_TOKEN", hide_env_values = true)]
    token: Option<String>,
    #[command(flatten)]
    wait: Wait,
    #[command(flatten)]
    gate: Gate,
    #[command(flatten)]
    columns: Columns,
}

pub(super) struct Compared {
    pub comparison: Comparison,
    /// Whether it is of another tool's files, and no metric was named.
    pub is_unselected: bool,
    /// Its page, if a server made it.
    pub page: Option<Url>,
    /// The metrics that are judged only if they are named: see [`parts_of_a_time`].
    pub parts: Vec<String>,
}

/// A trace's phases and hyperfine's two means only break down a time that is there as a whole. They are often tiny,
/// and differ by tens of percent between two runs of the same program.
fn parts_of_a_time(comparison: &Comparison, tool: Tool) -> Vec<String> {
    const WHOLE_TRACE: &str = "time.trace.ExecuteCompiler";
    let stats = || comparison.tables.iter().map(|table| &table.stat);
    let is_traced = stats().any(|stat| stat == WHOLE_TRACE);
    let is_part = |stat: &&String| match tool {
        Tool::Hyperfine => ["user_time", "system_time"].contains(&stat.as_str()),
        _ => is_traced && stat.starts_with("time.trace.") && *stat != WHOLE_TRACE,
    };
    stats().filter(is_part).cloned().collect()
}

impl Sides {
    pub async fn compare(&self) -> Result<Compared> {
        if let (Some(server), [to]) = (&self.server, &self.sides[..])
            && !is_result(to)
        {
            return ask(server, None, to, self).await;
        }
        let sides = split(&self.sides)?;
        // A CI job that sets OPTRACK_SERVER to submit must still be able to compare files.
        if let (Some(server), [[from], [to]]) = (&self.server, sides)
            && !(is_result(from) && is_result(to))
        {
            return ask(server, Some(from), to, self).await;
        }
        let (old, tool) = read_side(sides[0], &self.from_config, self)?;
        let (new, _) = read_side(sides[1], &self.to_config, self)?;
        let Sides { details, aggregate, filter_short: shortest, .. } = *self;
        let wanted =
            CompareOptions { stats: self.stats.clone(), details, aggregate, filter: self.filter.clone(), shortest };
        let comparison = of_runs(&old, &new, self.from_config.is_some(), &wanted)?;
        let is_unselected = tool != Tool::Optrack && self.stats.is_empty();
        let parts = if is_unselected { parts_of_a_time(&comparison, tool) } else { Vec::new() };
        Ok(Compared { comparison, is_unselected, page: None, parts })
    }

    /// The gate's reasons to fail. Warns of metrics that one might believe it to watch.
    pub fn judge(&self, Compared { comparison, parts, .. }: &Compared) -> Result<Vec<String>> {
        let stats = comparison.tables.iter().map(|table| &table.stat);
        let aimless: BTreeSet<_> = stats
            .filter(|stat| Metric::named(stat).lower_is_better().is_none() && !Metric::named(stat).is_counter())
            .collect();
        if self.gate.is_set() && !aimless.is_empty() {
            let names = printable(&some_of(aimless));
            eprintln!(
                "The gate does not judge {names}: unlike `*_time` or `size`, such a name has no better direction."
            );
        }
        if let Some(warning) = words::unmeasured_between(comparison).filter(|_| self.gate.is_set()) {
            eprintln!("{}", printable(&warning));
        }
        let mut judged = Cow::Borrowed(comparison);
        if !parts.is_empty() {
            judged.to_mut().tables.retain(|table| !parts.contains(&table.stat));
        }
        self.gate.judge(&judged)
    }
}

/// The exit status for the gate's reasons, which are printed.
pub(super) fn status(reasons: Result<Vec<String>>) -> Result<ExitCode> {
    let reasons = reasons?;
    reasons.iter().for_each(|reason| eprintln!("gate failed: {}", printable(reason)));
    Ok(if reasons.is_empty() { ExitCode::SUCCESS } else { ExitCode::from(GATE_FAILED) })
}

fn split(words: &[String]) -> Result<[&[String]; 2]> {
    match (words, &Vec::from_iter(words.split(|word| word == "vs"))[..]) {
        ([_, _], [_]) => Ok([&words[..1], &words[1..]]),
        (_, &[old, new]) if !old.is_empty() && !new.is_empty() => Ok([old, new]),
        _ => bail!("give two sides: OLD NEW, or several files for each as OLD1 OLD2 vs NEW1 NEW2"),
    }
}

/// A branch may well have the name of a folder, so other folders than ours must be written as no branch can be.
fn is_result(side: &str) -> bool {
    let (path, is_spelled_as_path) = (Path::new(side), side.starts_with(['.', '/']) || side.ends_with('/'));
    path.is_file() || results::is_measured_build(path) || (path.is_dir() && is_spelled_as_path)
}

/// The files of a side are repeats of one measurement. Also returns the tool that wrote the first.
fn read_side(files: &[String], config: &Option<String>, options: &Sides) -> Result<(Vec<Run>, Tool)> {
    let reading = Reading { overrides: &Overrides::default(), columns: &options.columns, unnamed: Some(&files[0]) };
    let (runs, tools): (Vec<_>, Vec<_>) =
        files.iter().map(|file| results::read(Path::new(file), &reading)).collect::<Result<_>>()?;
    let (mut runs, files) = (join_repeats(runs.into_iter().flatten().collect())?, files.join(", "));
    runs.retain(|run| run.stream.is_selected(&config.clone().or(options.config.clone()), &options.machine));
    let first = runs.first().with_context(|| format!("{files} has no run of that config and machine"))?;
    if let Some(other) = runs.iter().find(|run| run.commit.hash != first.commit.hash) {
        bail!("{files} holds runs of both {} and {}, but a side is one commit", first.commit.hash, other.commit.hash);
    }
    Ok((runs, tools[0]))
}

/// Compares the runs of two commits, of which there is no history. Neither side may be empty.
pub(super) fn of_runs(old: &[Run], new: &[Run], across_configs: bool, options: &CompareOptions) -> Result<Comparison> {
    let pairing = match (old, new) {
        // Whoever names two single runs means them to be compared; a difference in machine still shows.
        ([_], [_]) => Pairing { pairs: vec![(0, 0)], ..Pairing::default() },
        _ => {
            let [old, new] = [old, new].map(|runs| Vec::from_iter(runs.iter().map(|run| &run.stream)));
            analysis::pair_up(&old, &new, across_configs)?
        }
    };
    let pair = |&(a, b): &(usize, usize)| Pair {
        from: Measured::from(&old[a]),
        to: Measured::from(&new[b]),
        history: History::default(),
    };
    let pairs: Vec<Pair> = pairing.pairs.iter().map(pair).collect();
    let mut comparison = analysis::compare(&old[0].commit.hash, &new[0].commit.hash, &pairs, options)?;
    pairing.note_in(&mut comparison);
    Ok(comparison)
}
