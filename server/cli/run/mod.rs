//! `optrack run` measures the working tree or a revision on this machine, without a server.

mod args;
mod same_length;
mod source;

use std::path::Path;
use std::process::ExitCode;
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};

pub(super) use self::args::RunArgs;
use self::source::{CheckoutRole, LocalClone};
use super::local::{self, Session};
use super::terminal::interruption;
use crate::measure::real::RealSuite;
use crate::measure::{BuiltCompiler, Harness};
use crate::model::{Catalog, Commit, Plan, Run, abridged_list};
use crate::settings::{ProjectSettings, Settings};

pub(super) async fn main(options: RunArgs) -> Result<ExitCode> {
    let interrupted = interruption()?;
    let flags = &options.local;
    ensure!(
        options.has_base() || !options.needs_base(),
        "the gate and --base-output need something to compare with; give --base"
    );
    let (project, catalog) = select(Settings::load(&options.settings)?, &options)?;
    flags.check()?;
    for suite in project.plan.configs.values().filter_map(|config| RealSuite::of(&config.suite)) {
        suite.folder()?;
    }
    let is_whole = project.plan.configs.values().any(|config| config.build.is_some());
    ensure!(flags.files.is_empty() || !is_whole, "--file: a config with a `build` is measured by whole benchmarks");
    let arguments = [split("--base-args", &options.base_args)?, split("--args", &options.args)?];

    let source = LocalClone::find(&project).await?;
    let meter = options.meter.announce()?;
    let session = Session::start(&project.plan, Some(source.repository.folder())).await?;
    let harness = Harness {
        machine: &flags.machine,
        benchmarks: &flags.benchmarks,
        files: &flags.files,
        catalog: Arc::new(catalog),
        ..session.harness(meter)
    };
    let measured = tokio::select! {
        measured = measure(&harness, &source, &project.plan, &options, &arguments) => measured,
        () = interrupted => bail!("interrupted"),
    };
    drop(session);
    local::report(measured?, flags)
}

fn split(option: &str, arguments: &Option<String>) -> Result<Vec<String>> {
    shlex::split(arguments.as_deref().unwrap_or_default()).with_context(|| format!("{option}: a quote is not closed"))
}

/// Returns the project, reduced to the configs that are to be measured, and the project's declarations of its metrics.
fn select(mut settings: Settings, options: &RunArgs) -> Result<(ProjectSettings, Catalog)> {
    let names = abridged_list(settings.projects.keys());
    let project = match &options.project {
        Some(name) => settings.projects.remove_entry(name),
        None if settings.projects.len() == 1 => settings.projects.pop_first(),
        None => None,
    };
    let (name, mut project) =
        project.with_context(|| format!("choose a project with --project; the settings have: {names}"))?;
    let configs = &mut project.plan.configs;
    let wanted = Vec::from_iter(options.config.iter().chain(&options.base_config));
    let names = abridged_list(configs.keys());
    for name in &wanted {
        ensure!(configs.contains_key(*name), "there is no config `{name}`; the project has: {names}");
    }
    configs.retain(|name, config| if wanted.is_empty() { !config.on_request } else { wanted.contains(&name) });
    ensure!(!configs.is_empty(), "every config is measured on request only; choose one of {names} with --config");
    Ok((project, settings.catalogs.remove(&name).unwrap_or_default()))
}

/// Returns the runs of the base and the runs of the new side. The first list is empty if there is no base.
async fn measure(
    harness: &Harness<'_>,
    source: &LocalClone,
    plan: &Plan,
    options: &RunArgs,
    arguments: &[Vec<String>; 2],
) -> Result<[Vec<Run>; 2]> {
    let base = match &options.base {
        Some(base) => Some(source.describe(base).await?),
        None => None,
    };
    let (commit, cached) = match &options.rev {
        Some(revision) => {
            let commit = source.describe(revision).await?;
            let role = if base.is_some() { CheckoutRole::New } else { CheckoutRole::Alone };
            let cached = source.build(harness, plan, role, &commit, options.no_build).await?;
            (commit, Some(cached))
        }
        None => (source.describe_working_tree().await?, None),
    };
    let checkout = cached.as_ref().map_or(source.repository.folder(), |cached| &cached.folder);
    if cached.is_none() && !options.no_build {
        harness.build(plan, checkout).await?;
    }
    // If the base is the same commit as the new side, at most its arguments differ, so it needs no build of its own.
    let role = if cached.is_some() { CheckoutRole::Base } else { CheckoutRole::BaseOfWorkingTree };
    let cached_base = match base.as_ref().filter(|base| base.hash != commit.hash) {
        Some(base) => Some(source.build(harness, plan, role, base, options.no_build).await?),
        None => None,
    };
    let has_base = options.has_base();
    let base_checkout = cached_base.as_ref().map_or(checkout, |cached| &cached.folder);
    let old = Revision { checkout: base_checkout, commit: base.as_ref().unwrap_or(&commit) };
    let new = Revision { checkout, commit: &commit };
    let mut runs = [Vec::new(), Vec::new()];
    let groups = groups(plan, options, if has_base { Some(old) } else { None }, new, arguments);
    for (index, run) in harness.measure(plan, &groups, &options.local.goal()).await?.into_iter().enumerate() {
        runs[if has_base { index % 2 } else { 1 }].push(run);
    }
    Ok(runs)
}

/// A commit, and the checkout in which it has been built.
#[derive(Clone, Copy)]
struct Revision<'a> {
    checkout: &'a Path,
    commit: &'a Commit,
}

/// Returns one group for each config. A group holds the base, if there is a base, and then the new side.
fn groups<'a>(
    plan: &'a Plan,
    options: &'a RunArgs,
    old: Option<Revision<'a>>,
    new: Revision<'a>,
    [old_arguments, new_arguments]: &'a [Vec<String>; 2],
) -> Vec<Vec<BuiltCompiler<'a>>> {
    let side = |revision: Revision<'a>, name: &'a String, arguments| BuiltCompiler {
        checkout: revision.checkout,
        commit: revision.commit,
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
