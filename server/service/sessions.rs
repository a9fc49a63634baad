//! Signing in to the pages. The browser keeps a secret that stands for a token, and never the token itself.

use anyhow::Result;

use super::access::new_secret;
use super::{Principal, Service};
use crate::model::{Scope, digest};

pub(crate) const SESSION_SECONDS: i64 = 30 * 24 * 3600;

impl Service {
    /// The secret of a new session. The token must be good for one of the things that pages do.
    pub(crate) async fn sign_in(&self, project: &str, token: &str) -> Result<String> {
        let (principal, project) = (self.authenticate(Some(token)).await?, self.project(project).await?.id);
        let allows = |scope| principal.writer(project, scope);
        allows(Scope::Queue).or_else(|_| allows(Scope::Read)).or_else(|_| allows(Scope::Triage))?;
        let secret = new_secret()?;
        self.store.add_session(&digest([&secret]), &digest([token]), SESSION_SECONDS).await?;
        Ok(secret)
    }

    /// None once the session has ended, or its token has been revoked.
    pub(crate) async fn session(&self, secret: &str) -> Result<Option<Principal>> {
        let Some(token) = self.store.session(&digest([secret])).await? else { return Ok(None) };
        // A token from before scopes could only sign in if it was not a worker's.
        let principal =
            |(grant, scopes): (_, Option<_>)| Principal::new(grant, scopes.unwrap_or(Scope::OF_UNSCOPED.into()));
        Ok(self.store.grant(&token).await?.map(principal))
    }

    pub(crate) async fn sign_out(&self, secret: &str) -> Result<()> {
        self.store.remove_session(&digest([secret])).await
    }
}
