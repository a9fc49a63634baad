//! `optrack run`: measuring the working tree or a revision here, without a server.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::{compare, interruption, name, print, progress_bar};
use crate::formats::write_runs;
use crate::git::Repository;
use crate::measure::{Bench, real};
use crate::model::{Commit, CompareOptions, DEFAULT_NAME, Run, SuiteSource, digest, short_hash, some_of};
use crate::report::{Format, printable};
use crate::settings::{DEFAULT_FILE, ProjectSettings, Settings};

/// The branch of a run that is not on the tracked one, which keeps it out of the history.
const SIDE_BRANCH: &str = "local";

#[derive(clap::Args)]
pub(super) struct Options {
    /// The settings that say how to build and measure
    #[arg(long, value_name = "FILE", default_value = DEFAULT_FILE)]
    settings: PathBuf,
    /// Needed if the settings have several
    #[arg(long, env = "OPTRACK_PROJECT")]
    project: Option<String>,
    /// Only this config
    #[arg(long, value_name = "NAME")]
    config: Option<String>,
    /// The revision to measure, in a checkout of its own [default: the working tree, edits included]
    #[arg(long)]
    rev: Option<String>,
    /// Measure this revision too, and print the comparison with it
    #[arg(long, value_name = "REV")]
    base: Option<String>,
    /// The label to give the runs
    #[arg(long, value_name = "NAME", default_value = DEFAULT_NAME, value_parser = name)]
    machine: String,
    /// Where to write the runs [default: standard output, unless --base prints there]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

pub(super) async fn main(options: Options) -> Result<()> {
    let interrupted = interruption()?;
    let project = select(Settings::load(&options.settings)?, &options)?;
    // Found out now, not after an hour's build.
    let output_folder =
        options.output.as_deref().and_then(Path::parent).filter(|folder| !folder.as_os_str().is_empty());
    if let Some(folder) = output_folder {
        ensure!(folder.is_dir(), "cannot write the runs: there is no folder {}", folder.display());
    }
    if project.plan.configs.values().any(|config| config.suite == SuiteSource::Real) {
        real::folder()?;
    }
    let folder = tempfile::Builder::new().prefix("optrack-").tempdir()?;
    let session = Session { project, folder: folder.path(), machine: &options.machine };
    tokio::select! {
        outcome = session.run(&options) => outcome,
        () = interrupted => bail!("interrupted"),
    }
}

fn select(mut settings: Settings, options: &Options) -> Result<ProjectSettings> {
    let names = some_of(settings.projects.keys());
    let project = match &options.project {
        Some(name) => settings.projects.remove(name),
        None if settings.projects.len() == 1 => settings.projects.into_values().next(),
        None => None,
    };
    let mut project =
        project.with_context(|| format!("choose a project with --project; the settings have: {names}"))?;
    if let Some(wanted) = &options.config {
        let configs = &mut project.plan.configs;
        ensure!(
            configs.contains_key(wanted),
            "there is no config `{wanted}`; the project has: {}",
            some_of(configs.keys())
        );
        configs.retain(|name, _| name == wanted);
    }
    Ok(project)
}

struct Session<'a> {
    project: ProjectSettings,
    folder: &'a Path,
    machine: &'a str,
}

