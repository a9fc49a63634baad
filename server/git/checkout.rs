//! Checks out a commit as a plain recursive clone would, with its submodules and its files in Git LFS.

use anyhow::{Context, Result, ensure};

use super::remote::local_repository;
use super::repository::{Repository, is_hash};
use crate::secrets;

const MAX_SUBMODULE_DEPTH: usize = 16;

struct Submodule {
    name: String,
    path: String,
    hash: String,
}

impl Repository {
    /// Checks out `hash`, and fetches it first if necessary. Untracked files stay, so that builds are incremental.
    pub(crate) async fn check_out(&self, hash: &str, with_submodules: bool) -> Result<()> {
        self.check_out_own_files(hash).await?;
        if with_submodules { self.check_out_submodules(0).await } else { Ok(()) }
    }

    /// Removes all untracked files, in submodules too.
    pub(crate) async fn clean(&self) -> Result<()> {
        // The folders are named explicitly, so that git never cleans an enclosing repository when this repository is
        // damaged.
        let clean = ["--git-dir=.git", "--work-tree=.", "clean", "--quiet", "-d", "-x", "--force", "--force"];
        self.run(&clean).await?;
        for Submodule { path, .. } in self.submodules().await? {
            if self.folder.join(&path).join(".git").exists() {
                Box::pin(Repository::at(&self.folder.join(path)).clean()).await?;
            }
        }
        Ok(())
    }

    async fn check_out_own_files(&self, hash: &str) -> Result<()> {
        ensure!(is_hash(hash), "`{hash}` is not a commit's hash");
        let remote = self.remote.as_deref().context("the repository is no copy of another")?;
        let checkout = ["checkout", "--quiet", "--force", "--detach", "--no-recurse-submodules", hash, "--"];
        // A fetch that was cut off may have left the commit without its files.
        if self.run(&checkout).await.is_err() {
            if let Err(error) = self.fetch(remote, hash).await {
                // Some servers do not allow fetching by hash, so all branches are fetched instead.
                let _ = self.fetch_refs(remote, "+refs/heads/*:refs/optrack-heads/*").await;
                self.resolve(hash).await.or(Err(error)).context("cannot fetch the commit")?;
            }
            self.run(&checkout).await?;
        }
        self.fetch_large_files().await
    }

    /// Returns the remote. If the remote is on this machine, the remote's own origin follows it.
    async fn origins(&self) -> Vec<String> {
        let mut origins = Vec::from_iter(self.remote.clone());
        if let Some(source) = self.remote.as_deref().and_then(local_repository) {
            origins.extend(source.run(&["config", "remote.origin.url"]).await);
        }
        origins
    }

    async fn fetch_large_files(&self) -> Result<()> {
        if self.run(&["ls-files", "--", ":(attr:filter=lfs)"]).await?.is_empty() {
            return Ok(());
        }
        let installed = self.run(&["lfs", "install", "--local", "--skip-repo", "--force"]).await;
        installed.context("the repository has files in Git LFS; install git-lfs")?;
        let mut first_error = None;
        for origin in self.origins().await {
            let url = local_repository(&origin).map_or(origin, |source| format!("file://{}", source.folder.display()));
            self.set_origin(&url).await?;
            match self.run(&["lfs", "pull", "origin"]).await {
                Ok(_) => return Ok(()),
                Err(error) => first_error = first_error.or(Some(error)),
            }
        }
        first_error.map_or(Ok(()), Err).context("cannot fetch the files in Git LFS")
    }

    async fn submodules(&self) -> Result<Vec<Submodule>> {
        // git fails when there is no such file or key.
        let paths =
            self.run(&["config", "--null", "--file=.gitmodules", "--get-regexp", r"^submodule\..*\.path$"]).await;
        let mut submodules = Vec::new();
        for (key, path) in paths.unwrap_or_default().split('\0').filter_map(|entry| entry.split_once('\n')) {
            let name = key.strip_prefix("submodule.").and_then(|key| key.strip_suffix(".path")).unwrap_or(key);
            // `.gitmodules` may name a path at which the commit has no submodule.
            let entry = self.run(&["--literal-pathspecs", "ls-tree", "HEAD", "--", path]).await.unwrap_or_default();
            if let Some((hash, _)) = entry.strip_prefix("160000 commit ").and_then(|rest| rest.split_once('\t')) {
                submodules.push(Submodule { name: name.into(), path: path.into(), hash: hash.into() });
            }
        }
        Ok(submodules)
    }

    async fn check_out_submodules(&self, depth: usize) -> Result<()> {
        ensure!(depth < MAX_SUBMODULE_DEPTH, "the submodules are nested more than {MAX_SUBMODULE_DEPTH} deep");
        for submodule in self.submodules().await? {
            let update =
                self.run(&["config", "--file=.gitmodules", &format!("submodule.{}.update", submodule.name)]).await;
            if !update.is_ok_and(|update| update == "none") {
                let copy = self.check_out_submodule(&submodule).await.with_context(|| {
                    format!("cannot check out the submodule {} (`submodules = false` leaves them out)", submodule.path)
                })?;
                Box::pin(copy.check_out_submodules(depth + 1)).await?;
            }
        }
        Ok(())
    }

    async fn check_out_submodule(&self, submodule: &Submodule) -> Result<Repository> {
        let folder = self.folder.join(&submodule.path);
        let mut last_error = anyhow::anyhow!("it has no URL");
        for url in self.urls_of(submodule).await? {
            let login = secrets::login_prefix(&url).or(self.login.clone());
            let attempt = async {
                let copy = Repository::copy_with_login(&url, &folder, login).await?;
                copy.check_out_own_files(&submodule.hash).await.map(|()| copy)
            };
            match attempt.await {
                Ok(copy) => return Ok(copy),
                Err(error) => last_error = error,
            }
        }
        Err(last_error)
    }

    /// Returns the URLs to try for a submodule. If the remote is on this machine, its own clone of the submodule comes
    /// first, because that clone may have commits that were never pushed.
    async fn urls_of(&self, Submodule { name, path, .. }: &Submodule) -> Result<Vec<String>> {
        let own = self.remote.as_deref().and_then(local_repository).map(|source| source.folder.join(path));
        let mut urls = Vec::from_iter(own.filter(|own| own.join(".git").exists()).map(|own| own.display().to_string()));
        let key = format!("submodule.{name}.url");
        for origin in self.origins().await {
            // git resolves a relative URL when it registers the submodule.
            let _ = self.run(&["config", "--unset", &key]).await;
            self.set_origin(&origin).await?;
            self.run(&["--literal-pathspecs", "submodule", "--quiet", "init", "--", path]).await?;
            urls.push(self.run(&["config", &key]).await?);
        }
        urls.dedup();
        Ok(urls)
    }
}
