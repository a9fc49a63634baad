//! What `optrack run` and `optrack bench` share: measuring on this machine, and reporting the result.

mod flags;
mod report;
mod session;

pub(super) use flags::LocalFlags;
pub(super) use report::report;
pub(super) use session::Session;
