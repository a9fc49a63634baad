//! Reads a request's token, path and body. Unlike axum's own extractors, these reject a request with an API error.

use std::time::Duration;

use anyhow::Result;
use axum::body::Body;
use axum::extract::{FromRequestParts, Path, RawPathParams};
use axum::http::request::Parts;
use axum::http::{HeaderMap, header};
use serde::de::DeserializeOwned;
use tokio::sync::OwnedSemaphorePermit;
use tokio::time::timeout;

use super::app::App;
use super::error::HttpError;
use crate::model::{ErrorCode, limits};
use crate::tracker::auth::{self, Principal};

/// The limit on a body that holds no runs.
pub(super) const SMALL_BODY_BYTES: usize = 2 << 20;
/// How long an upload waits for others to finish, before its client is told to try again.
const UPLOAD_PERMIT_TIMEOUT: Duration = Duration::from_secs(10);
const BODY_TIMEOUT: Duration = Duration::from_secs(120);

impl FromRequestParts<App> for Principal {
    type Rejection = HttpError;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Result<Principal, HttpError> {
        Ok(auth::authenticate(&app.tracker, bearer_token(&parts.headers)).await?)
    }
}

/// A route that needs no token uses this extractor. If the client sends a token anyway, the token must be valid.
impl axum::extract::OptionalFromRequestParts<App> for Principal {
    type Rejection = HttpError;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Result<Option<Principal>, HttpError> {
        match bearer_token(&parts.headers) {
            Some(token) => Ok(Some(auth::authenticate(&app.tracker, Some(token)).await?)),
            None => Ok(None),
        }
    }
}

pub(super) fn bearer_token(headers: &HeaderMap) -> Option<&str> {
    let (scheme, token) = headers.get(header::AUTHORIZATION)?.to_str().ok()?.split_once(' ')?;
    if scheme.eq_ignore_ascii_case("bearer") { Some(token.trim()) } else { None }
}

/// The project's name, if the route has a project. The name is percent-decoded, exactly as the handler will see it.
pub(super) struct ProjectInPath(pub Option<String>);

impl FromRequestParts<App> for ProjectInPath {
    type Rejection = HttpError;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Result<ProjectInPath, HttpError> {
        let segments = RawPathParams::from_request_parts(parts, app).await;
        let segments = segments.map_err(|rejection| ErrorCode::Malformed.with_message(rejection.body_text()))?;
        Ok(ProjectInPath(segments.iter().find(|(key, _)| *key == "project").map(|(_, name)| name.into())))
    }
}

/// The variable segments of the path.
pub(super) struct PathParams<T>(pub T);

impl<T: DeserializeOwned + Send> FromRequestParts<App> for PathParams<T> {
    type Rejection = HttpError;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Result<PathParams<T>, HttpError> {
        let path = Path::from_request_parts(parts, app).await;
        Ok(PathParams(path.map_err(|rejection| ErrorCode::Malformed.with_message(rejection.body_text()))?.0))
    }
}

/// Reads a large body. The upload counts against the limit on concurrent uploads until the caller drops the permit.
pub(super) async fn upload(app: &App, body: Body) -> Result<(Vec<u8>, OwnedSemaphorePermit)> {
    upload_up_to(app, body, limits::BODY_BYTES).await
}

pub(super) async fn upload_up_to(app: &App, body: Body, limit: usize) -> Result<(Vec<u8>, OwnedSemaphorePermit)> {
    let permit = timeout(UPLOAD_PERMIT_TIMEOUT, app.upload_permits.clone().acquire_owned()).await;
    let permit =
        permit.map_err(|_| ErrorCode::Busy.with_message("too many uploads are under way; send it again later"))??;
    Ok((read_body(body, limit).await?, permit))
}

/// Reads and parses a JSON body that holds no runs.
pub(super) async fn read_json_body<T: DeserializeOwned>(body: Body) -> Result<T> {
    crate::formats::read_json(&read_body(body, SMALL_BODY_BYTES).await?)
}

pub(super) async fn read_body(body: Body, limit: usize) -> Result<Vec<u8>> {
    let bytes = timeout(BODY_TIMEOUT, axum::body::to_bytes(body, limit)).await;
    let bytes = bytes.map_err(|_| {
        ErrorCode::TooSlow.with_message(format!("the body took over {} s to arrive", BODY_TIMEOUT.as_secs()))
    })?;
    Ok(bytes.map_err(|error| explain_body_error(error.into(), limit))?.into())
}

fn explain_body_error(error: anyhow::Error, limit: usize) -> anyhow::Error {
    if error.chain().any(|cause| cause.is::<http_body_util::LengthLimitError>()) {
        ErrorCode::TooLarge.with_message(format!("the body is over {limit} bytes, once decompressed; send it in parts"))
    } else if error.chain().any(|cause| cause.is::<tower_http::timeout::TimeoutError>()) {
        ErrorCode::TooSlow.with_message("the body stopped arriving, so none of it is stored; send it again")
    } else {
        ErrorCode::Malformed.with_message(format!("the body is cut short, or is not in its Content-Encoding: {error}"))
    }
}
