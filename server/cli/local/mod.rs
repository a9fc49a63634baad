//! What the commands without a server share: finding the project, building its revisions, measuring on this machine, and
//! reporting the result.

mod flags;
mod project;
mod report;
mod same_length;
mod session;
mod source;

pub(super) use flags::{LocalFlags, SuiteFlags};
pub(super) use project::{LocalProject, ProjectFlags};
pub(super) use report::report;
pub(super) use session::Session;
pub(super) use source::{CachedCheckout, CheckoutRole, LocalClone};
