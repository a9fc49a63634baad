//! GitHub and GitLab: our comment on a pull request, and the other calls that the bot makes.

mod error;
mod github;
mod marker;
mod pull_request;
mod retry;
mod session;
mod webhook;

pub(crate) use error::ForgeError;
pub(crate) use github::{GITHUB_API, Github, GithubRepository};
pub(crate) use marker::{MARKER_ROOM, marker};
pub(crate) use pull_request::{Forge, Posted, PullRequest};
pub(crate) use webhook::{is_signed, read_command};
