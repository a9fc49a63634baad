//! `optrack submit`.

use std::collections::HashMap;
use std::path::PathBuf;

use anyhow::Result;

use super::request::{Remote, Wait};
use super::revision::Surroundings;
use super::{name, print, results};
use crate::client::RETRIES;
use crate::formats::{Columns, Reading};
use crate::model::{Commit, Merge, Run, short_hash};
use crate::protocol::{Overrides, Receipt};
use crate::report::printable;

#[derive(clap::Args)]
pub(super) struct Options {
    /// Result files or folders of any kind that `compare` reads, which are stored together or not at all
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// The commit that was measured, in place of the files' own [default: that of git, or of the CI job]
    #[arg(long, value_name = "HASH", value_parser = name)]
    commit: Option<String>,
    /// Its first parent [default: what git says]
    #[arg(long, value_name = "HASH", value_parser = name)]
    parent: Option<String>,
    /// Its branch [default: what the CI job or git says; pull/N in a pull request's job]
    #[arg(long, value_name = "NAME", value_parser = name)]
    branch: Option<String>,
    /// The config, in place of the files' own
    #[arg(long, value_name = "NAME", value_parser = name)]
    config: Option<String>,
    /// The machine's label, in place of the files' own
    #[arg(long, value_name = "NAME", value_parser = name)]
    machine: Option<String>,
    /// What to do with a run that the server has other values for
    #[arg(long, value_enum, default_value_t)]
    merge: Merge,
    /// How often to send again when the server is away or busy, which stores nothing twice
    #[arg(long, value_name = "N", default_value_t = RETRIES, value_parser = clap::value_parser!(u32).range(..=1000))]
    retries: u32,
    #[command(flatten)]
    wait: Wait,
    #[command(flatten)]
    remote: Remote,
    #[command(flatten)]
    columns: Columns,
}

pub(super) async fn main(options: Options) -> Result<()> {
    let runs = read(&options).await?;
    let (client, project) = (options.remote.client()?.with_retries(options.retries), &options.remote.project);
    let Receipt { stored, unchanged } = client.submit(project, &runs, options.merge).await?;
    print(format!(
        "Runs stored: {stored}; already there: {unchanged}. See {}\n",
        options.remote.link(&format!("/{project}"))
    ))?;
    options.wait.for_jobs(&client, project, runs.first().map(|run| run.commit.hash.as_str())).await
}

async fn read(options: &Options) -> Result<Vec<Run>> {
    let surroundings = Surroundings::here().await;
    let commit = match options.commit.clone() {
        Some(name) => Some(surroundings.hash_of(name).await),
        None => None,
    };
    let overrides = Overrides { commit, config: options.config.clone(), machine: options.machine.clone() };
    let reading = Reading { overrides: &overrides, columns: &options.columns, unnamed: surroundings.head.as_deref() };
    let mut runs = Vec::new();
    for file in &options.files {
        runs.extend(results::read(file, &reading)?.0);
    }
    let mut described: HashMap<String, Commit> = HashMap::new();
    for Run { commit, .. } in &mut runs {
        commit.parent = options.parent.clone().or(commit.parent.take());
        commit.branch = options.branch.clone().or(commit.branch.take());
        if let Some(known) = described.get(&commit.hash).filter(|_| commit.subject.is_none()) {
            *commit = Commit { branch: commit.branch.take().or(known.branch.clone()), ..known.clone() };
            continue;
        }
        surroundings.describe(commit).await;
        described.insert(commit.hash.clone(), commit.clone());
    }
    if let Some(head) = surroundings.head.as_ref().and_then(|head| described.get(head)) {
        let branch = head.branch.as_deref().unwrap_or("the tracked branch");
        let edits = if surroundings.has_edits().await { ", although its files have been edited" } else { "" };
        eprintln!("The commit is {}, on {}{edits}.", short_hash(&head.hash), printable(branch));
    }
    Ok(runs)
}
