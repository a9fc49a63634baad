//! Reading a request: its token, path and body, each refused in the API's own form.

use std::time::Duration;

use anyhow::Result;
use axum::body::Body;
use axum::extract::{FromRequestParts, Path, RawPathParams};
use axum::http::request::Parts;
use axum::http::{HeaderMap, header};
use serde::de::DeserializeOwned;
use tokio::sync::OwnedSemaphorePermit;
use tokio::time::timeout;

use super::App;
use super::error::HttpError;
use crate::model::{ErrorCode, limits};
use crate::service::Principal;

/// With the limit on a body's size, this bounds the memory that submissions take.
pub(super) const UPLOADS_AT_ONCE: usize = 8;
/// For the bodies that hold no runs.
pub(super) const MESSAGE_BYTES: usize = 2 << 20;
const UPLOAD_QUEUE_WAIT: Duration = Duration::from_secs(10);
const UPLOAD_TIME: Duration = Duration::from_secs(120);

impl FromRequestParts<App> for Principal {
    type Rejection = HttpError;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Result<Principal, HttpError> {
        Ok(app.service.authenticate(bearer(&parts.headers)).await?)
    }
}

/// For a route that a token is not needed for. One that is sent must still be valid.
impl axum::extract::OptionalFromRequestParts<App> for Principal {
    type Rejection = HttpError;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Result<Option<Principal>, HttpError> {
        match bearer(&parts.headers) {
            Some(token) => Ok(Some(app.service.authenticate(Some(token)).await?)),
            None => Ok(None),
        }
    }
}

pub(super) fn bearer(headers: &HeaderMap) -> Option<&str> {
    let (scheme, token) = headers.get(header::AUTHORIZATION)?.to_str().ok()?.split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then(|| token.trim())
}

/// The project in the path, if the route has one, decoded as its handler will have it.
pub(super) struct NamedProject(pub Option<String>);

impl FromRequestParts<App> for NamedProject {
    type Rejection = HttpError;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Result<NamedProject, HttpError> {
        let segments = RawPathParams::from_request_parts(parts, app).await;
        let segments = segments.map_err(|rejection| ErrorCode::Malformed.with_message(rejection.body_text()))?;
        Ok(NamedProject(segments.iter().find(|(key, _)| *key == "project").map(|(_, name)| name.into())))
    }
}

/// The variable segments of the path.
pub(super) struct Segments<T>(pub T);

impl<T: DeserializeOwned + Send> FromRequestParts<App> for Segments<T> {
    type Rejection = HttpError;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Result<Segments<T>, HttpError> {
        let path = Path::from_request_parts(parts, app).await;
        Ok(Segments(path.map_err(|rejection| ErrorCode::Malformed.with_message(rejection.body_text()))?.0))
    }
}

/// Reads a body. The permit counts it among the uploads under way for as long as it is kept.
pub(super) async fn upload(app: &App, body: Body) -> Result<(Vec<u8>, OwnedSemaphorePermit)> {
    upload_up_to(app, body, limits::BODY_BYTES).await
}

pub(super) async fn upload_up_to(app: &App, body: Body, limit: usize) -> Result<(Vec<u8>, OwnedSemaphorePermit)> {
    let permit = timeout(UPLOAD_QUEUE_WAIT, app.uploads.clone().acquire_owned()).await;
    let permit =
        permit.map_err(|_| ErrorCode::Busy.with_message("too many uploads are under way; send it again later"))??;
    Ok((read_body(body, limit).await?, permit))
}

/// A body of JSON that holds no runs.
pub(super) async fn message<T: DeserializeOwned>(body: Body) -> Result<T> {
    crate::formats::read_json(&read_body(body, MESSAGE_BYTES).await?)
}

pub(super) async fn read_body(body: Body, limit: usize) -> Result<Vec<u8>> {
    let bytes = timeout(UPLOAD_TIME, axum::body::to_bytes(body, limit)).await;
    let bytes = bytes.map_err(|_| {
        ErrorCode::TooSlow.with_message(format!("the body took over {} s to arrive", UPLOAD_TIME.as_secs()))
    })?;
    let refuse = |error: axum::Error| {
        let error = anyhow::Error::from(error);
        if error.chain().any(|cause| cause.is::<http_body_util::LengthLimitError>()) {
            ErrorCode::TooLarge
                .with_message(format!("the body is over {limit} bytes, once decompressed; send it in parts"))
        } else if error.chain().any(|cause| cause.is::<tower_http::timeout::TimeoutError>()) {
            ErrorCode::TooSlow.with_message("the body stopped arriving, so none of it is stored; send it again")
        } else {
            ErrorCode::Malformed
                .with_message(format!("the body is cut short, or is not in its Content-Encoding: {error}"))
        }
    };
    Ok(bytes.map_err(refuse)?.into())
}
