//! The two sides that `compare` and `comment` are given, and their comparison.

mod remote;

use std::collections::HashMap;
use std::path::Path;
use std::process::ExitCode;
use std::sync::Arc;

use anyhow::{Context, Result, bail};
use url::Url;

use self::remote::ask;
use super::request::Wait;
use super::{GATE_FAILED, results};
use crate::analysis::{self, Pair, Pairing};
use crate::cli::column_flags::ColumnFlags;
use crate::cli::flags::{GateFlags, one_of};
use crate::formats::{ResultFormat, ResultReader, join_repeats, pair_changed_parameters};
use crate::model::{Aggregate, Catalog, CompareOptions, Comparison, NamedDeclaration, Run};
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
    metric_names: Vec<String>,
    /// Says what a metric is, as in latency.p99=lower,unit=ms; the words are lower, higher, neither, exact, noisy, sum,
    /// max and unit=UNIT. May be repeated
    #[arg(long = "declare", value_name = "METRIC=WORDS")]
    declarations: Vec<NamedDeclaration>,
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
    #[arg(long, visible_alias = "merge", value_parser = one_of::<Aggregate>(), default_value = "best")]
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
    gate_flags: GateFlags,
    #[command(flatten)]
    columns: ColumnFlags,
}

pub(super) struct Compared {
    pub comparison: Comparison,
    /// Whether it is of another tool's files, and no metric was named.
    pub is_unselected: bool,
    /// Its page, if a server made it.
    pub page: Option<Url>,
    /// The metrics that a comment shows only if they are named: see [`parts_of_a_time`].
    pub parts: Vec<String>,
}

/// A trace's phases and hyperfine's two means only break down a time that is there as a whole. They are often tiny,
/// and differ by tens of percent between two runs of the same program.
fn parts_of_a_time(comparison: &Comparison, tool: ResultFormat) -> Vec<String> {
    const WHOLE_TRACE: &str = "time.trace.ExecuteCompiler";
    let metric_names = || comparison.tables.iter().map(|table| &table.metric_name);
    let is_traced = metric_names().any(|metric_name| metric_name == WHOLE_TRACE);
    let is_part = |metric_name: &&String| match tool {
        ResultFormat::Hyperfine => ["user_time", "system_time"].contains(&metric_name.as_str()),
        _ => is_traced && metric_name.starts_with("time.trace.") && *metric_name != WHOLE_TRACE,
    };
    metric_names().filter(is_part).cloned().collect()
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
        let (mut old, tool) = read_side(sides[0], &self.from_config, self)?;
        let (mut new, _) = read_side(sides[1], &self.to_config, self)?;
        if tool == ResultFormat::Hyperfine {
            pair_changed_parameters(&mut old[0], &mut new[0]);
        }
        let Sides { details, aggregate, filter_short: shortest, .. } = *self;
        let mut declared = Catalog::default();
        self.declarations.iter().for_each(|flag| declared.declare(&flag.name, &flag.declaration));
        let (metric_names, filter) = (self.metric_names.clone(), self.filter.clone());
        let wanted = CompareOptions { metric_names, details, aggregate, filter, shortest, declared, most_rows: None };
        let comparison = of_runs(old, new, self.from_config.is_some(), &wanted)?;
        let is_unselected = tool != ResultFormat::Optrack && self.metric_names.is_empty();
        let parts = if is_unselected { parts_of_a_time(&comparison, tool) } else { Vec::new() };
        Ok(Compared { comparison, is_unselected, page: None, parts })
    }

    /// The gate's reasons to fail.
    pub fn judge(&self, Compared { comparison, .. }: &Compared) -> Result<Vec<String>> {
        if let Some(warning) = words::unmeasured_between(comparison).filter(|_| self.gate_flags.gate().is_set()) {
            eprintln!("{}", printable(&warning));
        }
        self.gate_flags.gate().judge(comparison)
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
fn read_side(files: &[String], config: &Option<String>, options: &Sides) -> Result<(Vec<Run>, ResultFormat)> {
    let reading = ResultReader {
        overrides: &Overrides::default(),
        columns: &options.columns.clone().into(),
        unnamed: Some(&files[0]),
    };
    let (runs, tools): (Vec<_>, Vec<_>) =
        files.iter().map(|file| results::read(Path::new(file), &reading)).collect::<Result<_>>()?;
    let (mut runs, files) = (join_repeats(runs.into_iter().flatten().collect())?, files.join(", "));
    anyhow::ensure!(!runs.is_empty(), "{files} holds no measurements");
    runs.retain(|run| run.stream.is_selected(&config.clone().or(options.config.clone()), &options.machine));
    let first = runs.first().with_context(|| format!("{files} has no run of that config and machine"))?;
    if let Some(other) = runs.iter().find(|run| run.commit.hash != first.commit.hash) {
        bail!("{files} holds runs of both {} and {}, but a side is one commit", first.commit.hash, other.commit.hash);
    }
    Ok((runs, tools[0]))
}

/// What `runs` declare, where a later one overrules an earlier one. Values in different units cannot be compared.
fn declared_by<'a>(runs: impl Iterator<Item = &'a Run>) -> Result<Catalog> {
    let mut all = Catalog::default();
    let mut units = HashMap::new();
    for Run { results, .. } in runs {
        for (metric, unit) in results.columns.keys().filter_map(|name| Some((name, results.catalog.unit(name)?))) {
            let known = *units.entry(metric).or_insert(unit);
            if known != unit {
                bail!("one run has {metric} in {known} and another in {unit}; convert the values of one");
            }
        }
        all = all.under(&results.catalog);
    }
    Ok(all)
}

/// Compares the runs of two commits, of which there is no history. Neither side may be empty.
pub(super) fn of_runs(
    mut old: Vec<Run>,
    mut new: Vec<Run>,
    across_configs: bool,
    options: &CompareOptions,
) -> Result<Comparison> {
    let catalog = Arc::new(declared_by(old.iter().chain(&new))?.under(&options.declared));
    old.iter_mut().chain(&mut new).for_each(|run| run.results.catalog = catalog.clone());
    let (old, new) = (old.as_slice(), new.as_slice());
    let pairing = match (old, new) {
        // Whoever names two single runs means them to be compared; a difference in machine still shows.
        ([_], [_]) => Pairing { pairs: vec![(0, 0)], ..Pairing::default() },
        _ => {
            let [old, new] = [old, new].map(|runs| Vec::from_iter(runs.iter().map(|run| &run.stream)));
            analysis::pair_up(&old, &new, across_configs)?
        }
    };
    let pair = |&(a, b): &(usize, usize)| Pair::without_history((&old[a]).into(), (&new[b]).into());
    let pairs: Vec<Pair> = pairing.pairs.iter().map(pair).collect();
    let mut comparison = analysis::compare(&old[0].commit.hash, &new[0].commit.hash, &pairs, options)?;
    pairing.note_in(&mut comparison);
    Ok(comparison)
}
