//! `optrack compare`.

use std::path::Path;
use std::process::ExitCode;

use anyhow::{Context, Result, bail};
use clap::ValueEnum;

use super::{GATE_FAILED, print, read_result_file};
use crate::analysis::{self, History, Measured, Pair, Pairing};
use crate::client::Client;
use crate::formats::join_repeats;
use crate::measure::whole::step;
use crate::model::{Aggregate, CompareOptions, Comparison, Percent, Run};
use crate::protocol::Overrides;
use crate::report::Format;

#[derive(clap::Args)]
pub(super) struct Options {
    /// The old side: a result file, a folder from `optrack measure`, or a commit with --server
    a: String,
    /// The new side
    b: String,
    /// A metric, or a prefix that ends in `*`; may be repeated [default: all]
    #[arg(long = "stat", value_name = "METRIC")]
    stats: Vec<String>,
    /// How to print the comparison
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
    /// Show each benchmark's files
    #[arg(long)]
    details: bool,
    /// What to compare where there are several samples
    #[arg(long, value_enum, default_value_t)]
    aggregate: Aggregate,
    /// Exit with 1 if a file newly fails, or a geomean worsens by more than this and is not known to be noise
    #[arg(long, value_name = "PERCENT")]
    fail_above: Option<Percent>,
    /// Let the gate pass although the new side lacks results that the old one has
    #[arg(long, requires = "fail_above")]
    allow_missing: bool,
    /// Only this config
    #[arg(long, value_name = "NAME")]
    config: Option<String>,
    /// The old side's config, to compare two configs; A and B may then be the same
    #[arg(long, value_name = "NAME", requires = "to_config", conflicts_with = "config")]
    from_config: Option<String>,
    /// The new side's config
    #[arg(long, value_name = "NAME", requires = "from_config")]
    to_config: Option<String>,
    /// Only this machine
    #[arg(long, value_name = "NAME")]
    machine: Option<String>,
    /// The server to ask, unless A and B are both files
    #[arg(long, env = "OPTRACK_SERVER", value_name = "URL")]
    server: Option<String>,
    /// The project on the server
    #[arg(long, env = "OPTRACK_PROJECT")]
    project: Option<String>,
}

pub(super) async fn main(options: Options) -> Result<ExitCode> {
    // A CI job that sets OPTRACK_SERVER to submit must still be able to compare files.
    let are_files = [&options.a, &options.b].iter().all(|side| is_result(Path::new(side)));
    let comparison = match &options.server {
        Some(server) if !are_files => ask(server, &options).await?,
        _ => {
            let wanted =
                CompareOptions { stats: options.stats, details: options.details, aggregate: options.aggregate };
            let [old, new] = [(&options.a, &options.from_config), (&options.b, &options.to_config)]
                .map(|(file, config)| read_side(file, &config.clone().or(options.config.clone()), &options.machine));
            of_runs(&old?, &new?, options.from_config.is_some(), &wanted)?
        }
    };
    print(options.format.render(&comparison)?)?;
    let reasons = options
        .fail_above
        .map(|allowed| analysis::gate(&comparison, allowed, options.allow_missing))
        .transpose()?
        .unwrap_or_default();
    reasons.iter().for_each(|reason| eprintln!("gate failed: {reason}"));
    Ok(if reasons.is_empty() { ExitCode::SUCCESS } else { ExitCode::from(GATE_FAILED) })
}

/// Not just any folder, since a branch may well have the name of one.
fn is_result(path: &Path) -> bool {
    path.is_file() || path.join(step::LOCK_FILE).is_file()
}

async fn ask(server: &str, options: &Options) -> Result<Comparison> {
    let project = options.project.as_deref().context("name the server's project with --project")?;
    // To the API an empty name means the default commit, which an unset shell variable must not pick.
    if options.a.trim().is_empty() || options.b.trim().is_empty() {
        bail!("a commit's name is empty");
    }
    let aggregate = options.aggregate.to_possible_value().unwrap_or_default();
    let mut query = vec![("from", options.a.as_str()), ("to", &options.b), ("aggregate", aggregate.get_name())];
    query.extend(options.stats.iter().map(|stat| ("stat", stat.as_str())));
    query.extend(options.details.then_some(("details", "1")));
    let Options { config, from_config, to_config, machine, .. } = options;
    let filters = [("config", config), ("from_config", from_config), ("to_config", to_config), ("machine", machine)];
    query.extend(filters.into_iter().filter_map(|(key, value)| Some((key, value.as_deref()?))));
    Client::new(server, None)?.compare(project, &query).await
}

fn read_side(file: &str, config: &Option<String>, machine: &Option<String>) -> Result<Vec<Run>> {
    let mut runs = join_repeats(read_result_file(Path::new(file), &Overrides::default())?)?;
    runs.retain(|run| run.stream.is_selected(config, machine));
    let first = runs.first().with_context(|| format!("{file} has no run of that config and machine"))?;
    if let Some(other) = runs.iter().find(|run| run.commit.hash != first.commit.hash) {
        bail!("{file} holds runs of both {} and {}, but a side is one commit", first.commit.hash, other.commit.hash);
    }
    Ok(runs)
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
