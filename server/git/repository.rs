//! Runs git in a repository, and reads commits from it.

use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use tokio::process::Command;

use crate::model::Commit;
use crate::secrets::{self, LoginPrefix};

const MIN_HASH_DIGITS: usize = 7;
const MAX_AUTHOR_CHARS: usize = 200;
const MAX_SUBJECT_CHARS: usize = 1000;
/// This is long enough for the first fetch of the largest compilers.
const TIME_LIMIT: Duration = Duration::from_secs(2 * 3600);
/// These settings turn hooks off, keep housekeeping from outliving its command, and end a stalled transfer.
const GIT_CONFIG: [&str; 5] = [
    "core.hooksPath=/dev/null",
    "gc.autoDetach=false",
    "maintenance.autoDetach=false",
    "http.lowSpeedLimit=1",
    "http.lowSpeedTime=600",
];
/// These variables are set when a git hook starts optrack. They would point every command at the hook's repository.
pub(crate) const INHERITED_VARIABLES: [&str; 4] = ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR"];

/// Whether `name` means the same commit in every repository. A submitted run's "hash" may be any text.
pub(crate) fn is_hash(name: &str) -> bool {
    name.len() >= MIN_HASH_DIGITS && name.bytes().all(|byte| byte.is_ascii_hexdigit())
}

pub(crate) struct Repository {
    pub(super) folder: PathBuf,
    /// The URL or path of the repository that this repository is a copy of.
    pub(super) remote: Option<String>,
    /// The URLs that start with this prefix need a password.
    pub(super) login: Option<LoginPrefix>,
}

impl Repository {
    pub(crate) fn at(folder: &Path) -> Repository {
        Repository { folder: folder.to_owned(), remote: None, login: None }
    }

    /// Creates the repository, or takes over an existing repository in `folder`. No other process may be using it.
    pub(crate) async fn init(folder: &Path) -> Result<Repository> {
        std::fs::create_dir_all(folder).with_context(|| format!("cannot make the folder {}", folder.display()))?;
        // A git process that was killed leaves its lock files, and every later git command would fail on them.
        let entries =
            walkdir::WalkDir::new(folder.join(".git")).into_iter().filter_entry(|entry| entry.file_name() != "objects");
        for entry in
            entries.flatten().filter(|entry| entry.path().extension().is_some_and(|extension| extension == "lock"))
        {
            // If a lock file cannot be removed, git will report it.
            let _ = std::fs::remove_file(entry.path());
        }
        let repository = Repository::at(folder);
        repository.run(&["init", "--quiet", "--initial-branch=main"]).await?;
        Ok(repository)
    }

    pub(crate) fn folder(&self) -> &Path {
        &self.folder
    }

    /// Runs git and returns its standard output, without the final newline.
    pub(crate) async fn run(&self, args: &[&str]) -> Result<String> {
        let mut command = Command::new("git");
        command.arg("-C").arg(&self.folder).args(GIT_CONFIG.iter().flat_map(|option| ["-c", option]));
        // git gets the password for this command only, so it is never written into the repository, where a build would
        // find it.
        if let Some(LoginPrefix { with_login, without_login }) = &self.login {
            command
                .arg(format!("--config-env=url.{with_login}.insteadOf=OPTRACK_URL"))
                .env("OPTRACK_URL", without_login);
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

    /// Reads the parent from the commit's object, because the object names its parent even where a shallow clone ends.
    pub(crate) async fn commit(&self, revision: &str) -> Result<Commit> {
        let hash = self.resolve(revision).await?;
        let commit = self.first_parents(&hash, 1).await?.pop().context("git log printed nothing")?;
        let object = self.run(&["cat-file", "commit", &hash]).await?;
        let parent = object.lines().take_while(|line| !line.is_empty()).find_map(|line| line.strip_prefix("parent "));
        Ok(Commit { parent: parent.map(String::from), ..commit })
    }

    /// Returns up to `count` commits along the first parents from `tip`, newest first.
    pub(crate) async fn first_parents(&self, tip: &str, count: usize) -> Result<Vec<Commit>> {
        let format = "--format=%H%x00%P%x00%ct%x00%an%x00%s";
        let count = format!("--max-count={count}");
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
        author: Some(format!("{author:.MAX_AUTHOR_CHARS$}")),
        subject: Some(format!("{subject:.MAX_SUBJECT_CHARS$}")),
    })
}
