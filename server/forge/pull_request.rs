//! Keeps one comment of ours up to date on a pull request of GitHub or a merge request of GitLab.

use anyhow::{Context, Result, bail, ensure};
use reqwest::{Method, StatusCode};
use serde::Deserialize;
use serde_json::json;
use url::Url;

use super::error::has_status;
use super::retry::{Idempotent, OutcomeUnknown};
use super::session::{ForgeSession, append_path};
use crate::client::next_link;

/// The login of every GitHub App, and of GitHub Actions, ends with this suffix. No person's login can end with it.
const APP_SUFFIX: &str = "[bot]";
/// Each page holds 100 comments.
const MAX_PAGES: usize = 1000;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Forge {
    Github,
    Gitlab,
}

impl Forge {
    /// The greatest length of a comment, in characters.
    pub(crate) fn comment_limit(self) -> usize {
        match self {
            Forge::Github => 65_536,
            Forge::Gitlab => 1_000_000,
        }
    }

    /// The API's URL for `path` within a repository.
    pub(super) fn repository_url(self, api: &Url, repository: &str, path: &[&str]) -> Url {
        let prefix: Vec<&str> = match self {
            Forge::Github => ["repos"].into_iter().chain(repository.split('/')).collect(),
            Forge::Gitlab => vec!["projects", repository],
        };
        append_path(api, prefix.into_iter().chain(path.iter().copied()))
    }
}

pub(crate) struct PullRequest {
    pub forge: Forge,
    pub api: Url,
    pub token: String,
    pub repository: String,
    pub number: u64,
    /// The token's user, if it is known.
    pub author: Option<String>,
}

#[derive(Deserialize)]
pub(super) struct User {
    #[serde(alias = "username")]
    pub login: String,
}

#[derive(Deserialize)]
struct ListedComment {
    id: u64,
    body: Option<String>,
    /// The user is `null` if the account was deleted.
    #[serde(alias = "author")]
    user: Option<User>,
}

pub(crate) enum Posted {
    Created,
    Updated,
    /// There was no comment to update, and the caller did not want a new comment.
    Nothing,
}

impl PullRequest {
    /// Writes `body` into our comment that starts with `marker`. `body` must start with `marker` too.
    pub(crate) async fn post(&self, marker: &str, body: &str, may_create: bool) -> Result<Posted> {
        let mut session = ForgeSession::open(&self.api, &self.token)?;
        let author = match &self.author {
            Some(author) => Some(author.clone()),
            None => self.token_user(&mut session).await?,
        };
        let body = json!({"body": body});
        // These are the comments of other Apps. Only a failed edit can tell such a comment from ours.
        let mut foreign_ids = Vec::new();
        loop {
            match self.find_comment(&mut session, marker, author.as_deref(), &foreign_ids).await? {
                Some(id) => match self.edit_comment(&mut session, id, &body).await {
                    Err(error) if author.is_none() && has_status(&error, StatusCode::FORBIDDEN) => foreign_ids.push(id),
                    result => return result.map(|()| Posted::Updated),
                },
                None if may_create => {
                    match session.write(Method::POST, self.comments_url(), &body, Idempotent::No).await {
                        // The comment may exist now, so the loop looks for it again.
                        Err(error) if error.is::<OutcomeUnknown>() => {}
                        result => return result.map(|()| Posted::Created),
                    }
                }
                None => return Ok(Posted::Nothing),
            }
        }
    }

    async fn edit_comment(&self, session: &mut ForgeSession, id: u64, body: &serde_json::Value) -> Result<()> {
        let id = id.to_string();
        let (method, url) = match self.forge {
            Forge::Github => (Method::PATCH, self.in_repository(&["issues", "comments", &id])),
            Forge::Gitlab => (Method::PUT, append_path(&self.comments_url(), [id.as_str()])),
        };
        session.write(method, url, body, Idempotent::Yes).await
    }

    /// Returns `None` for the token of a GitHub App, because an App may not ask who it is.
    async fn token_user(&self, session: &mut ForgeSession) -> Result<Option<String>> {
        match session.get(append_path(&self.api, ["user"])).await {
            Ok(response) => {
                let user: User = response.json().await.context("cannot read who the token's user is")?;
                Ok(Some(user.login))
            }
            Err(error) if self.forge == Forge::Github && has_status(&error, StatusCode::FORBIDDEN) => Ok(None),
            Err(error) => Err(error),
        }
    }

    /// Other people quote our marker, so the comment's author must match too. If `author` is `None`, any App matches.
    async fn find_comment(
        &self,
        session: &mut ForgeSession,
        marker: &str,
        author: Option<&str>,
        foreign_ids: &[u64],
    ) -> Result<Option<u64>> {
        let is_author = |user: &User| match author {
            Some(author) => user.login == author,
            None => user.login.ends_with(APP_SUFFIX),
        };
        let is_ours = |comment: &ListedComment| {
            comment.user.as_ref().is_some_and(is_author)
                && !foreign_ids.contains(&comment.id)
                && comment.body.as_ref().is_some_and(|body| body.starts_with(marker))
        };
        let mut url = self.comments_url();
        url.set_query(Some("per_page=100"));
        for _ in 0..MAX_PAGES {
            let response = session.get(url).await?;
            let next_page = next_link(&response)?;
            let comments: Vec<ListedComment> = response.json().await.context("cannot read the list of comments")?;
            if let Some(comment) = comments.into_iter().find(is_ours) {
                return Ok(Some(comment.id));
            }
            let Some(next_page) = next_page else { return Ok(None) };
            ensure!(
                next_page.origin() == self.api.origin(),
                "the next page of comments is on another host, which the token is not sent to"
            );
            url = next_page;
        }
        bail!("the pull request has more than {MAX_PAGES} pages of comments")
    }

    fn in_repository(&self, path: &[&str]) -> Url {
        self.forge.repository_url(&self.api, &self.repository, path)
    }

    fn comments_url(&self) -> Url {
        let [kind, comments] =
            if self.forge == Forge::Github { ["issues", "comments"] } else { ["merge_requests", "notes"] };
        self.in_repository(&[kind, &self.number.to_string(), comments])
    }
}
