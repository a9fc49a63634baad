//! Tokens. A use case that writes takes a [`Holder`] or a [`Writer`], which only a valid token yields.

use anyhow::Result;

use super::Service;
use crate::model::{Reason, digest, limits};
use crate::store::Grant;

/// Someone with a valid token.
#[derive(Clone, Copy)]
pub(crate) struct Holder(pub(super) Grant);

/// Someone with a valid token for this project.
pub(crate) struct Writer {
    pub(super) project: i64,
}

impl Service {
    /// Makes a token for `project`, and the project if it is new.
    pub(crate) async fn create_token(&self, project: &str) -> Result<String> {
        limits::check_project_name(project).map_err(anyhow::Error::msg)?;
        self.issue(Grant::Project(self.store.ensure_project(project).await?)).await
    }

    /// Makes a token for workers of every project.
    pub(crate) async fn create_worker_token(&self) -> Result<String> {
        self.issue(Grant::EveryProject).await
    }

    /// The same, for a secret that the operator has chosen.
    pub(crate) async fn accept_worker_token(&self, token: &str) -> Result<()> {
        const LEAST_LENGTH: usize = 24;
        let token = token.trim();
        anyhow::ensure!(
            token.len() >= LEAST_LENGTH && token.bytes().all(|byte| byte.is_ascii_graphic()),
            "it needs {LEAST_LENGTH} or more ASCII characters, without spaces; `openssl rand -hex 24` makes one"
        );
        self.store.replace_given_token(&digest([token])).await
    }

    async fn issue(&self, grant: Grant) -> Result<String> {
        let mut secret = [0; 24];
        getrandom::fill(&mut secret)?;
        let token = format!("optrack_{}", hex::encode(secret));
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
            .map(Holder)
            .ok_or_else(|| Reason::Unauthorized.because("the token is not valid; make one with `optrack token create`"))
    }

    pub(crate) async fn writer(&self, holder: Holder, project: &str) -> Result<Writer> {
        holder.writer(self.project(project).await?.id)
    }
}

impl Holder {
    pub(super) fn writer(self, project: i64) -> Result<Writer> {
        if !self.0.covers(project) {
            return Err(Reason::Unauthorized.because("the token belongs to another project"));
        }
        Ok(Writer { project })
    }
}
