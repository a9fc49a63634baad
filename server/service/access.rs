//! Tokens. A use case that writes takes a [`Principal`] or a [`Writer`], which only a valid token yields.

use std::collections::BTreeSet;

use anyhow::Result;

use super::{Service, check_name};
use crate::model::{ErrorCode, Scope, Token, digest, limits};
use crate::store::Grant;

const PREFIX: &str = "optrack_";
/// For a token from before scopes, this is what marks it as a worker's. The digest covers it.
const WORKER_PREFIX: &str = "optrack_worker_";

/// Someone with a valid token.
#[derive(Clone, Copy)]
pub(crate) struct Principal {
    pub(super) grant: Grant,
    /// One bit for each [`Scope`].
    scopes: u8,
}

/// Someone who may do to this project what was asked for.
pub(crate) struct Writer {
    pub(super) project: i64,
}

pub(super) fn new_secret() -> Result<String> {
    let mut secret = [0; 24];
    getrandom::fill(&mut secret)?;
    Ok(hex::encode(secret))
}

impl Service {
    /// Makes a token for `project`, and the project if it is new. Without a project, it covers all of them.
    pub(crate) async fn create_token(
        &self,
        project: Option<&str>,
        name: Option<&str>,
        scopes: &[Scope],
    ) -> Result<String> {
        check_name("name", name.map(String::from).as_ref())?;
        let scopes = BTreeSet::from_iter(scopes.iter().copied());
        let project = match project {
            Some(project) => Some(self.make_project(project).await?),
            None => None,
        };
        let prefix = if scopes == BTreeSet::from([Scope::Work]) { WORKER_PREFIX } else { PREFIX };
        let token = format!("{prefix}{}", new_secret()?);
        // A plain hash will do: unlike a password, 192 random bits cannot be guessed from it.
        self.store.add_token(&digest([&token]), project, name, &scopes).await?;
        Ok(token)
    }

    pub(crate) async fn make_project(&self, name: &str) -> Result<i64> {
        limits::check_project_name(name).map_err(anyhow::Error::msg)?;
        self.store.ensure_project(name).await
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

    /// The tokens of one project, or all of them.
    pub(crate) async fn tokens(&self, principal: Principal, project: Option<&str>) -> Result<Vec<Token>> {
        Ok(self.tokens_of(principal, project).await?.into_iter().map(|(_, token)| token).collect())
    }

    async fn tokens_of(&self, principal: Principal, project: Option<&str>) -> Result<Vec<(String, Token)>> {
        match project {
            Some(project) => {
                self.store.tokens(Some(self.writer(principal, project, Scope::Admin).await?.project)).await
            }
            None if principal.grant == Grant::EveryProject && principal.has(Scope::Admin) => {
                self.store.tokens(None).await
            }
            None => Err(ErrorCode::Unauthorized.with_message("the token is for one project only")),
        }
    }

    /// `token` is an id, or the token itself.
    pub(crate) async fn revoke_token(&self, principal: Principal, project: Option<&str>, token: &str) -> Result<Token> {
        let (tokens, whole) = (self.tokens_of(principal, project).await?, digest([token]));
        let found = tokens.into_iter().find(|(digest, listed)| *digest == whole || listed.id == token);
        let (digest, listed) = found.ok_or_else(|| {
            ErrorCode::NotFound.with_message("there is no such token; `optrack token list` gives the ids")
        })?;
        self.store.remove_token(&digest).await?;
        Ok(listed)
    }

    pub(crate) async fn authenticate(&self, token: Option<&str>) -> Result<Principal> {
        let token = token
            .ok_or_else(|| ErrorCode::Unauthorized.with_message("send a token as `Authorization: Bearer TOKEN`"))?;
        let invalid =
            || ErrorCode::Unauthorized.with_message("the token is not valid; make one with `optrack token create`");
        Ok(match self.store.grant(&digest([token])).await?.ok_or_else(invalid)? {
            (grant, Some(scopes)) => Principal::new(grant, scopes),
            (grant, None) if token.starts_with(WORKER_PREFIX) => Principal::new(grant, [Scope::Work]),
            (grant, None) => Principal::new(grant, Scope::OF_UNSCOPED),
        })
    }

    /// A project that does not exist is left to the use case to refuse.
    pub(crate) async fn is_private(&self, project: &str) -> Result<bool> {
        Ok(self.find_project(project).await?.is_some_and(|project| project.is_private))
    }

    /// For a private project.
    pub(crate) async fn admit_reader(&self, principal: Option<Principal>, project: &str) -> Result<()> {
        let missing = || {
            ErrorCode::Unauthorized
                .with_message("the project is private; reading it takes a token with the scope `read`")
        };
        self.writer(principal.ok_or_else(missing)?, project, Scope::Read).await.map(drop)
    }

    pub(crate) async fn writer(&self, principal: Principal, project: &str, scope: Scope) -> Result<Writer> {
        principal.writer(self.project(project).await?.id, scope)
    }
}

impl Principal {
    /// Whoever has opened the database itself.
    pub(crate) const OPERATOR: Principal = Principal { grant: Grant::EveryProject, scopes: u8::MAX };

    pub(super) fn new(grant: Grant, scopes: impl IntoIterator<Item = Scope>) -> Principal {
        Principal { grant, scopes: scopes.into_iter().fold(0, |bits, scope| bits | 1 << scope as u8) }
    }

    pub(super) fn has(self, scope: Scope) -> bool {
        self.scopes & 1 << scope as u8 != 0
    }

    pub(super) fn require(self, scope: Scope) -> Result<()> {
        if self.has(scope) {
            return Ok(());
        }
        let scope = scope.as_str();
        Err(ErrorCode::Unauthorized.with_message(format!(
            "the token lacks the scope `{scope}`; make another with `optrack token create --project P --scope {scope}`"
        )))
    }

    pub(super) fn writer(self, project: i64, scope: Scope) -> Result<Writer> {
        if !self.grant.covers(project) {
            return Err(ErrorCode::Unauthorized.with_message("the token belongs to another project"));
        }
        self.require(scope).map(|()| Writer { project })
    }
}
