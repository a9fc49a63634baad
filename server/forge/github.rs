//! What the bot asks of GitHub and tells it.

use anyhow::{Context, Result};
use jiff::Timestamp;
use reqwest::{Method, StatusCode};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::json;
use url::Url;

use super::patience::Uncertain;
use super::{Denial, Forge, PullRequest, Session, marker};
use crate::model::{BotCommand, BotReply};

/// In characters.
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
    pub head: Tip,
    pub base: Tip,
    updated_at: Timestamp,
}

#[derive(Deserialize)]
pub(crate) struct Tip {
    pub sha: String,
    #[serde(rename = "ref")]
    pub branch: String,
    /// `null` for a fork that was deleted.
    repo: Option<Pushed>,
}

#[derive(Deserialize)]
struct Pushed {
    pushed_at: Option<Timestamp>,
}

impl Pull {
    /// A delivery does not name the head. It is still the one that the order's author saw if the pull request has not
    /// changed since, or nothing has been pushed to its repository.
    pub(crate) fn is_as_of(&self, order: &BotCommand) -> bool {
        let pushed = self.head.repo.as_ref().and_then(|repo| repo.pushed_at);
        self.updated_at <= order.updated || pushed.is_some_and(|pushed| pushed < order.time)
    }
}

/// One repository, as the server's account sees it.
pub(crate) struct Hub<'a> {
    pub account: &'a Github,
    pub repository: &'a str,
}

impl Hub<'_> {
    fn place(&self, number: u64) -> PullRequest {
        let Github { api, token, .. } = self.account.clone();
        PullRequest { forge: Forge::Github, api, token, repository: self.repository.into(), number, author: None }
    }

    async fn get<T: DeserializeOwned>(&self, path: &[&str]) -> Result<T> {
        let place = self.place(0);
        let mut session = Session::open(&place)?;
        let response = session.patience.send(session.request(Method::GET, place.in_repository(path))).await?;
        response.json().await.with_context(|| format!("cannot read GitHub's answer about {}", path.join("/")))
    }

    pub(crate) async fn pull(&self, number: u64) -> Result<Pull> {
        self.get(&["pulls", &number.to_string()]).await
    }

    /// The pull request that brought `commit` in, if one did.
    pub(crate) async fn merged_by(&self, commit: &str) -> Result<Option<u64>> {
        #[derive(Deserialize)]
        struct Listed {
            number: u64,
            merged_at: Option<Timestamp>,
        }
        let pulls: Vec<Listed> = self.get(&["commits", commit, "pulls"]).await?;
        Ok(pulls.into_iter().filter_map(|pull| Some((pull.merged_at?, pull.number))).min().map(|first| first.1))
    }

    pub(crate) async fn may_write(&self, login: &str) -> Result<bool> {
        #[derive(Deserialize)]
        struct Access {
            /// A maintainer's is `write` too.
            permission: String,
        }
        match self.get::<Access>(&["collaborators", login, "permission"]).await {
            Err(error) if error.downcast_ref().is_some_and(|it: &Denial| it.status == StatusCode::NOT_FOUND) => {
                Ok(false)
            }
            answer => Ok(["admin", "write"].contains(&answer?.permission.as_str())),
        }
    }

    /// Sending one twice does no harm.
    pub(crate) async fn send(&self, reply: &BotReply) -> Result<()> {
        match reply {
            BotReply::Comment { pull, id, text } => {
                let marker = marker(id);
                self.place(*pull).post(&marker, &format!("{marker}{text}"), true).await.map(drop)
            }
            BotReply::Status { commit, state, description, link } => {
                let (place, description) = (self.place(0), format!("{description:.DESCRIPTION_LIMIT$}"));
                let status =
                    json!({"context": "optrack", "state": state, "description": description, "target_url": link});
                let mut session = Session::open(&place)?;
                loop {
                    let request = session.request(Method::POST, place.in_repository(&["statuses", commit]));
                    match session.patience.send(request.json(&status)).await {
                        Err(error) if error.is::<Uncertain>() => {}
                        answer => return answer.map(drop),
                    }
                }
            }
        }
    }
}
