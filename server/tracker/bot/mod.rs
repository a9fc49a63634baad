//! The bot on GitHub.
//!
//! A delivery of the webhook only stores a *bot task*. Background tasks then take that from step to step, and send its
//! replies. A step and its replies are written in one transaction, so a restart at any point loses nothing.

mod announcements;
mod backoff;
mod commands;
mod explaining;
mod outcome;
mod replies;
pub(super) mod sql;
mod tasks;
mod webhook;

pub(super) use announcements::find_announcements;
pub(super) use backoff::Backoffs;
pub(super) use replies::send_replies;
pub(super) use tasks::run_tasks;
pub(crate) use webhook::receive_delivery;
