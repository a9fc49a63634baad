//! A client of our own API, for the command line and for workers.

mod artifacts;
mod connection;
mod leases;
mod projects;
mod retry;

pub(crate) use connection::{Client, http_for, next_link};
pub(crate) use retry::{DEFAULT_RETRIES, RequestRejected, is_transient};
