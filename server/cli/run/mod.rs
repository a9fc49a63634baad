//! `optrack run`: measuring the working tree or a revision here, without a server.

mod outcome;
mod source;
mod twin;

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use source::{Role, Source};

use super::{MeterOption, interruption, name, progress_bar};
use crate::analysis::Goal;
use crate::cli::flags::{GateFlags, one_of};
use crate::measure::{Bench, Log, Side, Toolchain, real, selection};
use crate::model::{
    Catalog, Commit, DEFAULT_NAME, DEFAULT_PRECISION_SECONDS, Percent, Plan, Run, SuiteSource, abridged_list,
};
use crate::report::Format;
use crate::settings::{DEFAULT_FILE, ProjectSettings, Settings};

#[derive(clap::Args)]
pub(super) struct Options {
    /// The settings that say how to build and measure
    #[arg(long, value_name = "FILE", default_value = DEFAULT_FILE)]
    settings: PathBuf,
    /// Needed if the settings have several
    #[arg(long, env = "OPTRACK_PROJECT")]
    project: Option<String>,
    /// Only this config [default: all that are not measured on request only]
    #[arg(long, value_name = "NAME")]
    config: Option<String>,
    /// The revision to measure, in a checkout of its own [default: the working tree, edits included]
    #[arg(long)]
    rev: Option<String>,
    /// Measure this revision too, in turns with the other, and print the comparison with it
    #[arg(long, value_name = "REV")]
    base: Option<String>,
    /// Measure the base in this config; without --base, the same compiler is the base
    #[arg(long, value_name = "NAME", requires = "config")]
    base_config: Option<String>,
    /// Further arguments for the compiler, split as a shell would
    #[arg(long, value_name = "ARGS", allow_hyphen_values = true)]
    args: Option<String>,
    /// The same for the base; without --base, the same compiler is the base
    #[arg(long, value_name = "ARGS", allow_hyphen_values = true)]
    base_args: Option<String>,
    /// Use the working tree as it is built. A revision is built only if the last run did not leave it so
    #[arg(long)]
    no_build: bool,
    /// Only the benchmarks that match this glob; may be repeated
    #[arg(long = "benchmark", visible_alias = "filter", value_name = "GLOB")]
    benchmarks: Vec<String>,
    /// Only the files that match this glob, by their paths within a benchmark; may be repeated
    #[arg(long = "file", value_name = "GLOB")]
    files: Vec<String>,
    /// A metric to compare and to judge, or a prefix that ends in `*`; may be repeated [default: all are shown, and the
    /// steadiest measure of each cost is judged]
    #[arg(long = "stat", value_name = "METRIC")]
    metric_names: Vec<String>,
    /// Measure the two sides in turns until the geomean's interval reaches no further than this to either side
    /// [default: 1%, or --fail-above if that is less]
    #[arg(long, value_name = "PERCENT")]
    precision: Option<Percent>,
    /// Begin no further round after this time, unless `repeats` demands it
    #[arg(long, default_value_t = DEFAULT_PRECISION_SECONDS)]
    seconds: u64,
    /// How to print the comparison
    #[arg(long, value_parser = one_of::<Format>(), default_value = "text")]
    format: Format,
    #[command(flatten)]
    meter: MeterOption,
    /// The label to give the runs
    #[arg(long, value_name = "NAME", default_value = DEFAULT_NAME, value_parser = name)]
    machine: String,
    /// Where to write the runs [default: standard output, unless a comparison is printed there]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Where to write the base's runs
    #[arg(long, value_name = "FILE", requires = "base")]
    base_output: Option<PathBuf>,
    #[command(flatten)]
    gate_flags: GateFlags,
}

impl Options {
    fn has_base(&self) -> bool {
        self.base.is_some() || self.base_config.is_some() || self.base_args.is_some()
    }

    fn goal(&self) -> Goal {
        let Options { precision, seconds, .. } = *self;
        Goal {
            precision,
            seconds,
            metric_names: self.metric_names.clone(),
            gate: self.gate_flags.gate(),
            ..Goal::default()
        }
    }
}

