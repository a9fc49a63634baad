//! The bot's calls to GitHub's API.

use anyhow::{Context, Result};
use jiff::Timestamp;
use reqwest::{Method, StatusCode};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::json;
use url::Url;

use super::error::has_status;
use super::marker::marker;
use super::pull_request::{Forge, PullRequest};
use super::retry::Idempotent;
use super::session::ForgeSession;
use crate::model::{BotCommand, BotReply};

pub(crate) const GITHUB_API: &str = "https://api.github.com";
/// The greatest length of a commit status's description, in characters.
const DESCRIPTION_LIMIT: usize = 140;

/// The server's account.
#[derive(Clone)]
pub(crate) struct Github {
    pub api: Url,
    pub token: String,
    pub webhook_secret: String,
}

#[derive(Deserialize)]
pub(crate) struct Pull {
    pub head: PullBranch,
    pub base: PullBranch,
    updated_at: Timestamp,
}

#[derive(Deserialize)]
pub(crate) struct PullBranch {
    pub sha: String,
    #[serde(rename = "ref")]
    pub branch: String,
    /// The repository is `null` if the fork was deleted.
    repo: Option<BranchRepository>,
}

#[derive(Deserialize)]
struct BranchRepository {
    pushed_at: Option<Timestamp>,
}

impl Pull {
    /// Whether the head is still the commit that the command's author saw. A webhook's event does not name the head.
    /// The head is the same if the pull request has not changed since the command, or if nothing has been pushed to the
    /// head's repository since then.
    pub(crate) fn is_as_of(&self, command: &BotCommand) -> bool {
        let pushed = self.head.repo.as_ref().and_then(|repo| repo.pushed_at);
        self.updated_at <= command.updated || pushed.is_some_and(|pushed| pushed < command.time)
    }
}

/// One repository, as the server's account sees it.
pub(crate) struct GithubRepository<'a> {
    pub account: &'a Github,
    pub repository: &'a str,
}

impl GithubRepository<'_> {
    fn session(&self) -> Result<ForgeSession> {
        ForgeSession::open(&self.account.api, &self.account.token)
    }

    fn url(&self, path: &[&str]) -> Url {
        Forge::Github.repository_url(&self.account.api, self.repository, path)
    }

    fn pull_request(&self, number: u64) -> PullRequest {
        let Github { api, token, .. } = self.account.clone();
        PullRequest { forge: Forge::Github, api, token, repository: self.repository.into(), number, author: None }
    }

    async fn get<T: DeserializeOwned>(&self, path: &[&str]) -> Result<T> {
        let response = self.session()?.get(self.url(path)).await?;
        response.json().await.with_context(|| format!("cannot read GitHub's answer about {}", path.join("/")))
    }

    pub(crate) async fn pull(&self, number: u64) -> Result<Pull> {
        self.get(&["pulls", &number.to_string()]).await
    }

    /// Returns the pull request that first merged `commit`, if there is such a pull request.
    pub(crate) async fn merged_by(&self, commit: &str) -> Result<Option<u64>> {
        #[derive(Deserialize)]
        struct AssociatedPull {
            number: u64,
            merged_at: Option<Timestamp>,
        }
        let pulls: Vec<AssociatedPull> = self.get(&["commits", commit, "pulls"]).await?;
        let merged = pulls.into_iter().filter_map(|pull| Some((pull.merged_at?, pull.number)));
        Ok(merged.min().map(|(_, number)| number))
    }

    pub(crate) async fn may_write(&self, login: &str) -> Result<bool> {
        #[derive(Deserialize)]
        struct Access {
            /// GitHub reports a maintainer's permission as `write` too.
            permission: String,
        }
        match self.get::<Access>(&["collaborators", login, "permission"]).await {
            Err(error) if has_status(&error, StatusCode::NOT_FOUND) => Ok(false),
            answer => Ok(["admin", "write"].contains(&answer?.permission.as_str())),
        }
    }

    /// Sending the same reply twice does no harm.
    pub(crate) async fn send(&self, reply: &BotReply) -> Result<()> {
        match reply {
            BotReply::Comment { pull, id, text } => {
                let marker = marker(id);
                self.pull_request(*pull).post(&marker, &format!("{marker}{text}"), true).await.map(drop)
            }
            BotReply::Status { commit, state, description, link } => {
                let description = format!("{description:.DESCRIPTION_LIMIT$}");
                let status =
                    json!({"context": "optrack", "state": state, "description": description, "target_url": link});
                self.session()?.write(Method::POST, self.url(&["statuses", commit]), &status, Idempotent::Yes).await
            }
        }
    }
}
