//! Tokens and sessions.
//!
//! A use case that writes takes a [`Principal`] or an [`AuthorizedProject`], which only a valid token yields. A use case that
//! reads takes neither: the web layer calls [`authorize_reading`] before it serves anything of a private project.

mod principal;
mod sessions;
pub(super) mod sql;
mod tokens;

pub(crate) use principal::{AuthorizedProject, Principal};
pub(crate) use sessions::{SESSION_SECONDS, session_principal, sign_in, sign_out};
pub(crate) use tokens::{
    accept_worker_token, authenticate, authorize, authorize_reading, create_token, list_tokens, revoke_token,
};
