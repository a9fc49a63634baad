//! The queries for tokens and sessions.

use std::collections::BTreeSet;

use anyhow::Result;
use jiff::Timestamp;

use crate::db::{Connection, FromRow, RowReader, query};
use crate::model::{Named, ProjectId, Scope, Token};

/// Scopes are stored as their names with spaces between them. A token from before scopes has null.
fn read_scopes(row: &mut RowReader) -> Result<Option<BTreeSet<Scope>>> {
    let names: Option<String> = row.read()?;
    Ok(names.map(|names| names.split(' ').filter_map(Scope::from_name).collect()))
}

pub(crate) struct NewToken<'a> {
    pub digest: &'a str,
    pub project: Option<ProjectId>,
    pub created: Timestamp,
    pub name: Option<&'a str>,
    pub scopes: Option<&'a BTreeSet<Scope>>,
}

/// Does nothing if the token is stored already.
pub(crate) async fn insert_token(db: &Connection, token: NewToken<'_>) -> Result<()> {
    let scopes = token.scopes.map(|scopes| Vec::from_iter(scopes.iter().map(|scope| scope.name())).join(" "));
    query("INSERT INTO tokens (digest, project, created, name, scopes) VALUES ($1, $2, $3, $4, $5) ON CONFLICT DO NOTHING")
        .bind(token.digest)
        .bind(token.project)
        .bind(token.created)
        .bind(token.name)
        .bind(scopes)
        .execute(db)
        .await
}

pub(super) async fn replace_given_token(db: &Connection, digest: &str, now: Timestamp) -> Result<()> {
    query("DELETE FROM tokens WHERE given = 1 AND digest <> $1").bind(digest).execute(db).await?;
    let insert = query(
        "INSERT INTO tokens (digest, created, given, name, scopes) VALUES ($1, $2, 1, '--worker-token', 'work')
         ON CONFLICT (digest) DO NOTHING",
    );
    insert.bind(digest).bind(now).execute(db).await
}

pub(super) async fn delete_token(db: &Connection, digest: &str) -> Result<()> {
    query("DELETE FROM tokens WHERE digest = $1").bind(digest).execute(db).await
}

/// What a token allows.
#[derive(Debug, PartialEq)]
pub(crate) struct Grant {
    /// It is `None` for a token that covers every project.
    pub project: Option<ProjectId>,
    pub scopes: Option<BTreeSet<Scope>>,
}

impl FromRow for Grant {
    fn from_row(row: &mut RowReader) -> Result<Grant> {
        Ok(Grant { project: row.read()?, scopes: read_scopes(row)? })
    }
}

pub(crate) async fn grant(db: &Connection, digest: &str) -> Result<Option<Grant>> {
    query("SELECT project, scopes FROM tokens WHERE digest = $1").bind(digest).fetch_optional(db).await
}

pub(crate) struct ListedToken {
    pub digest: String,
    pub token: Token,
}

impl FromRow for ListedToken {
    fn from_row(row: &mut RowReader) -> Result<ListedToken> {
        let digest: String = row.read()?;
        let token = Token {
            id: Token::id_of(&digest),
            name: row.read()?,
            project: row.read()?,
            scopes: read_scopes(row)?,
            created: row.read()?,
        };
        Ok(ListedToken { digest, token })
    }
}

/// Lists the tokens of one project, or of all projects, oldest first.
pub(crate) async fn tokens(db: &Connection, project: Option<ProjectId>) -> Result<Vec<ListedToken>> {
    let select = query(
        "SELECT digest, tokens.name, projects.name, scopes, created
         FROM tokens LEFT JOIN projects ON projects.id = project
         WHERE COALESCE(project, 0) = COALESCE($1, project, 0) ORDER BY created, digest",
    );
    select.bind(project).fetch_all(db).await
}

pub(super) async fn insert_session(
    db: &Connection,
    digest: &str,
    token_digest: &str,
    expires: Timestamp,
) -> Result<()> {
    let insert = query("INSERT INTO sessions (digest, token, expires) VALUES ($1, $2, $3)");
    insert.bind(digest).bind(token_digest).bind(expires).execute(db).await
}

/// Returns the digest of the session's token, unless the session has expired.
pub(super) async fn token_of_session(db: &Connection, digest: &str, now: Timestamp) -> Result<Option<String>> {
    query("SELECT token FROM sessions WHERE digest = $1 AND expires >= $2")
        .bind(digest)
        .bind(now)
        .fetch_optional(db)
        .await
}

pub(super) async fn delete_session(db: &Connection, digest: &str) -> Result<()> {
    query("DELETE FROM sessions WHERE digest = $1").bind(digest).execute(db).await
}

pub(super) async fn delete_expired_sessions(db: &Connection, now: Timestamp) -> Result<()> {
    query("DELETE FROM sessions WHERE expires < $1").bind(now).execute(db).await
}
