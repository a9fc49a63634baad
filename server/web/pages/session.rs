//! Signing in and out, and reading the forms that write.
//!
//! A browser sends the cookie with any site's form, so a form counts as the visitor's own only if it also holds a
//! value that is derived from the cookie, which no other site can read.

use anyhow::Result;
use askama::Template;
use axum::body::Body;
use axum::extract::State;
use axum::http::{HeaderMap, HeaderValue, StatusCode, header};

use super::{Frame, Page, render};
use crate::model::{ApiError, ErrorCode, digest};
use crate::service::{Principal, SESSION_SECONDS};
use crate::web::App;
use crate::web::extract::{MESSAGE_BYTES, read_body};
use crate::web::params::Params;

const COOKIE: &str = "optrack_session";

#[derive(Clone)]
pub(super) struct Session {
    pub principal: Principal,
    secret: String,
}

impl Session {
    pub(super) async fn of(app: &App, headers: &HeaderMap) -> Result<Option<Session>> {
        let lines = headers.get_all(header::COOKIE).iter().map(|line| String::from_utf8_lossy(line.as_bytes()));
        let value = |cookie: &str| Some(cookie.trim().strip_prefix(COOKIE)?.strip_prefix('=')?.to_owned());
        let Some(secret) = lines.filter_map(|line| line.split(';').find_map(value)).next() else { return Ok(None) };
        Ok(app.service.session(&secret).await?.map(|principal| Session { principal, secret }))
    }

    /// What its forms carry as `csrf`.
    pub(super) fn proof(&self) -> String {
        digest(["forms", &self.secret])
    }
}

/// A posted form, with the holder of the token that was typed into it, or else of the session.
pub(super) async fn read_form(app: &App, frame: &Frame, body: Body) -> Result<(Principal, Params)> {
    let form = Params::parse(&read_body(body, MESSAGE_BYTES).await?);
    if let Some(token) = form.get("token")? {
        return Ok((app.service.authenticate(Some(&token)).await?, form));
    }
    let session =
        frame.session.as_ref().ok_or_else(|| ErrorCode::Unauthorized.with_message("you are not signed in"))?;
    // Through digests, so that the time taken says nothing of how much of it was right.
    if form.get("csrf")?.map(|proof| digest([proof])) != Some(digest([session.proof()])) {
        return Err(ErrorCode::Unauthorized
            .with_message("the form is not from this session; load its page again and repeat this"));
    }
    Ok((session.principal, form))
}

#[derive(Template)]
#[template(path = "sign-in.html")]
struct SignIn {
    frame: Frame,
    next: String,
    problem: Option<String>,
}

/// A page of the project, whatever the request says.
fn next_page(params: &Params) -> Result<String> {
    let next = params.get("next")?.unwrap_or_default();
    let (path, query) = next.split_once('?').unwrap_or((&next, ""));
    let is_page = path.strip_prefix('/').is_some_and(|name| name.bytes().all(|byte| byte.is_ascii_lowercase()));
    let query = if query.is_empty() { String::new() } else { Params::parse(query.as_bytes()).encode() };
    Ok(format!("{}{query}", if is_page { path } else { "" }))
}

pub(super) async fn page(State(app): State<App>, frame: Frame, params: Params) -> Page {
    app.service.configs(&frame.project).await?;
    let next = next_page(&params)?;
    render(StatusCode::OK, || Ok(SignIn { frame, next, problem: None })).await
}

pub(super) async fn sign_in(State(app): State<App>, frame: Frame, headers: HeaderMap, body: Body) -> Page {
    // Else another site could sign a visitor in with a token of its own.
    if headers.get("sec-fetch-site").is_some_and(|site| site != "same-origin" && site != "none") {
        return Err(ErrorCode::Unauthorized.with_message("sign in with this server's own form").into());
    }
    let form = Params::parse(&read_body(body, MESSAGE_BYTES).await?);
    let next = next_page(&form)?;
    match app.service.sign_in(&frame.project, &form.get("token")?.unwrap_or_default()).await {
        Ok(secret) => with_cookie(&frame, &headers, &next, &secret, SESSION_SECONDS),
        Err(error)
            if error.downcast_ref::<ApiError>().is_some_and(|refusal| refusal.code == ErrorCode::Unauthorized) =>
        {
            render(StatusCode::UNAUTHORIZED, move || Ok(SignIn { frame, next, problem: Some(error.to_string()) })).await
        }
        Err(error) => Err(error.into()),
    }
}

pub(super) async fn sign_out(State(app): State<App>, frame: Frame, headers: HeaderMap, body: Body) -> Page {
    let Some(session) = &frame.session else { return frame.redirect("") };
    read_form(&app, &frame, body).await?;
    app.service.sign_out(&session.secret).await?;
    with_cookie(&frame, &headers, "", "", 0)
}

/// The cookie is the project's own, so that one can be signed in to several.
fn with_cookie(frame: &Frame, request: &HeaderMap, next: &str, secret: &str, seconds: i64) -> Page {
    let mut response = frame.redirect(next)?;
    let is_secure = request.get(header::ORIGIN).is_some_and(|origin| origin.as_bytes().starts_with(b"https:"));
    let (path, secure) = (&frame.base, if is_secure { "; Secure" } else { "" });
    let cookie = format!("{COOKIE}={secret}; Path={path}; Max-Age={seconds}; HttpOnly; SameSite=Lax{secure}");
    response.headers_mut().insert(header::SET_COOKIE, HeaderValue::try_from(cookie).map_err(anyhow::Error::from)?);
    Ok(response)
}
