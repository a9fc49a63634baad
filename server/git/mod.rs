//! A git repository, through the `git` program, so that the operator's credentials and transports all work.

mod checkout;
mod remote;

use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use tokio::process::Command;

use crate::model::Commit;
use crate::secrets;

/// Long enough for a first fetch of the largest compilers.
const TIME_LIMIT: Duration = Duration::from_secs(2 * 3600);
/// No hooks, no housekeeping that outlives its command, and an end to a transfer that has stalled.
const OPTIONS: [&str; 5] = [
    "core.hooksPath=/dev/null",
    "gc.autoDetach=false",
    "maintenance.autoDetach=false",
    "http.lowSpeedLimit=1",
    "http.lowSpeedTime=600",
];
/// Set when optrack is started from a git hook; they would point every command at that hook's repository.
pub(crate) const INHERITED_VARIABLES: [&str; 4] = ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR"];

/// Whether `name` means the same commit in every repository. A submitted run's "hash" may be any text.
pub(crate) fn is_hash(name: &str) -> bool {
    name.len() >= 7 && name.bytes().all(|byte| byte.is_ascii_hexdigit())
}

pub(crate) struct Repository {
    folder: PathBuf,
    /// What it is a copy of.
    remote: Option<String>,
    /// The start of the URLs that take a password, with that and without.
    login: Option<[String; 2]>,
}

impl Repository {
    pub(crate) fn at(folder: &Path) -> Repository {
        Repository { folder: folder.to_owned(), remote: None, login: None }
    }

    /// Makes the repository, or takes over the one that is there. Nobody else may be using it.
    pub(crate) async fn init(folder: &Path) -> Result<Repository> {
        std::fs::create_dir_all(folder).with_context(|| format!("cannot make the folder {}", folder.display()))?;
        // A git that was killed leaves its locks, and every later one would fail on them.
        let entries =
            walkdir::WalkDir::new(folder.join(".git")).into_iter().filter_entry(|entry| entry.file_name() != "objects");
        for entry in
            entries.flatten().filter(|entry| entry.path().extension().is_some_and(|extension| extension == "lock"))
        {
            // If it stays, git will say so.
            let _ = std::fs::remove_file(entry.path());
        }
        let repository = Repository::at(folder);
        repository.run(&["init", "--quiet", "--initial-branch=main"]).await?;
        Ok(repository)
    }

    pub(crate) fn folder(&self) -> &Path {
        &self.folder
    }

    /// Runs git and returns what it printed, less the last newline.
    pub(crate) async fn run(&self, args: &[&str]) -> Result<String> {
        let mut command = Command::new("git");
        command.arg("-C").arg(&self.folder).args(OPTIONS.iter().flat_map(|option| ["-c", option]));
        // So the password is never written into the repository, where a build would find it.
        if let Some([with_password, without]) = &self.login {
            command.arg(format!("--config-env=url.{with_password}.insteadOf=OPTRACK_URL")).env("OPTRACK_URL", without);
        }
        // Large files are fetched after a checkout, when it is known that there are any.
        command.args(args).env("GIT_TERMINAL_PROMPT", "0").env("GIT_LFS_SKIP_SMUDGE", "1");
        command.stdin(Stdio::null()).kill_on_drop(true);
        let secrets = secrets::VARIABLES.into_iter().filter(|name| !secrets::FORGE_TOKENS.contains(name));
        for variable in secrets.chain(INHERITED_VARIABLES) {
            command.env_remove(variable);
        }
        // The messages leave out the arguments, because a URL among them may hold a password.
        let output = tokio::time::timeout(TIME_LIMIT, command.output()).await.context("git did not finish in time")?;
        let output = output.context("cannot run git; is it installed?")?;
        if !output.status.success() {
            // The message is shown on pages, so it must not repeat a URL's credentials.
            let mut message = String::from_utf8_lossy(&output.stderr).trim_end().to_owned();
            for url in args.iter().copied().chain(self.remote.as_deref()) {
                message = secrets::mask_url(&message, url);
            }
            bail!("git failed: {message}");
        }
        Ok(String::from_utf8_lossy(&output.stdout).trim_end_matches('\n').to_owned())
    }

    /// The hash of the commit that `revision` names.
    pub(crate) async fn resolve(&self, revision: &str) -> Result<String> {
        let hash = self.run(&["rev-parse", "--verify", "--end-of-options", &format!("{revision}^{{commit}}")]).await;
        hash.with_context(|| format!("`{revision}` names no commit in {}", self.folder.display()))
    }

    /// From the commit's object, which names its parent even where a shallow clone ends.
    pub(crate) async fn commit(&self, revision: &str) -> Result<Commit> {
        let hash = self.resolve(revision).await?;
        let commit = self.first_parents(&hash, 1).await?.pop().context("git log printed nothing")?;
        let object = self.run(&["cat-file", "commit", &hash]).await?;
        let parent = object.lines().take_while(|line| !line.is_empty()).find_map(|line| line.strip_prefix("parent "));
        Ok(Commit { parent: parent.map(String::from), ..commit })
    }

    /// Up to `count` commits along the first parents from `tip`, newest first.
    pub(crate) async fn first_parents(&self, tip: &str, count: usize) -> Result<Vec<Commit>> {
        let (format, count) = ("--format=%H%x00%P%x00%ct%x00%an%x00%s", format!("--max-count={count}"));
        let log = self.run(&["log", "--first-parent", "--no-show-signature", format, &count, tip, "--"]).await?;
        log.split('\n').map(|line| parse_commit(line).with_context(|| format!("git log printed {line:?}"))).collect()
    }
}

fn parse_commit(line: &str) -> Option<Commit> {
    let [hash, parents, time, author, subject] = line.split('\0').collect::<Vec<_>>().try_into().ok()?;
    Some(Commit {
        hash: hash.into(),
        parent: parents.split_whitespace().next().map(String::from),
        branch: None,
        time: time.parse().ok().and_then(|seconds| jiff::Timestamp::from_second(seconds).ok()),
        author: Some(format!("{author:.200}")),
        subject: Some(format!("{subject:.1000}")),
    })
}
