//! GitHub and GitLab: keeping a comment of ours on a pull request, and what else the bot needs.

mod github;
mod patience;
mod webhook;

use anyhow::{Context, Result, bail, ensure};
use reqwest::{Method, RequestBuilder, StatusCode};
use serde::Deserialize;
use serde_json::json;
use url::Url;

pub(crate) use self::github::{Github, Hub};
pub(crate) use self::patience::Denial;
use self::patience::{Patience, Uncertain};
pub(crate) use self::webhook::{is_signed, read_order};
use crate::client::{http_for, next_link};

pub(crate) const GITHUB_API: &str = "https://api.github.com";
/// Ends the login of every GitHub App, and of GitHub Actions. No person's login can.
const APP_SUFFIX: &str = "[bot]";
/// At 100 comments a page.
const MAX_PAGES: usize = 1000;

const MARKER_START: &str = "<!-- optrack:";
/// Enough for the marker of any of the bot's long comments.
pub(crate) const MARKER_ROOM: usize = 200;

/// The hidden first line by which a comment is found again. Encoded, an id cannot end it.
pub(crate) fn marker(id: &str) -> String {
    format!("{MARKER_START}{} -->\n", String::from_iter(url::form_urlencoded::byte_serialize(id.as_bytes())))
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Forge {
    Github,
    Gitlab,
}

impl Forge {
    /// In characters.
    pub(crate) fn comment_limit(self) -> usize {
        if self == Forge::Github { 65_536 } else { 1_000_000 }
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
struct User {
    #[serde(alias = "username")]
    login: String,
}

#[derive(Deserialize)]
struct Comment {
    id: u64,
    body: Option<String>,
    /// `null` for an account that was deleted.
    #[serde(alias = "author")]
    user: Option<User>,
}

pub(crate) enum Posted {
    Created,
    Updated,
    /// There was none to update, and a new one was not wanted.
    Nothing,
}

struct Session<'a> {
    pull: &'a PullRequest,
    http: reqwest::Client,
    patience: Patience,
}

impl PullRequest {
    /// Writes `body` into our comment that starts with `marker`, as `body` does too.
    pub(crate) async fn post(&self, marker: &str, body: &str, may_create: bool) -> Result<Posted> {
        let mut session = Session::open(self)?;
        let author = match &self.author {
            Some(author) => Some(author.clone()),
            None => session.user().await?,
        };
        // The comments of other Apps, which only a try at editing them can tell from ours.
        let mut foreign = Vec::new();
        loop {
            let found = session.find(marker, author.as_deref(), &foreign).await?;
            let (method, url, posted) = match (found, self.forge) {
                (None, _) if !may_create => return Ok(Posted::Nothing),
                (None, _) => (Method::POST, self.comments(), Posted::Created),
                (Some(id), Forge::Github) => {
                    (Method::PATCH, self.in_repository(&["issues", "comments", &id.to_string()]), Posted::Updated)
                }
                (Some(id), Forge::Gitlab) => {
                    (Method::PUT, joined(&self.comments(), [&id.to_string()[..]]), Posted::Updated)
                }
            };
            let request = session.request(method, url).json(&json!({"body": body}));
            match session.patience.send(request).await {
                // The comment may exist now, so it is looked for again.
                Err(error) if error.is::<Uncertain>() => {}
                Err(error) if author.is_none() && found.is_some() && is_forbidden(&error) => foreign.extend(found),
                answer => return answer.map(|_| posted),
            }
        }
    }

    fn in_repository(&self, rest: &[&str]) -> Url {
        let repository: Vec<&str> = match self.forge {
            Forge::Github => ["repos"].into_iter().chain(self.repository.split('/')).collect(),
            Forge::Gitlab => vec!["projects", &self.repository],
        };
        joined(&self.api, repository.into_iter().chain(rest.iter().copied()))
    }

    fn comments(&self) -> Url {
        let [kind, comments] =
            if self.forge == Forge::Github { ["issues", "comments"] } else { ["merge_requests", "notes"] };
        self.in_repository(&[kind, &self.number.to_string(), comments])
    }
}

fn is_forbidden(error: &anyhow::Error) -> bool {
    error.downcast_ref().is_some_and(|denial: &Denial| denial.status == StatusCode::FORBIDDEN)
}

fn joined<'a>(url: &Url, segments: impl IntoIterator<Item = &'a str>) -> Url {
    let mut url = url.clone();
    if let Ok(mut path) = url.path_segments_mut() {
        path.pop_if_empty().extend(segments);
    }
    url
}

impl Session<'_> {
    fn open(pull: &PullRequest) -> Result<Session<'_>> {
        let http = http_for(std::slice::from_ref(&pull.api)).user_agent("optrack").build()?;
        Ok(Session { pull, http, patience: Patience::default() })
    }

    /// Both forges take a bearer token, which unlike a header of their own is dropped on a redirect to another host.
    fn request(&self, method: Method, url: Url) -> RequestBuilder {
        self.http.request(method, url).bearer_auth(self.pull.token.trim()).header("accept", "application/json")
    }

    /// Nothing for the token of a GitHub App, which may not ask who it is.
    async fn user(&mut self) -> Result<Option<String>> {
        match self.patience.send(self.request(Method::GET, joined(&self.pull.api, ["user"]))).await {
            Ok(response) => {
                Ok(Some(response.json::<User>().await.context("cannot read who the token's user is")?.login))
            }
            Err(error) if self.pull.forge == Forge::Github && is_forbidden(&error) => Ok(None),
            Err(error) => Err(error),
        }
    }

    /// Others quote our marker, so the author must match too. Without one, it must be an App.
    async fn find(&mut self, marker: &str, author: Option<&str>, foreign: &[u64]) -> Result<Option<u64>> {
        let mut url = self.pull.comments();
        url.set_query(Some("per_page=100"));
        for _ in 0..MAX_PAGES {
            let response = self.patience.send(self.request(Method::GET, url.clone())).await?;
            let next = next_link(&response)?;
            let comments: Vec<Comment> = response.json().await.context("cannot read the list of comments")?;
            let is_ours = |comment: &&Comment| {
                let is_author = |user: &User| author.map_or(user.login.ends_with(APP_SUFFIX), |it| it == user.login);
                comment.user.as_ref().is_some_and(is_author)
                    && !foreign.contains(&comment.id)
                    && comment.body.as_ref().is_some_and(|body| body.starts_with(marker))
            };
            match (comments.iter().find(is_ours), next) {
                (None, Some(next)) => url = next,
                (ours, _) => return Ok(ours.map(|comment| comment.id)),
            }
            ensure!(
                url.origin() == self.pull.api.origin(),
                "the next page of comments is on another host, which the token is not sent to"
            );
        }
        bail!("the pull request has more than {MAX_PAGES} pages of comments")
    }
}