pub(super) async fn main(options: Options) -> Result<ExitCode> {
    let interrupted = interruption()?;
    ensure!(
        options.has_base() || !options.gate_flags.gate().is_set(),
        "the gate needs something to compare with; give --base"
    );
    let (project, catalog) = select(Settings::load(&options.settings)?, &options)?;
    // Found out now, not after an hour's build.
    let outputs = options.output.iter().chain(&options.base_output).map(PathBuf::as_path);
    for folder in outputs.filter_map(Path::parent).filter(|folder| !folder.as_os_str().is_empty()) {
        ensure!(folder.is_dir(), "cannot write the runs: there is no folder {}", folder.display());
    }
    if project.plan.configs.values().any(|config| config.suite == SuiteSource::Real) {
        real::folder()?;
    }
    selection(&options.benchmarks).map(drop).context("--benchmark")?;
    selection(&options.files).map(drop).context("--file")?;
    let is_whole = project.plan.configs.values().any(|config| config.build.is_some());
    ensure!(options.files.is_empty() || !is_whole, "--file: a config with a `build` is measured by whole benchmarks");
    let arguments = [split("--base-args", &options.base_args)?, split("--args", &options.args)?];

    let source = Source::find(&project).await?;
    let (scratch, meter) = (tempfile::Builder::new().prefix("optrack-").tempdir()?, options.meter.announce()?);
    let bar = progress_bar(String::new())?;
    let progress = |doing: &str, done, all| {
        bar.set_message(doing.to_owned());
        bar.set_length(all);
        bar.set_position(done);
    };
    let (machine, benchmarks, log) = (options.machine.as_str(), options.benchmarks.as_slice(), &Log::for_builds());
    let bench = Bench {
        scratch: scratch.path(),
        machine,
        meter,
        toolchain: &Toolchain::find(&project.plan, Some(source.repository.folder())).await?,
        benchmarks,
        files: &options.files,
        catalog: Arc::new(catalog),
        keeper: None,
        progress: &progress,
        log,
    };
    let measured = tokio::select! {
        measured = measure(&bench, &source, &project.plan, &options, &arguments) => measured,
        () = interrupted => bail!("interrupted"),
    };
    bar.finish_and_clear();
    outcome::report(measured?, &options)
}

fn split(option: &str, arguments: &Option<String>) -> Result<Vec<String>> {
    shlex::split(arguments.as_deref().unwrap_or_default()).with_context(|| format!("{option}: a quote is not closed"))
}

/// The project, with only the configs that are to be measured, and what it declares of its metrics.
fn select(mut settings: Settings, options: &Options) -> Result<(ProjectSettings, Catalog)> {
    let names = abridged_list(settings.projects.keys());
    let project = match &options.project {
        Some(name) => settings.projects.remove_entry(name),
        None if settings.projects.len() == 1 => settings.projects.pop_first(),
        None => None,
    };
    let (name, mut project) =
        project.with_context(|| format!("choose a project with --project; the settings have: {names}"))?;
    let (configs, wanted) =
        (&mut project.plan.configs, Vec::from_iter(options.config.iter().chain(&options.base_config)));
    let names = abridged_list(configs.keys());
    for name in &wanted {
        ensure!(configs.contains_key(*name), "there is no config `{name}`; the project has: {names}");
    }
    configs.retain(|name, config| if wanted.is_empty() { !config.on_request } else { wanted.contains(&name) });
    ensure!(!configs.is_empty(), "every config is measured on request only; choose one of {names} with --config");
    Ok((project, settings.catalogs.remove(&name).unwrap_or_default()))
}

/// The runs of the base, if there is one, and of the other side.
async fn measure(
    bench: &Bench<'_>,
    source: &Source,
    plan: &Plan,
    options: &Options,
    arguments: &[Vec<String>; 2],
) -> Result<[Vec<Run>; 2]> {
    let base = match &options.base {
        Some(base) => Some(source.describe(base).await?),
        None => None,
    };
    let (commit, kept) = match &options.rev {
        Some(revision) => {
            let commit = source.describe(revision).await?;
            let role = if base.is_some() { Role::New } else { Role::Alone };
            let kept = source.build(bench, plan, role, &commit, options.no_build).await?;
            (commit, Some(kept))
        }
        None => (source.describe_working_tree().await?, None),
    };
    let checkout = kept.as_ref().map_or(source.repository.folder(), |kept| &kept.folder);
    if kept.is_none() && !options.no_build {
        bench.build(plan, checkout).await?;
    }
    // A base that is the very commit at hand differs in its arguments at most, and needs no build of its own.
    let role = if kept.is_some() { Role::Base } else { Role::BaseOfWorkingTree };
    let kept_base = match base.as_ref().filter(|base| base.hash != commit.hash) {
        Some(base) => Some(source.build(bench, plan, role, base, options.no_build).await?),
        None => None,
    };
    let has_base = options.has_base();
    let base_checkout = kept_base.as_ref().map_or(checkout, |kept| &kept.folder);
    let old = has_base.then_some((base_checkout, base.as_ref().unwrap_or(&commit)));
    let mut runs = [Vec::new(), Vec::new()];
    let groups = groups(plan, options, old, (checkout, &commit), arguments);
    for (index, run) in bench.measure(plan, &groups, &options.goal()).await?.into_iter().enumerate() {
        runs[if has_base { index % 2 } else { 1 }].push(run);
    }
    Ok(runs)
}

/// For each config, the base if there is one, and then the other side.
fn groups<'a>(
    plan: &'a Plan,
    options: &'a Options,
    old: Option<(&'a Path, &'a Commit)>,
    new: (&'a Path, &'a Commit),
    [old_arguments, new_arguments]: &'a [Vec<String>; 2],
) -> Vec<Vec<Side<'a>>> {
    let side = |(checkout, commit), name: &'a String, arguments| Side {
        checkout,
        commit,
        name,
        config: &plan.configs[name],
        arguments,
    };
    let names = plan.configs.keys().filter(|name| options.config.as_ref().is_none_or(|config| config == *name));
    let group = |name| {
        let old = old.map(|old| side(old, options.base_config.as_ref().unwrap_or(name), old_arguments));
        old.into_iter().chain([side(new, name, new_arguments)]).collect()
    };
    names.map(group).collect()
}
