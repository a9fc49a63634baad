//! `/{project}/sign-in` and `/{project}/sign-out`.

use anyhow::Result;
use askama::Template;
use axum::body::Body;
use axum::extract::State;
use axum::http::{HeaderMap, StatusCode, header};

use super::context::PageContext;
use super::form::read_form;
use super::prose::{Inline, split_code};
use super::response::{PageResult, render};
use super::session::session_cookie;
use crate::model::{ApiError, ErrorCode};
use crate::tracker::auth::{self, SESSION_SECONDS};
use crate::tracker::{history, projects};
use crate::web::app::App;
use crate::web::extract::{SMALL_BODY_BYTES, read_body};
use crate::web::params::Params;

#[derive(Template)]
#[template(path = "sign-in.html")]
struct SignInTemplate {
    context: PageContext,
    next: String,
    problem: Option<String>,
    is_private: bool,
}

/// Returns where to go after signing in. The result is always a page of the project, whatever the request asks for.
fn next_page(params: &Params) -> Result<String> {
    let next = params.get("next")?.unwrap_or_default();
    let (path, query) = next.split_once('?').unwrap_or((&next, ""));
    let is_page = path.strip_prefix('/').is_some_and(|name| name.bytes().all(|byte| byte.is_ascii_lowercase()));
    let query = if query.is_empty() { String::new() } else { Params::parse(query.as_bytes()).encode() };
    Ok(format!("{}{query}", if is_page { path } else { "" }))
}

pub(super) async fn page(State(app): State<App>, context: PageContext, params: Params) -> PageResult {
    // This call fails if there is no such project.
    history::config_names(&app.tracker, &context.project).await?;
    let next = next_page(&params)?;
    let is_private = projects::is_private(&app.tracker, &context.project).await?;
    render(StatusCode::OK, move || Ok(SignInTemplate { context, next, problem: None, is_private })).await
}

pub(super) async fn sign_in(
    State(app): State<App>,
    context: PageContext,
    headers: HeaderMap,
    body: Body,
) -> PageResult {
    // Without this check, another site could sign a visitor in with that site's own token.
    if headers.get("sec-fetch-site").is_some_and(|site| site != "same-origin" && site != "none") {
        return Err(ErrorCode::Unauthorized.with_message("sign in with this server's own form").into());
    }
    let form = Params::parse(&read_body(body, SMALL_BODY_BYTES).await?);
    let next = next_page(&form)?;
    match auth::sign_in(&app.tracker, &context.project, &form.get("token")?.unwrap_or_default()).await {
        Ok(secret) => {
            let mut response = context.redirect(&next)?;
            let cookie = session_cookie(&headers, &context.base, &secret, SESSION_SECONDS)?;
            response.headers_mut().insert(header::SET_COOKIE, cookie);
            Ok(response)
        }
        Err(error) if is_unauthorized(&error) => {
            let is_private = projects::is_private(&app.tracker, &context.project).await?;
            render(StatusCode::UNAUTHORIZED, move || {
                Ok(SignInTemplate { context, next, problem: Some(error.to_string()), is_private })
            })
            .await
        }
        Err(error) => Err(error.into()),
    }
}

pub(super) async fn sign_out(
    State(app): State<App>,
    context: PageContext,
    headers: HeaderMap,
    body: Body,
) -> PageResult {
    let Some(session) = &context.session else { return context.redirect("") };
    read_form(&app, &context, body).await?;
    auth::sign_out(&app.tracker, &session.secret).await?;
    let mut response = context.redirect("")?;
    // A cookie that lasts no time makes the browser delete the cookie that it has.
    response.headers_mut().insert(header::SET_COOKIE, session_cookie(&headers, &context.base, "", 0)?);
    Ok(response)
}

fn is_unauthorized(error: &anyhow::Error) -> bool {
    error.downcast_ref::<ApiError>().is_some_and(|error| error.code == ErrorCode::Unauthorized)
}
