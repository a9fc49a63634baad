//! A run: one commit measured in one config on one machine.

use std::fmt;

use serde::{Deserialize, Serialize};
use strum::{EnumMessage, IntoStaticStr, VariantArray};
use utoipa::ToSchema;

use super::{Results, Setup};

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Commit {
    pub hash: String,
    pub parent: Option<String>,
    pub branch: Option<String>,
    pub time: Option<jiff::Timestamp>,
    pub author: Option<String>,
    pub subject: Option<String>,
}

/// The branch of a pull request's commits is this prefix and the pull request's number.
pub(crate) const PULL_PREFIX: &str = "pull/";
/// The fork of a commit that the repository has only in a pull request. No fork in the settings can have this name.
pub(crate) const UNNAMED_FORK: &str = "a pull request";
/// The branch of a commit that is known only from a tag's CI job is this prefix and the tag.
pub(crate) const TAG_PREFIX: &str = "tags/";
/// If a CI job has checked out a commit whose branch is unknown, its branch is this prefix and its short hash.
pub(crate) const DETACHED_PREFIX: &str = "detached/";

/// Abbreviates a full git hash and leaves any other name of a revision whole.
pub(crate) fn short_hash(hash: &str) -> &str {
    if hash.len() >= 40 && hash.bytes().all(|byte| byte.is_ascii_hexdigit()) { &hash[..10] } else { hash }
}

/// The runs that form one history.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Stream {
    pub config: String,
    pub machine: String,
}

impl Stream {
    /// A filter that is not given selects everything.
    pub(crate) fn is_selected(&self, config: &Option<String>, machine: &Option<String>) -> bool {
        config.as_ref().is_none_or(|config| *config == self.config)
            && machine.as_ref().is_none_or(|machine| *machine == self.machine)
    }
}

/// The config or machine of a run that names none.
pub(crate) const DEFAULT_NAME: &str = "default";

impl fmt::Display for Stream {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.machine.as_str() {
            DEFAULT_NAME => f.write_str(&self.config),
            machine => write!(f, "{} on {machine}", self.config),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Run {
    pub commit: Commit,
    pub stream: Stream,
    pub setup: Setup,
    pub results: Results,
}

/// What happens to a stored run when other values arrive for it.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    ToSchema,
    EnumMessage,
    IntoStaticStr,
    VariantArray,
)]
#[strum(serialize_all = "snake_case")]
#[serde(rename_all = "snake_case")]
pub(crate) enum Merge {
    /// Keep both, as samples of one run
    #[default]
    Append,
    /// Keep only the new values
    Replace,
    /// Refuse the new values
    Reject,
}

/// A commit has at most one current run in a stream. The others stay stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "snake_case")]
#[serde(rename_all = "snake_case")]
pub(crate) enum RunStatus {
    Current,
    /// The run has another setup than the current run. It is compared only with runs of its own setup.
    Aside,
    /// The run holds all the rounds of one side of an interleaved measurement, and is compared only with the other
    /// side. The two have the same note.
    Paired,
    Invalid,
}
