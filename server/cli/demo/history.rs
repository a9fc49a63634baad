//! The demo's compilers. Each is a git repository whose one file holds the arguments of a real compiler.

use std::path::Path;

use anyhow::{Context, Result};

use crate::git::Repository;

pub(super) struct DemoHistory {
    pub project: &'static str,
    pub repository: &'static str,
    pub arguments_file: &'static str,
    /// The text of that file before the flags. `REVISION` stands for the commit's number.
    preamble: &'static str,
    /// The oldest commit comes first. Add only at the end, so that a folder from an earlier demo just gets the new
    /// commits.
    commits: &'static [DemoCommit],
}

/// The built-in optimizer.
pub(super) const OPTIMIZER: DemoHistory = DemoHistory {
    project: "demo",
    repository: "demo-compiler",
    arguments_file: "optimizer.args",
    preamble: "# Revision REVISION of the optimizer's arguments.\n-S -passes=dfa-jump-threading",
    commits: OPTIMIZER_COMMITS,
};

/// The machine's C compiler, whose files of arguments cannot have comments.
pub(super) const C_COMPILER: DemoHistory = DemoHistory {
    project: "demo-cc",
    repository: "demo-cc",
    arguments_file: "cc.args",
    preamble: "-DUNUSED=REVISION",
    commits: &[
        DemoCommit { subject: "Optimize a little", flags: Some("-O1") },
        DemoCommit { subject: "Optimize for speed", flags: Some("-O2") },
        DemoCommit { subject: "Change an unused macro (NFC)", flags: None },
        DemoCommit { subject: "Optimize for size", flags: Some("-Os") },
        DemoCommit { subject: "Stop optimizing", flags: Some("-O0") },
    ],
};

struct DemoCommit {
    subject: &'static str,
    /// All the flags that apply from this commit on. `None` keeps the flags of the previous commit.
    flags: Option<&'static str>,
}

/// The subject of the commit that the demo explains.
pub(super) const SLOWER_COMMIT: &str = "Switch the SLP vectorizer on";

const OPTIMIZER_COMMITS: &[DemoCommit] = &[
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
        subject: SLOWER_COMMIT,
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

impl DemoHistory {
    pub(super) fn commit_count(&self) -> usize {
        self.commits.len()
    }

    /// Creates the repository in `parent`, or adds the commits that it still lacks.
    pub(super) async fn write(&self, parent: &Path) -> Result<()> {
        let repository = Repository::init(&parent.join(self.repository)).await?;
        let present: usize = repository.run(&["rev-list", "--all", "--count"]).await?.parse()?;
        let mut flags = "";
        for (index, commit) in self.commits.iter().enumerate() {
            flags = commit.flags.unwrap_or(flags);
            if index < present {
                continue;
            }
            let file = repository.folder().join(self.arguments_file);
            let text = format!("{}\n{flags}\n", self.preamble.replace("REVISION", &(index + 1).to_string()));
            std::fs::write(&file, text).with_context(|| format!("cannot write {}", file.display()))?;
            repository.run(&["add", "--force", self.arguments_file]).await?;
            let identity = ["-c", "user.name=optrack demo", "-c", "user.email=demo@example.org"];
            repository
                .run(&[&identity[..], &["commit", "--quiet", "--no-gpg-sign", "-m", commit.subject]].concat())
                .await?;
        }
        Ok(())
    }
}
