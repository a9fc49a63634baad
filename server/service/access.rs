//! Tokens. A use case that writes takes a [`Holder`] or a [`Writer`], which only a valid token yields.

use anyhow::Result;

use super::Service;
use crate::model::{Reason, digest, limits};
use crate::store::Grant;

const PREFIX: &str = "optrack_";
/// The stored digest covers it, so a token cannot shed it.
const WORKER_PREFIX: &str = "optrack_worker_";

/// Someone with a valid token.
#[derive(Clone, Copy)]
pub(crate) struct Holder {
    pub(super) grant: Grant,
    /// Whatever a worker builds can get at its token, so that is good for leases alone.
    is_worker: bool,
}

/// Someone with a valid token for this project.
pub(crate) struct Writer {
    pub(super) project: i64,
}

impl Service {
    /// Makes a token for `project`, and the project if it is new.
    pub(crate) async fn create_token(&self, project: &str) -> Result<String> {
        self.issue(PREFIX, Some(project)).await
    }

    /// Makes a token for the workers of one project, or of all.
    pub(crate) async fn create_worker_token(&self, project: Option<&str>) -> Result<String> {
        self.issue(WORKER_PREFIX, project).await
    }

    /// Takes a secret that the operator has chosen as a token for the workers of all projects.
    pub(crate) async fn accept_worker_token(&self, token: &str) -> Result<()> {
        const LEAST_LENGTH: usize = 24;
        let token = token.trim();
        anyhow::ensure!(
            token.len() >= LEAST_LENGTH && token.bytes().all(|byte| byte.is_ascii_graphic()),
            "it needs {LEAST_LENGTH} or more ASCII characters, without spaces; `openssl rand -hex 24` makes one"
        );
        self.store.replace_given_token(&digest([token])).await
    }

    async fn issue(&self, prefix: &str, project: Option<&str>) -> Result<String> {
        let mut grant = Grant::EveryProject;
        if let Some(project) = project {
            limits::check_project_name(project).map_err(anyhow::Error::msg)?;
            grant = Grant::Project(self.store.ensure_project(project).await?);
        }
        let mut secret = [0; 24];
        getrandom::fill(&mut secret)?;
        let token = format!("{prefix}{}", hex::encode(secret));
        // A plain hash will do: unlike a password, 192 random bits cannot be guessed from it.
        self.store.add_token(&digest([&token]), grant).await?;
        Ok(token)
    }

    pub(crate) async fn revoke_token(&self, token: &str) -> Result<()> {
        self.store.remove_token(&digest([token])).await
    }

    pub(crate) async fn authenticate(&self, token: Option<&str>) -> Result<Holder> {
        let token =
            token.ok_or_else(|| Reason::Unauthorized.because("send a token as `Authorization: Bearer TOKEN`"))?;
        let grant = self.store.grant(&digest([token])).await?;
        grant
            .map(|grant| Holder { grant, is_worker: grant == Grant::EveryProject || token.starts_with(WORKER_PREFIX) })
            .ok_or_else(|| Reason::Unauthorized.because("the token is not valid; make one with `optrack token create`"))
    }

    pub(crate) async fn writer(&self, holder: Holder, project: &str) -> Result<Writer> {
        holder.writer(self.project(project).await?.id)
    }
}

impl Holder {
    pub(super) fn writer(self, project: i64) -> Result<Writer> {
        if self.is_worker {
            return Err(Reason::Unauthorized
                .because("a worker's token only takes jobs; make another with `optrack token create --project`"));
        }
        self.reporter(project)
    }

    /// The right to report on the project's jobs.
    pub(super) fn reporter(self, project: i64) -> Result<Writer> {
        if !self.grant.covers(project) {
            return Err(Reason::Unauthorized.because("the token belongs to another project"));
        }
        Ok(Writer { project })
    }
}
