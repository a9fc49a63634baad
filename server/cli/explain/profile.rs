//! `optrack profile` lists the compiler's functions by the instructions that they gained or lost.

use anyhow::{Result, ensure};
use serde::Serialize;

use super::workbench::{BuiltRevision, Workbench, WorkbenchFlags, until_interrupted};
use crate::analysis::Goal;
use crate::cli::terminal::print;
use crate::explain::profile_files;
use crate::measure::{ChosenMeter, Harness, glob_matcher, has_valgrind};
use crate::model::{INSTRUCTIONS, Meter, ProfileDifference, RowName, Run, abridged_list, short_hash};
use crate::report::profile;

/// Without `--file`, at most this many files are profiled. Each has at least this share of the largest difference.
const MOST_FILES: usize = 3;
const LEAST_SHARE: f64 = 0.25;

#[derive(clap::Args)]
pub(crate) struct ProfileArgs {
    /// The old revision
    old: String,
    /// The new revision
    new: String,
    /// How to print the functions
    #[arg(long, value_enum, default_value = "text")]
    format: ProfileFormat,
    #[command(flatten)]
    workbench: WorkbenchFlags,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum ProfileFormat {
    Text,
    Markdown,
    Json,
}

#[derive(Serialize)]
struct ProfileReport {
    /// The hashes of the old and the new commit.
    commits: [String; 2],
    config: String,
    files: Vec<RowName>,
    #[serde(flatten)]
    difference: ProfileDifference,
}

pub(crate) async fn main(options: ProfileArgs) -> Result<()> {
    ensure!(has_valgrind(), "a profile needs valgrind, which does not run; install it");
    let report = until_interrupted(profile(&options)).await?;
    let [old, new] = report.commits.each_ref().map(|hash| short_hash(hash));
    let heading = format!("From {old} to {new}, in {}, on {}:", report.config, abridged_list(&report.files));
    print(match options.format {
        ProfileFormat::Text => profile::text(&heading, &report.difference),
        ProfileFormat::Markdown => profile::markdown(&heading, &report.difference),
        ProfileFormat::Json => serde_json::to_string(&report)? + "\n",
    })
}

async fn profile(options: &ProfileArgs) -> Result<ProfileReport> {
    let workbench = Workbench::open(&options.workbench).await?;
    let built = workbench.build_both([&options.old, &options.new]).await?;
    let (configs, files) = choose_files(&workbench, built.each_ref()).await?;
    let sides = workbench.sides(built.each_ref(), configs);
    let harness = workbench.harness();
    let profiled =
        profile_files(&harness, workbench.plan(), sides.each_ref(), &files, &workbench.clone.repository).await?;
    let commits = sides.each_ref().map(|side| side.commit.hash.clone());
    Ok(ProfileReport { commits, config: configs[1].clone(), files, difference: profiled.difference })
}

/// Returns the config in which a file moved most, and the files to profile in it.
async fn choose_files<'a>(
    workbench: &'a Workbench<'_>,
    built: [&BuiltRevision; 2],
) -> Result<(&'a [String; 2], Vec<RowName>)> {
    let mut harness = workbench.harness();
    let globs = harness.files;
    let mut config_pairs = workbench.project.config_pairs.clone();
    if workbench.project.has_whole_build() {
        harness.files = &[];
    } else {
        // A file may be in the suite of only some of the configs.
        let inputs_in = |configs: &[String; 2]| harness.inputs(&workbench.sides(built, configs)[1]);
        config_pairs.retain(|configs| inputs_in(configs).is_ok());
        let inputs = inputs_in(config_pairs.first().unwrap_or(&workbench.project.config_pairs[0]))?;
        if config_pairs.len() == 1 && (!globs.is_empty() || inputs.len() == 1) {
            return Ok((pair_named(workbench, &config_pairs[0][1]), inputs));
        }
    }
    if harness.meter.meter != Meter::Hardware {
        harness.meter = ChosenMeter { meter: Meter::Cachegrind, is_automatic: false };
    }
    // With a glob for files, nothing is linked or run.
    let all_files = ["*".to_owned()];
    let harness = Harness { files: if harness.files.is_empty() { &all_files } else { globs }, ..harness };
    let runs = workbench.measure(&harness, built, &config_pairs, &Goal::default()).await?;
    let is_selected = glob_matcher(globs)?;
    let mut moves = Vec::from_iter(runs.iter().flat_map(moves_of));
    moves.retain(|(_, name, _)| name.file.as_deref().is_some_and(&is_selected));
    moves.sort_by(|a, b| b.2.total_cmp(&a.2));
    ensure!(!moves.is_empty(), "no such file compiles on both sides; `optrack reduce` looks into a failure");
    let (config, _, largest) = moves[0];
    moves.retain(|&(other, _, size)| other == config && (!globs.is_empty() || size >= LEAST_SHARE * largest));
    moves.truncate(if globs.is_empty() { MOST_FILES } else { usize::MAX });
    Ok((pair_named(workbench, config), moves.into_iter().map(|(_, name, _)| name.clone()).collect()))
}

fn pair_named<'a>(workbench: &'a Workbench, new_config: &str) -> &'a [String; 2] {
    let pairs = &workbench.project.config_pairs;
    pairs.iter().find(|[_, name]| name == new_config).unwrap_or(&pairs[0])
}

/// Yields the config, the name and the size of the difference for each input that both runs have counted.
fn moves_of([old, new]: &[Run; 2]) -> impl Iterator<Item = (&str, &RowName, f64)> {
    let count = |run: &Run, name: &RowName| run.results.view(INSTRUCTIONS).best(run.results.row(name)?);
    let inputs = new.results.names.iter().filter(|name| name.is_input());
    inputs
        .filter_map(move |name| Some((new.stream.config.as_str(), name, (count(new, name)? - count(old, name)?).abs())))
}
