//! Reads a posted form, and finds out who has sent it.
//!
//! A browser also sends the session's cookie with a form from another site. So a form counts as the visitor's own only
//! if it holds the CSRF token. That token is derived from the cookie, which no other site can read.

use anyhow::Result;
use axum::body::Body;

use super::context::PageContext;
use crate::model::{ErrorCode, digest};
use crate::tracker::auth::{self, Principal};
use crate::web::app::App;
use crate::web::extract::{SMALL_BODY_BYTES, read_body};
use crate::web::params::Params;

/// If a token was typed into the form, the principal is that token's. Otherwise the principal is the session's.
pub(super) async fn read_form(app: &App, context: &PageContext, body: Body) -> Result<(Principal, Params)> {
    let form = Params::parse(&read_body(body, SMALL_BODY_BYTES).await?);
    if let Some(token) = form.get("token")? {
        return Ok((auth::authenticate(&app.tracker, Some(&token)).await?, form));
    }
    let Some(session) = &context.session else {
        return Err(ErrorCode::Unauthorized.with_message("you are not signed in"));
    };
    // Digests are compared, so that the time of the comparison does not reveal how much of a guess was right.
    let is_own_form = form.get("csrf")?.is_some_and(|sent| digest([sent]) == digest([session.csrf_token()]));
    if !is_own_form {
        let message = "the form is not from this session; load its page again and repeat this";
        return Err(ErrorCode::Unauthorized.with_message(message));
    }
    Ok((session.principal, form))
}