impl Session<'_> {
    async fn run(&self, options: &Options) -> Result<()> {
        let source = self.source().await?;
        let base = match &options.base {
            Some(base) => Some(self.describe(&source, base).await?),
            None => None,
        };
        let runs = match &options.rev {
            Some(revision) => self.measure_revision(&source, &self.describe(&source, revision).await?).await?,
            None => self.measure(source.folder(), &self.describe_working_tree(&source).await?).await?,
        };
        match &options.output {
            Some(file) => {
                std::fs::write(file, write_runs(&runs)?).with_context(|| format!("cannot write {}", file.display()))?
            }
            None if base.is_none() => print(write_runs(&runs)?)?,
            None => {}
        }
        let Some(base) = base else { return Ok(()) };
        let old = self.measure_revision(&source, &base).await?;
        print(Format::Text.render(&compare::of_runs(&old, &runs, &CompareOptions::default())?)?)
    }

    /// The clone that the command is run in. A project's local repository comes first, unless this is a worktree of it.
    async fn source(&self) -> Result<Repository> {
        let (here, local) = (Repository::at(Path::new(".")), Repository::at(Path::new(&self.project.plan.repository)));
        let store = ["rev-parse", "--path-format=absolute", "--git-common-dir"];
        let is_worktree =
            matches!((here.run(&store).await, local.run(&store).await), (Ok(ours), Ok(its)) if ours == its);
        if local.folder().is_absolute() && !is_worktree {
            return Ok(local);
        }
        let top = here.run(&["rev-parse", "--show-toplevel"]).await;
        Ok(Repository::at(Path::new(
            &top.context("the project's repository is remote, so run this inside a clone of it")?,
        )))
    }

    async fn describe(&self, source: &Repository, revision: &str) -> Result<Commit> {
        let hash = source.resolve(revision).await?;
        let mut commit = source.first_parents(&hash, 1).await?.pop().context("git log printed nothing")?;
        let mut branch = SIDE_BRANCH;
        for place in ["refs/heads", "refs/remotes/origin"] {
            let tracked = format!("{place}/{}", self.project.branch);
            if source.run(&["merge-base", "--is-ancestor", &hash, &tracked]).await.is_ok() {
                branch = &self.project.branch;
            }
        }
        commit.branch = Some(branch.into());
        Ok(commit)
    }

    /// Edits get a name of their own, so that their values never pass for the commit's.
    async fn describe_working_tree(&self, source: &Repository) -> Result<Commit> {
        let head = self.describe(source, "HEAD").await?;
        let edits = source.run(&["diff", "--no-ext-diff", "--binary", "HEAD", "--"]).await?;
        eprintln!("Measuring the working tree in {}", source.folder().display());
        if edits.is_empty() {
            let untracked = source.run(&["ls-files", "--others", "--exclude-standard", "--directory"]).await?;
            if !untracked.is_empty() {
                eprintln!(
                    "warning: named {} despite untracked files: {}",
                    short_hash(&head.hash),
                    printable(&some_of(untracked.lines()))
                );
            }
            return Ok(head);
        }
        Ok(Commit {
            hash: format!("edited-{:.10}", digest([&head.hash, &edits])),
            subject: Some(format!("Uncommitted edits to {}", short_hash(&head.hash))),
            parent: Some(head.hash),
            branch: Some(SIDE_BRANCH.into()),
            time: Some(jiff::Timestamp::now()),
            author: None,
        })
    }

    async fn measure_revision(&self, source: &Repository, commit: &Commit) -> Result<Vec<Run>> {
        let checkout = Repository::at(&self.folder.join("checkout"));
        if !checkout.folder().exists() {
            source
                .run(&["clone", "--quiet", "--shared", "--no-checkout", ".", &checkout.folder().to_string_lossy()])
                .await?;
        }
        checkout.check_out(&commit.hash).await?;
        self.measure(checkout.folder(), commit).await
    }

    async fn measure(&self, checkout: &Path, commit: &Commit) -> Result<Vec<Run>> {
        let bar = progress_bar(format!("Measuring {}", short_hash(&commit.hash)))?;
        let progress = |done, all| {
            bar.set_length(all);
            bar.set_position(done);
        };
        bar.tick();
        let bench =
            Bench { checkout, scratch: &self.folder.join("scratch"), machine: self.machine, progress: &progress };
        let runs = bench.measure(&self.project.plan, commit).await?;
        bar.finish_and_clear();
        for Run { stream, results, .. } in &runs {
            for (&row, error) in &results.failures {
                eprintln!("warning: {} failed in {stream}. {}", results.names[row as usize], printable(error));
            }
        }
        Ok(runs)
    }
}
