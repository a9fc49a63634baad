//! `optrack submit`.

use std::collections::{BTreeSet, HashMap};
use std::path::PathBuf;

use anyhow::Result;

use super::flags::{one_of, parse_name};
use super::request::{RemoteFlags, WaitFlag};
use super::results;
use super::revision::{CommitContext, is_short_hash};
use super::terminal::print;
use crate::cli::column_flags::ColumnFlags;
use crate::client::DEFAULT_RETRIES;
use crate::formats::{ResultFormat, ResultReader};
use crate::model::{Commit, DETACHED_PREFIX, Merge, Run, abridged_list, short_hash};
use crate::protocol::{Overrides, Receipt};
use crate::report::printable;

#[derive(clap::Args)]
pub(super) struct SubmitArgs {
    /// Result files or folders of any kind that `compare` reads, which are stored together or not at all
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// The commit that was measured, in place of the files' own [default: that of git, or of the CI job]
    #[arg(long, value_name = "HASH", value_parser = parse_name)]
    commit: Option<String>,
    /// Its first parent [default: what git says]
    #[arg(long, value_name = "HASH", value_parser = parse_name)]
    parent: Option<String>,
    /// Its branch [default: what the CI job or git says; pull/N in a pull request's job]
    #[arg(long, value_name = "NAME", value_parser = parse_name)]
    branch: Option<String>,
    /// The config, in place of the files' own
    #[arg(long, value_name = "NAME", value_parser = parse_name)]
    config: Option<String>,
    /// The machine's label, in place of the files' own
    #[arg(long, value_name = "NAME", value_parser = parse_name)]
    machine: Option<String>,
    /// What to do with a run that the server has other values for
    #[arg(long, value_parser = one_of::<Merge>(), default_value = "append")]
    merge: Merge,
    /// How often to send again when the server is away or busy, which stores nothing twice
    #[arg(long, value_name = "N", default_value_t = DEFAULT_RETRIES, value_parser = clap::value_parser!(u32).range(..=1000))]
    retries: u32,
    #[command(flatten)]
    wait: WaitFlag,
    #[command(flatten)]
    remote: RemoteFlags,
    #[command(flatten)]
    columns: ColumnFlags,
}

pub(super) async fn main(options: SubmitArgs) -> Result<()> {
    let runs = read(&options).await?;
    if runs.is_empty() {
        return print("Runs stored: 0; already there: 0.\n");
    }
    let client = options.remote.client()?.with_retries(options.retries);
    let project = &options.remote.project;
    let Receipt { stored, unchanged } = client.submit(project, &runs, options.merge).await?;
    print(format!(
        "Runs stored: {stored}; already there: {unchanged}. See {}\n",
        options.remote.link(&format!("/{project}"))
    ))?;
    options.wait.for_jobs(&client, project, runs.first().map(|run| run.commit.hash.as_str())).await
}

async fn read(options: &SubmitArgs) -> Result<Vec<Run>> {
    let context = CommitContext::here().await;
    let mut hashes = FullHashes { context: &context, found: HashMap::new() };
    let commit = hashes.of_option(&options.commit).await;
    let parent = hashes.of_option(&options.parent).await;
    let overrides = Overrides { commit, config: options.config.clone(), machine: options.machine.clone() };
    let columns = options.columns.clone().into();
    let reading = ResultReader { overrides: &overrides, columns: &columns, unnamed: context.head.as_deref() };
    let mut runs = Vec::new();
    for file in &options.files {
        let (file_runs, tool) = results::read(file, &reading)?;
        for mut run in file_runs {
            // LNT's revisions are numbers that count commits, so such a number matches the start of a hash only by
            // chance.
            let is_numbered = matches!(tool, ResultFormat::Lnt1 | ResultFormat::Lnt2) && is_number(&run.commit.hash);
            if !is_numbered {
                run.commit.hash = hashes.of(run.commit.hash).await;
            }
            run.commit.parent = hashes.of_option(&parent.clone().or(run.commit.parent)).await;
            runs.push(run);
        }
    }
    hashes.warn_of_unexpanded();
    let mut described: HashMap<String, Commit> = HashMap::new();
    for Run { commit, .. } in &mut runs {
        commit.branch = options.branch.clone().or(commit.branch.take());
        if let Some(known) = described.get(&commit.hash)
            && commit.subject.is_none()
        {
            *commit = Commit { branch: commit.branch.take().or(known.branch.clone()), ..known.clone() };
            continue;
        }
        context.describe(commit).await;
        described.insert(commit.hash.clone(), commit.clone());
    }
    if let Some(head) = context.head.as_ref().and_then(|head| described.get(head)) {
        let branch = head.branch.as_deref().unwrap_or("the tracked branch");
        let edits = if context.has_edits().await { ", although its files have been edited" } else { "" };
        eprintln!("The commit is {}, on {}{edits}.", short_hash(&head.hash), printable(branch));
        if branch.starts_with(DETACHED_PREFIX) {
            eprintln!("It is not the CI job's commit, so it stays out of the history. --branch names its branch.");
        }
    }
    Ok(runs)
}

fn is_number(name: &str) -> bool {
    name.bytes().all(|byte| byte.is_ascii_digit())
}

/// Expands short hashes, since the server would take a short hash and the full one for two commits.
struct FullHashes<'a> {
    context: &'a CommitContext,
    /// The full hash for each short hash, or `None` if the short hash could not be expanded.
    found: HashMap<String, Option<String>>,
}

impl FullHashes<'_> {
    async fn of(&mut self, name: String) -> String {
        if !is_short_hash(&name) {
            return name;
        }
        if !self.found.contains_key(&name) {
            self.found.insert(name.clone(), self.context.expand(&name).await);
        }
        self.found[&name].clone().unwrap_or(name)
    }

    /// Also resolves names such as `HEAD`.
    async fn of_option(&mut self, name: &Option<String>) -> Option<String> {
        let name = self.context.hash_of(name.clone()?).await;
        Some(self.of(name).await)
    }

    fn warn_of_unexpanded(&self) {
        let unexpanded = self.found.iter().filter(|(short, full)| full.is_none() && !is_number(short));
        let unexpanded = BTreeSet::from_iter(unexpanded.map(|(short, _)| short));
        if !unexpanded.is_empty() {
            eprintln!(
                "warning: git cannot expand {}. A short hash is stored as it is, apart from its full hash.",
                abridged_list(unexpanded)
            );
        }
    }
}
