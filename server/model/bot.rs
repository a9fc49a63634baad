//! What the bot has to do on a pull request, and what it has to tell the forge.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::JobId;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum BotAction {
    Run,
    Explain,
    Cancel,
    /// An unknown word asks for help too.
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
    /// When the pull request was last updated, according to the webhook's event. The comment itself counts as an update.
    pub updated: Timestamp,
}

/// The step that a task of the bot has reached. It is stored as JSON, so every later version must read these forms.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "step", rename_all = "snake_case")]
pub(crate) enum BotTask {
    Received(BotCommand),
    /// The command's author has the right to give it. `head` was the pull request's head at that time, and `onto` is its
    /// target branch.
    Granted {
        #[serde(rename = "order")]
        command: BotCommand,
        head: String,
        onto: String,
    },
    Measuring {
        pull: u64,
        job: JobId,
        head: String,
        base: Option<String>,
        /// Whether the worst file is to be explained afterwards.
        #[serde(default)]
        explains: bool,
    },
    Explaining {
        pull: u64,
        job: JobId,
    },
    /// A regression is to be announced on the pull request that merged `commit`, which has yet to be looked up.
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

/// What the bot has yet to send to the forge. It is stored as JSON too.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub(crate) enum BotReply {
    /// If the pull request has a comment with this id, that comment is edited.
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
    /// A later reply with the same name replaces this one.
    pub(crate) fn name(&self) -> String {
        match self {
            BotReply::Comment { pull, id, .. } => format!("comment {pull} {id}"),
            BotReply::Status { commit, .. } => format!("status {commit}"),
        }
    }
}
