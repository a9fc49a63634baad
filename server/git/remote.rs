//! Creates a copy of another repository, and fetches into the copy.

use std::path::Path;

use anyhow::{Result, ensure};

use super::repository::{Repository, is_hash};
use crate::model::digest;
use crate::secrets::{self, LoginPrefix};

const SHA_256_DIGITS: usize = 64;

/// The repository that `remote` names, if it is on this machine.
pub(super) fn local_repository(remote: &str) -> Option<Repository> {
    let folder = Path::new(remote.strip_prefix("file://").unwrap_or(remote));
    if folder.is_absolute() && folder.is_dir() { Some(Repository::at(folder)) } else { None }
}

impl Repository {
    /// Creates a repository that can fetch from `remote`, or takes over an existing repository in `folder`.
    pub(crate) async fn copy_of(remote: &str, folder: &Path) -> Result<Repository> {
        Repository::copy_with_login(remote, folder, secrets::login_prefix(remote)).await
    }

    pub(super) async fn copy_with_login(remote: &str, folder: &Path, login: Option<LoginPrefix>) -> Result<Repository> {
        secrets::remember_url_secrets(remote);
        let copy = Repository { remote: Some(remote.into()), login, ..Repository::init(folder).await? };
        let is_empty = copy.run(&["rev-list", "--all", "--max-count=1"]).await.is_ok_and(|list| list.is_empty());
        if is_empty && copy.uses_sha_256(remote).await? {
            std::fs::remove_dir_all(folder.join(".git"))?;
            copy.run(&["init", "--quiet", "--initial-branch=main", "--object-format=sha256"]).await?;
        }
        copy.set_origin(remote).await?;
        // git does not serve a fetch from a partial clone that lacks some of the objects.
        if let Some(source) = local_repository(remote)
            && !source.promisor_urls().await.is_empty()
        {
            copy.borrow_from(&source).await?;
        }
        Ok(copy)
    }

    /// git resolves a submodule's relative URL against the origin, and Git LFS fetches its files from the origin.
    pub(super) async fn set_origin(&self, remote: &str) -> Result<()> {
        self.run(&["config", "remote.origin.url", &secrets::without_credentials(remote)]).await.map(drop)
    }

    async fn uses_sha_256(&self, remote: &str) -> Result<bool> {
        let list = self.run(&["ls-remote", "--", remote, "HEAD", "refs/heads/*"]).await?;
        Ok(list.split_once('\t').is_some_and(|(hash, _)| hash.len() == SHA_256_DIGITS))
    }

    /// Returns the URLs from which a partial clone fetches the objects that it lacks.
    async fn promisor_urls(&self) -> Vec<String> {
        // git fails when there is no such key.
        let flags = self.run(&["config", "--type=bool", "--get-regexp", r"^remote\..*\.promisor$"]).await;
        let mut urls = Vec::new();
        for remote in flags.unwrap_or_default().lines().filter_map(|line| line.strip_suffix(".promisor true")) {
            urls.extend(self.run(&["config", &format!("{remote}.url")]).await);
        }
        urls
    }

    /// Makes the commits of a repository on this machine available here, without copying them.
    pub(crate) async fn borrow_from(&self, other: &Repository) -> Result<()> {
        let alternates = self.git_path("objects/info/alternates").await?;
        std::fs::create_dir_all(Path::new(&alternates).with_file_name(""))?;
        std::fs::write(alternates, other.git_path("objects").await? + "\n")?;
        let shallow = other.git_path("shallow").await?;
        if Path::new(&shallow).exists() {
            std::fs::copy(shallow, self.git_path("shallow").await?)?;
        }
        for (index, url) in other.promisor_urls().await.iter().enumerate() {
            secrets::remember_url_secrets(url);
            for (key, value) in [("url", url.as_str()), ("promisor", "true"), ("partialclonefilter", "blob:none")] {
                self.run(&["config", &format!("remote.promisor-{index}.{key}"), value]).await?;
            }
        }
        Ok(())
    }

    async fn git_path(&self, name: &str) -> Result<String> {
        self.run(&["rev-parse", "--path-format=absolute", "--git-path", name]).await
    }

    /// Fetches a branch, a tag or a full hash, and returns the commit's hash.
    pub(crate) async fn fetch(&self, remote: &str, source: &str) -> Result<String> {
        ensure!(
            !source.starts_with(['-', '+']) && !source.contains([':', '*', '^']),
            "`{source}` cannot name a branch or a tag"
        );
        // Keeping a ref lets the next fetch ask only for new objects. All hashes share one ref, because a ref for each
        // hash would pile up without limit.
        let kept =
            format!("refs/optrack/{:.16}", if is_hash(source) { "fetched".into() } else { digest([remote, source]) });
        self.fetch_refs(remote, &format!("+{source}:{kept}")).await?;
        self.resolve(&kept).await
    }

    /// Makes the commit that another checkout on this machine has checked out available here.
    pub(crate) async fn fetch_from(&self, checkout: &Repository) -> Result<()> {
        if self.resolve(&checkout.resolve("HEAD").await?).await.is_err() {
            self.fetch(&checkout.folder.to_string_lossy(), "HEAD").await?;
        }
        Ok(())
    }

    /// The branch that a clone of `remote` would check out.
    pub(crate) async fn default_branch(&self, remote: &str) -> Result<Option<String>> {
        let listed = self.run(&["ls-remote", "--symref", "--", remote, "HEAD"]).await?;
        Ok(listed.lines().find_map(|line| Some(line.strip_prefix("ref: refs/heads/")?.split('\t').next()?.into())))
    }

    pub(super) async fn fetch_refs(&self, remote: &str, refspec: &str) -> Result<()> {
        // Without `--update-shallow`, a fetch from a shallow clone succeeds and keeps nothing.
        let options = ["fetch", "--quiet", "--no-tags", "--update-shallow", "--no-recurse-submodules"];
        self.run(&[&options[..], &["--", remote, refspec]].concat()).await.map(drop)
    }

    /// The name and the hash of each of the remote's branches.
    pub(crate) async fn remote_branches(&self, remote: &str) -> Result<Vec<(String, String)>> {
        let list = self.run(&["ls-remote", "--heads", "--", remote]).await?;
        let branches = list.lines().filter_map(|line| line.split_once("\trefs/heads/"));
        Ok(branches.map(|(hash, name)| (name.into(), hash.into())).collect())
    }

    /// Whether `hash` is in a branch or a tag of the remote. A commit that is only in a pull request is not.
    pub(crate) async fn is_in_a_branch_of(&self, remote: &str, hash: &str) -> Result<bool> {
        let mut refs = Vec::new();
        for kind in ["heads", "tags"] {
            refs.push(format!("refs/optrack-{kind}"));
            let refspec = format!("+refs/{kind}/*:refs/optrack-{kind}/*");
            self.run(&["fetch", "--quiet", "--no-tags", "--update-shallow", "--prune", "--", remote, &refspec]).await?;
        }
        Ok(!self.run(&["for-each-ref", "--count=1", "--contains", hash, &refs[0], &refs[1]]).await?.is_empty())
    }
}
