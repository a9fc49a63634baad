//! The demo's compiler: a git repository whose one file holds the built-in optimizer's arguments.

use std::path::Path;

use anyhow::{Context, Result};

use crate::git::Repository;

pub(super) const ARGUMENTS_FILE: &str = "optimizer.args";
const BASE_ARGUMENTS: &str = "-S -passes=dfa-jump-threading";

struct DemoCommit {
    subject: &'static str,
    /// All the flags that apply from this commit on. `None` keeps the flags of the previous commit.
    flags: Option<&'static str>,
}

/// The oldest commit comes first. Add only at the end, so that a folder from an earlier demo just gets the new commits.
const HISTORY: &[DemoCommit] = &[
    DemoCommit { subject: "Run DFA jump threading with its defaults", flags: Some("") },
    DemoCommit { subject: "Reword a comment (NFC)", flags: None },
    DemoCommit { subject: "Turn the early-exit heuristic off", flags: Some("-dfa-early-exit-heuristic=false") },
    DemoCommit { subject: "Fix a typo (NFC)", flags: None },
    DemoCommit { subject: "Turn the early-exit heuristic back on", flags: Some("") },
    DemoCommit { subject: "Lower the path length limit to 4", flags: Some("-dfa-max-path-length=4") },
    DemoCommit { subject: "Restore the path length limit", flags: Some("") },
    DemoCommit { subject: "Reflow a comment (NFC)", flags: None },
    DemoCommit { subject: "Raise the cost threshold to 500", flags: Some("-dfa-cost-threshold=500") },
    DemoCommit { subject: "Tidy up (NFC)", flags: None },
    DemoCommit {
        subject: "Stop hoisting out of else sides",
        flags: Some("-dfa-cost-threshold=500 -structurizecfg-hoist=false"),
    },
    DemoCommit {
        subject: "Order an if-else's sides by heuristic",
        flags: Some("-dfa-cost-threshold=500 -structurizecfg-hoist=false -structurizecfg-order=heuristic"),
    },
    DemoCommit { subject: "Hoist free else-side values instead", flags: Some("-dfa-cost-threshold=500") },
    DemoCommit {
        subject: "Switch the SLP vectorizer on",
        flags: Some(
            "-dfa-cost-threshold=500 -passes=dfa-jump-threading,slp-vectorizer -slp-spill-cost=none -slp-interchange=false",
        ),
    },
    DemoCommit {
        subject: "Let lanes interchange their opcodes",
        flags: Some("-dfa-cost-threshold=500 -passes=dfa-jump-threading,slp-vectorizer -slp-spill-cost=none"),
    },
    DemoCommit {
        subject: "Charge for spills on all paths",
        flags: Some("-dfa-cost-threshold=500 -passes=dfa-jump-threading,slp-vectorizer"),
    },
];

pub(super) const COMMITS: usize = HISTORY.len();

/// Creates the repository, or adds the commits that it still lacks.
pub(super) async fn write(folder: &Path) -> Result<()> {
    let repository = Repository::init(folder).await?;
    let present: usize = repository.run(&["rev-list", "--all", "--count"]).await?.parse()?;
    let mut flags = "";
    for (index, commit) in HISTORY.iter().enumerate() {
        flags = commit.flags.unwrap_or(flags);
        if index < present {
            continue;
        }
        let file = folder.join(ARGUMENTS_FILE);
        let text = format!("# Revision {} of the optimizer's arguments.\n{BASE_ARGUMENTS}\n{flags}\n", index + 1);
        std::fs::write(&file, text).with_context(|| format!("cannot write {}", file.display()))?;
        repository.run(&["add", "--force", ARGUMENTS_FILE]).await?;
        let identity = ["-c", "user.name=optrack demo", "-c", "user.email=demo@example.org"];
        repository
            .run(&[&identity[..], &["commit", "--quiet", "--no-gpg-sign", "-m", commit.subject]].concat())
            .await?;
    }
    Ok(())
}
