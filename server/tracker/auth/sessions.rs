//! Signing in to the pages. The browser keeps a secret that stands for a token, and never the token itself. A session ends
//! when its time is up or when its token is revoked.

use std::time::Duration;

use anyhow::Result;

use super::principal::Principal;
use super::sql;
use super::tokens::{authenticate, new_secret};
use crate::model::{Scope, digest};
use crate::tracker::context::Tracker;
use crate::tracker::projects;

pub(crate) const SESSION_SECONDS: i64 = 30 * 24 * 3600;

/// Returns the secret of a new session. The token must allow one of the things that the pages do.
pub(crate) async fn sign_in(tracker: &Tracker, project: &str, token: &str) -> Result<String> {
    let principal = authenticate(tracker, Some(token)).await?;
    let project = projects::get(tracker, project).await?.id;
    let allows = |scope| principal.authorize(project, scope);
    allows(Scope::Queue).or_else(|_| allows(Scope::Read)).or_else(|_| allows(Scope::Triage))?;

    let secret = new_secret()?;
    let expires = tracker.now() + Duration::from_secs(SESSION_SECONDS as u64);
    sql::delete_expired_sessions(tracker.db.writer(), tracker.now()).await?;
    sql::insert_session(tracker.db.writer(), &digest([&secret]), &digest([token]), expires).await?;
    Ok(secret)
}

/// Returns `None` once the session has ended.
pub(crate) async fn session_principal(tracker: &Tracker, secret: &str) -> Result<Option<Principal>> {
    let Some(token) = sql::token_of_session(tracker.reader(), &digest([secret]), tracker.now()).await? else {
        return Ok(None);
    };
    let Some(grant) = sql::grant(tracker.reader(), &token).await? else { return Ok(None) };
    // A token from before scopes could sign in only if it was not a worker's.
    Ok(Some(Principal::new(grant.project, grant.scopes.unwrap_or(Scope::OF_UNSCOPED.into()))))
}

pub(crate) async fn sign_out(tracker: &Tracker, secret: &str) -> Result<()> {
    sql::delete_session(tracker.db.writer(), &digest([secret])).await
}
