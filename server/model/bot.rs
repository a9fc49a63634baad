//! What the bot has to do on a pull request, and what it has to tell the forge.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum BotAction {
    Run,
    Cancel,
    /// Also what we make of words that we do not know.
    Help,
}

/// A comment that was addressed to the bot.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct BotCommand {
    pub pull: u64,
    pub comment: u64,
    pub login: String,
    pub verb: BotAction,
    pub time: Timestamp,
    /// When the pull request last changed, as of the comment, which is itself a change.
    pub updated: Timestamp,
}

/// Stored as JSON, so a later version must read what this one wrote.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "step", rename_all = "snake_case")]
pub(crate) enum BotTask {
    Received(BotCommand),
    /// Its author may give it, and this was the head when they did. `onto` is the branch that the request is for.
    Granted {
        order: BotCommand,
        head: String,
        onto: String,
    },
    Measuring {
        pull: u64,
        job: i64,
        head: String,
        base: Option<String>,
    },
    /// A regression, whose pull request is yet to be looked up.
    Announcing {
        commit: String,
        text: String,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum CheckState {
    Pending,
    Success,
    Failure,
    Error,
}

/// Stored as JSON too.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub(crate) enum BotReply {
    /// One with the same pull request and id is edited.
    Comment {
        pull: u64,
        id: String,
        text: String,
    },
    Status {
        commit: String,
        state: CheckState,
        description: String,
        link: Option<String>,
    },
}

impl BotReply {
    /// A later reply of the same name makes this one needless.
    pub(crate) fn name(&self) -> String {
        match self {
            BotReply::Comment { pull, id, .. } => format!("comment {pull} {id}"),
            BotReply::Status { commit, .. } => format!("status {commit}"),
        }
    }
}
