//! Making, listing, revoking and checking tokens. The database keeps only their digests.

use std::collections::BTreeSet;

use anyhow::{Result, ensure};

use super::principal::{AuthorizedProject, Principal};
use super::sql::{self, ListedToken, NewToken};
use crate::model::{ErrorCode, Scope, Token, digest};
use crate::tracker::context::{Tracker, check_name};
use crate::tracker::projects;

const PREFIX: &str = "optrack_";
/// A token from before scopes is a worker's if it has this prefix. The digest covers the prefix, so it cannot be changed.
const WORKER_PREFIX: &str = "optrack_worker_";
const SECRET_BYTES: usize = 24;
/// The least length of a token that the operator chooses.
const LEAST_GIVEN_LENGTH: usize = 24;

pub(super) fn new_secret() -> Result<String> {
    let mut secret = [0; SECRET_BYTES];
    getrandom::fill(&mut secret)?;
    Ok(hex::encode(secret))
}

/// Makes a token for `project`, and makes the project if it is new. Without a project, the token covers all projects.
pub(crate) async fn create_token(
    tracker: &Tracker,
    project: Option<&str>,
    name: Option<&str>,
    scopes: &[Scope],
) -> Result<String> {
    check_name("name", name)?;
    let scopes = BTreeSet::from_iter(scopes.iter().copied());
    let project = match project {
        Some(project) => Some(projects::create_if_new(tracker, project).await?),
        None => None,
    };
    let prefix = if scopes == BTreeSet::from([Scope::Work]) { WORKER_PREFIX } else { PREFIX };
    let token = format!("{prefix}{}", new_secret()?);
    // A plain hash is enough: unlike a password, 192 random bits cannot be guessed from their hash.
    let digest = digest([&token]);
    let stored = NewToken { digest: &digest, project, created: tracker.now(), name, scopes: Some(&scopes) };
    sql::insert_token(tracker.db.writer(), stored).await?;
    Ok(token)
}

/// Takes a secret that the operator has chosen as a token for the workers of all projects. It replaces the last such token.
pub(crate) async fn accept_worker_token(tracker: &Tracker, token: &str) -> Result<()> {
    let token = token.trim();
    ensure!(
        token.len() >= LEAST_GIVEN_LENGTH && token.bytes().all(|byte| byte.is_ascii_graphic()),
        "it needs {LEAST_GIVEN_LENGTH} or more ASCII characters, without spaces; `openssl rand -hex 24` makes one"
    );
    let transaction = tracker.db.begin().await?;
    sql::replace_given_token(&transaction, &digest([token]), tracker.now()).await?;
    transaction.commit().await
}

/// Lists the tokens of one project, or of all projects.
pub(crate) async fn list_tokens(tracker: &Tracker, principal: Principal, project: Option<&str>) -> Result<Vec<Token>> {
    Ok(tokens_with_digests(tracker, principal, project).await?.into_iter().map(|listed| listed.token).collect())
}

async fn tokens_with_digests(
    tracker: &Tracker,
    principal: Principal,
    project: Option<&str>,
) -> Result<Vec<ListedToken>> {
    let project = match project {
        Some(project) => Some(authorize(tracker, principal, project, Scope::Admin).await?.id),
        None if principal.covers_every_project() && principal.has(Scope::Admin) => None,
        None => return Err(ErrorCode::Unauthorized.with_message("the token is for one project only")),
    };
    sql::tokens(tracker.reader(), project).await
}

/// `token` is the id of a token, or the token itself.
pub(crate) async fn revoke_token(
    tracker: &Tracker,
    principal: Principal,
    project: Option<&str>,
    token: &str,
) -> Result<Token> {
    let digest = digest([token]);
    let tokens = tokens_with_digests(tracker, principal, project).await?;
    let Some(listed) = tokens.into_iter().find(|listed| listed.digest == digest || listed.token.id == token) else {
        return Err(ErrorCode::NotFound.with_message("there is no such token; `optrack token list` gives the ids"));
    };
    sql::delete_token(tracker.db.writer(), &listed.digest).await?;
    Ok(listed.token)
}

pub(crate) async fn authenticate(tracker: &Tracker, token: Option<&str>) -> Result<Principal> {
    let Some(token) = token else {
        return Err(ErrorCode::Unauthorized.with_message("send a token as `Authorization: Bearer TOKEN`"));
    };
    let Some(grant) = sql::grant(tracker.reader(), &digest([token])).await? else {
        return Err(
            ErrorCode::Unauthorized.with_message("the token is not valid; make one with `optrack token create`")
        );
    };
    Ok(match grant.scopes {
        Some(scopes) => Principal::new(grant.project, scopes),
        None if token.starts_with(WORKER_PREFIX) => Principal::new(grant.project, [Scope::Work]),
        None => Principal::new(grant.project, Scope::OF_UNSCOPED),
    })
}

pub(crate) async fn authorize(
    tracker: &Tracker,
    principal: Principal,
    project: &str,
    scope: Scope,
) -> Result<AuthorizedProject> {
    principal.authorize(projects::get(tracker, project).await?.id, scope)
}

/// Checks that a private project may be read.
pub(crate) async fn authorize_reading(tracker: &Tracker, principal: Option<Principal>, project: &str) -> Result<()> {
    let Some(principal) = principal else {
        let message = "the project is private; reading it takes a token with the scope `read`";
        return Err(ErrorCode::Unauthorized.with_message(message));
    };
    authorize(tracker, principal, project, Scope::Read).await.map(drop)
}
