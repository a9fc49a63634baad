//! Tokens, of which only digests are kept.

use std::collections::BTreeSet;

use crate::model::Named;
use anyhow::Result;
use jiff::Timestamp;

use super::{Store, now};
use crate::model::{Scope, Token};

/// The projects that a token is good for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Grant {
    Project(i64),
    EveryProject,
}

impl Grant {
    pub(crate) fn covers(self, project: i64) -> bool {
        self == Grant::EveryProject || self == Grant::Project(project)
    }
}

pub(super) fn join_scopes(scopes: &BTreeSet<Scope>) -> String {
    Vec::from_iter(scopes.iter().map(|scope| scope.as_str())).join(" ")
}

fn split_scopes(names: String) -> BTreeSet<Scope> {
    names.split(' ').filter_map(Scope::from_name).collect()
}

impl Store {
    /// Adds a token for the workers of every project, in place of the one that was last given.
    pub(crate) async fn replace_given_token(&self, digest: &str) -> Result<()> {
        let mut transaction = self.begin().await?;
        let delete = sqlx::query("DELETE FROM tokens WHERE given = 1 AND digest <> $1");
        delete.bind(digest).execute(&mut *transaction).await?;
        let insert = sqlx::query(
            "INSERT INTO tokens (digest, created, given, name, scopes) VALUES ($1, $2, 1, '--worker-token', 'work')
             ON CONFLICT (digest) DO NOTHING",
        );
        insert.bind(digest).bind(now()).execute(&mut *transaction).await?;
        Ok(transaction.commit().await?)
    }

    pub(crate) async fn add_token(
        &self,
        digest: &str,
        project: Option<i64>,
        name: Option<&str>,
        scopes: &BTreeSet<Scope>,
    ) -> Result<()> {
        let insert =
            sqlx::query("INSERT INTO tokens (digest, project, created, name, scopes) VALUES ($1, $2, $3, $4, $5)");
        insert
            .bind(digest)
            .bind(project)
            .bind(now())
            .bind(name)
            .bind(join_scopes(scopes))
            .execute(&self.writer)
            .await?;
        Ok(())
    }

    pub(crate) async fn remove_token(&self, digest: &str) -> Result<()> {
        sqlx::query("DELETE FROM tokens WHERE digest = $1").bind(digest).execute(&self.writer).await?;
        Ok(())
    }

    pub(crate) async fn grant(&self, digest: &str) -> Result<Option<(Grant, Option<BTreeSet<Scope>>)>> {
        let query = sqlx::query_as("SELECT project, scopes FROM tokens WHERE digest = $1");
        let row: Option<(Option<i64>, Option<String>)> = query.bind(digest).fetch_optional(&self.readers).await?;
        Ok(row.map(|(project, scopes)| (project.map_or(Grant::EveryProject, Grant::Project), scopes.map(split_scopes))))
    }

    /// The tokens of one project, or all of them, with their digests. Oldest first.
    pub(crate) async fn tokens(&self, project: Option<i64>) -> Result<Vec<(String, Token)>> {
        let query = sqlx::query_as(
            "SELECT digest, tokens.name, projects.name, scopes, created
             FROM tokens LEFT JOIN projects ON projects.id = project
             WHERE COALESCE(project, 0) = COALESCE($1, project, 0) ORDER BY created, digest",
        );
        let token = |(digest, name, project, scopes, created): (String, _, _, Option<String>, _)| {
            let (id, created) = (Token::id_of(&digest), Timestamp::from_second(created)?);
            Ok((digest, Token { id, name, project, scopes: scopes.map(split_scopes), created }))
        };
        query.bind(project).fetch_all(&self.readers).await?.into_iter().map(token).collect()
    }
}
