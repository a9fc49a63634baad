//! `optrack run` measures the working tree or a revision on this machine, without a server.

mod args;

use std::path::Path;
use std::process::ExitCode;

use anyhow::{Context, Result, bail, ensure};

pub(super) use self::args::RunArgs;
use super::local::{self, CheckoutRole, LocalClone, LocalProject, Session};
use super::terminal::interruption;
use crate::measure::{BuiltCompiler, Harness};
use crate::model::{Commit, Run};

pub(super) async fn main(options: RunArgs) -> Result<ExitCode> {
    let interrupted = interruption()?;
    let flags = &options.local;
    ensure!(
        options.has_base() || !options.needs_base(),
        "the gate and --base-output need something to compare with; give --base"
    );
    let project = options.project.load()?;
    flags.check()?;
    ensure!(
        flags.suite.files.is_empty() || !project.has_whole_build(),
        "--file: a config with a `build` is measured by whole benchmarks"
    );
    let arguments = [split("--base-args", &options.base_args)?, split("--args", &options.args)?];

    let source = LocalClone::find(&project.settings).await?;
    let meter = options.meter.announce()?;
    let session = Session::start(&project.settings.plan, Some(source.repository.folder())).await?;
    let harness = Harness {
        machine: &flags.machine,
        benchmarks: &flags.suite.benchmarks,
        files: &flags.suite.files,
        catalog: project.catalog.clone(),
        ..session.harness(meter)
    };
    let measured = tokio::select! {
        measured = measure(&harness, &source, &project, &options, &arguments) => measured,
        () = interrupted => bail!("interrupted"),
    };
    drop(session);
    local::report(measured?, flags)
}

fn split(option: &str, arguments: &Option<String>) -> Result<Vec<String>> {
    shlex::split(arguments.as_deref().unwrap_or_default()).with_context(|| format!("{option}: a quote is not closed"))
}

/// Returns the runs of the base and the runs of the new side. The first list is empty if there is no base.
async fn measure(
    harness: &Harness<'_>,
    source: &LocalClone,
    project: &LocalProject,
    options: &RunArgs,
    arguments: &[Vec<String>; 2],
) -> Result<[Vec<Run>; 2]> {
    let plan = &project.settings.plan;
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
    let groups = groups(project, if has_base { Some(old) } else { None }, new, arguments);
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
    project: &'a LocalProject,
    old: Option<Revision<'a>>,
    new: Revision<'a>,
    [old_arguments, new_arguments]: &'a [Vec<String>; 2],
) -> Vec<Vec<BuiltCompiler<'a>>> {
    let side = |revision: Revision<'a>, name: &'a String, arguments| BuiltCompiler {
        checkout: revision.checkout,
        commit: revision.commit,
        name,
        config: &project.settings.plan.configs[name],
        arguments,
    };
    let group = |[old_name, new_name]: &'a [String; 2]| {
        let old = old.map(|old| side(old, old_name, old_arguments));
        old.into_iter().chain([side(new, new_name, new_arguments)]).collect()
    };
    project.config_pairs.iter().map(group).collect()
}
