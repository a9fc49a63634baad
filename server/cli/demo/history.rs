//! The demo's compiler: a git repository whose one file holds the built-in optimizer's arguments.

use std::path::Path;

use anyhow::{Context, Result};

use crate::git::Repository;

pub(super) const ARGUMENTS_FILE: &str = "optimizer.args";
const BASE_ARGUMENTS: &str = "-S -passes=dfa-jump-threading";

struct Step {
    subject: &'static str,
    /// All the flags in force from this commit on; `None` keeps those of the commit before.
    flags: Option<&'static str>,
}

/// Oldest first. Add to the end only: a folder from an earlier demo then gets just the new commits.
const STEPS: &[Step] = &[
    Step { subject: "Run DFA jump threading with its defaults", flags: Some("") },
    Step { subject: "Reword a comment (NFC)", flags: None },
    Step { subject: "Turn the early-exit heuristic off", flags: Some("-dfa-early-exit-heuristic=false") },
    Step { subject: "Fix a typo (NFC)", flags: None },
    Step { subject: "Turn the early-exit heuristic back on", flags: Some("") },
    Step { subject: "Lower the path length limit to 4", flags: Some("-dfa-max-path-length=4") },
    Step { subject: "Restore the path length limit", flags: Some("") },
    Step { subject: "Reflow a comment (NFC)", flags: None },
    Step { subject: "Raise the cost threshold to 500", flags: Some("-dfa-cost-threshold=500") },
    Step { subject: "Tidy up (NFC)", flags: None },
    Step {
        subject: "Stop hoisting out of else sides",
        flags: Some("-dfa-cost-threshold=500 -structurizecfg-hoist=false"),
    },
    Step {
        subject: "Order an if-else's sides by heuristic",
        flags: Some("-dfa-cost-threshold=500 -structurizecfg-hoist=false -structurizecfg-order=heuristic"),
    },
    Step { subject: "Hoist free else-side values instead", flags: Some("-dfa-cost-threshold=500") },
];

pub(super) const COMMITS: usize = STEPS.len();

/// Makes the repository, or the commits that it still lacks.
pub(super) async fn write(folder: &Path) -> Result<()> {
    let repository = Repository::init(folder).await?;
    let present: usize = repository.run(&["rev-list", "--all", "--count"]).await?.parse()?;
    let mut flags = "";
    for (index, step) in STEPS.iter().enumerate() {
        flags = step.flags.unwrap_or(flags);
        if index < present {
            continue;
        }
        let file = folder.join(ARGUMENTS_FILE);
        let text = format!("# Revision {} of the optimizer's arguments.\n{BASE_ARGUMENTS}\n{flags}\n", index + 1);
        std::fs::write(&file, text).with_context(|| format!("cannot write {}", file.display()))?;
        repository.run(&["add", "--force", ARGUMENTS_FILE]).await?;
        let identity = ["-c", "user.name=optrack demo", "-c", "user.email=demo@example.org"];
        repository.run(&[&identity[..], &["commit", "--quiet", "--no-gpg-sign", "-m", step.subject]].concat()).await?;
    }
    Ok(())
}
