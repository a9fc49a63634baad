//! Git repositories. All work goes through the `git` program, so that the operator's credentials and transports work.

mod checkout;
mod remote;
mod repository;
mod sources;

pub(crate) use repository::{INHERITED_VARIABLES, Repository, is_hash};
pub(crate) use sources::TrackedFiles;
