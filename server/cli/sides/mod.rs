//! The two sides that `compare` and `comment` are given, and their comparison.

mod args;
mod compared;
mod remote;

use std::collections::HashMap;
use std::path::Path;
use std::process::ExitCode;
use std::sync::Arc;

use anyhow::{Context, Result, bail};

pub(super) use self::args::SidesArgs;
pub(super) use self::compared::Compared;
use self::remote::compare_on_server;
use super::results;
use super::terminal::GATE_FAILED;
use crate::analysis::{self, Pair, Pairing, worst};
use crate::formats::{ResultFormat, ResultReader, join_repeats, pair_changed_parameters};
use crate::git::is_hash;
use crate::model::{Catalog, Cause, CompareOptions, Comparison, Meter, Run};
use crate::protocol::Overrides;
use crate::report::{cause, printable, words};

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

impl SidesArgs {
    pub async fn compare(&self) -> Result<Compared> {
        if let (Some(server), [to]) = (&self.server, &self.sides[..])
            && !is_result(to)
        {
            return compare_on_server(server, None, to, self).await;
        }
        let sides = split(&self.sides)?;
        // A CI job that sets OPTRACK_SERVER to submit must still be able to compare files.
        if let (Some(server), [[from], [to]]) = (&self.server, sides)
            && !(is_result(from) && is_result(to))
        {
            return compare_on_server(server, Some(from), to, self).await;
        }
        let (mut old, tool) = read_side(sides[0], &self.from_config, self)?;
        let (mut new, _) = read_side(sides[1], &self.to_config, self)?;
        if tool == ResultFormat::Hyperfine {
            pair_changed_parameters(&mut old[0], &mut new[0]);
        }
        let SidesArgs { details, aggregate, filter_short: shortest, .. } = *self;
        let mut declared = Catalog::default();
        for flag in &self.declarations {
            declared.declare(&flag.name, &flag.declaration);
        }
        let metric_names = self.metric_names.clone();
        let filter = self.filter.clone();
        let wanted = CompareOptions { metric_names, details, aggregate, filter, shortest, declared, most_rows: None };
        let comparison = of_runs(old, new, self.from_config.is_some(), &wanted)?;
        let is_unselected = tool != ResultFormat::Optrack && self.metric_names.is_empty();
        let parts = if is_unselected { parts_of_a_time(&comparison, tool) } else { Vec::new() };
        let suits_an_overview = tool == ResultFormat::Optrack && self.metric_names.is_empty();
        Ok(Compared { comparison, is_unselected, suits_an_overview, page: None, parts })
    }

    /// Returns the reasons why the gate fails. The list is empty if the gate passes.
    pub fn judge(&self, Compared { comparison, .. }: &Compared) -> Result<Vec<String>> {
        if self.gate_flags.gate().is_set()
            && let Some(warning) = words::unmeasured_between(comparison)
        {
            eprintln!("{}", printable(&warning));
        }
        self.gate_flags.gate().judge(comparison)
    }
}

/// Prints the reasons why the gate fails, and returns the exit status.
pub(super) fn gate_exit_code(reasons: Result<Vec<String>>) -> Result<ExitCode> {
    let reasons = reasons?;
    for reason in &reasons {
        eprintln!("gate failed: {}", printable(reason));
    }
    Ok(if reasons.is_empty() { ExitCode::SUCCESS } else { ExitCode::from(GATE_FAILED) })
}

fn split(words: &[String]) -> Result<[&[String]; 2]> {
    match (words, &Vec::from_iter(words.split(|word| word == "vs"))[..]) {
        ([_, _], [_]) => Ok([&words[..1], &words[1..]]),
        (_, &[old, new]) if !old.is_empty() && !new.is_empty() => Ok([old, new]),
        _ => bail!("give two sides: OLD NEW, or several files for each as OLD1 OLD2 vs NEW1 NEW2"),
    }
}

/// Whether `side` names a file or a folder, and not a commit. A branch may have the same name as a folder. So a folder
/// that `optrack measure` did not write must be spelled as a path, such as `./results` or `results/`.
fn is_result(side: &str) -> bool {
    let path = Path::new(side);
    let is_spelled_as_path = side.starts_with(['.', '/']) || side.ends_with('/');
    path.is_file() || results::is_measured_build(path) || (path.is_dir() && is_spelled_as_path)
}

/// The files of a side are repeats of one measurement. Returns their runs, and the tool that wrote the first file.
fn read_side(files: &[String], config: &Option<String>, options: &SidesArgs) -> Result<(Vec<Run>, ResultFormat)> {
    let reading = ResultReader {
        overrides: &Overrides::default(),
        columns: &options.columns.clone().into(),
        unnamed: Some(&files[0]),
    };
    let (runs, tools): (Vec<_>, Vec<_>) =
        files.iter().map(|file| results::read(Path::new(file), &reading)).collect::<Result<_>>()?;
    let mut runs = join_repeats(runs.into_iter().flatten().collect())?;
    let files = files.join(", ");
    anyhow::ensure!(!runs.is_empty(), "{files} holds no measurements");
    runs.retain(|run| run.stream.is_selected(&config.clone().or(options.config.clone()), &options.machine));
    let first = runs.first().with_context(|| format!("{files} has no run of that config and machine"))?;
    if let Some(other) = runs.iter().find(|run| run.commit.hash != first.commit.hash) {
        bail!("{files} holds runs of both {} and {}, but a side is one commit", first.commit.hash, other.commit.hash);
    }
    Ok((runs, tools[0]))
}

/// Merges the declarations of `runs`, in which a later run overrides an earlier run. Fails if a metric has two units,
/// because such values cannot be compared.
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

/// Compares the runs of two commits without any history. Neither side may be empty.
pub(super) fn of_runs(
    mut old: Vec<Run>,
    mut new: Vec<Run>,
    across_configs: bool,
    options: &CompareOptions,
) -> Result<Comparison> {
    let catalog = Arc::new(declared_by(old.iter().chain(&new))?.under(&options.declared));
    for run in old.iter_mut().chain(&mut new) {
        run.results.catalog = catalog.clone();
    }
    let old = old.as_slice();
    let new = new.as_slice();
    let pairing = match (old, new) {
        // A user who names two single runs wants them compared, even across streams. A difference in machine is still
        // shown.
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
    comparison.cause = worst_file(&comparison, &pairs);
    Ok(comparison)
}

/// Names the worst file. There is a command only if optrack has measured two commits, and nothing else differs.
fn worst_file(comparison: &Comparison, pairs: &[Pair]) -> Option<Cause> {
    let symptom = worst::worst_symptom(comparison)?;
    let pair = pairs.iter().find(|pair| *pair.to.stream == symptom.stream)?;
    let file = worst::worst_file([pair.from.results, pair.to.results], &symptom)?;
    let subject = symptom.into_subject(pair.from.stream, file);
    let commits = [comparison.from.as_str(), &comparison.to];
    let is_own =
        Meter::of_setup(pair.to.setup).is_some() && comparison.experiment.is_none() && commits.into_iter().all(is_hash);
    let command = if is_own { cause::command(commits, &subject, Vec::new()) } else { None };
    Some(Cause { subject, command, ..Cause::default() })
}
