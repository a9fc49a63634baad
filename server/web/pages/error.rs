//! An error as a page, which says what to do next.

use std::sync::Arc;

use askama::Template;
use axum::extract::{FromRequestParts, Request, State};
use axum::http::StatusCode;
use axum::middleware::Next;
use axum::response::{Html, IntoResponse, Response};

use super::Frame;
use crate::web::App;
use crate::web::error::HttpError;

/// Leaves a handler as a bare status, which [`dress`] turns into a page.
#[derive(Clone)]
pub(super) struct PageError(Arc<HttpError>);

impl From<anyhow::Error> for PageError {
    fn from(error: anyhow::Error) -> PageError {
        PageError(Arc::new(error.into()))
    }
}

impl IntoResponse for PageError {
    fn into_response(self) -> Response {
        (self.0.status, axum::Extension(self)).into_response()
    }
}

#[derive(Template)]
#[template(path = "error.html")]
struct ErrorPage<'a> {
    frame: Frame,
    error: &'a HttpError,
}

impl ErrorPage<'_> {
    fn title(&self) -> &'static str {
        match self.error.status {
            StatusCode::NOT_FOUND => "Not found",
            StatusCode::UNAUTHORIZED => "Not allowed",
            StatusCode::PAYLOAD_TOO_LARGE => "Too much at once",
            status if status.is_server_error() => "The server failed",
            _ => "That cannot be done",
        }
    }
}

pub(super) async fn dress(State(app): State<App>, request: Request, next: Next) -> Response {
    let (mut parts, body) = request.into_parts();
    let response = next.run(Request::from_parts(parts.clone(), body)).await;
    let Some(PageError(error)) = response.extensions().get::<PageError>().cloned() else { return response };
    let mut frame = None;
    // While the database is away, asking it again would only double the wait.
    if error.status != StatusCode::SERVICE_UNAVAILABLE
        && let Ok(own) = Frame::from_request_parts(&mut parts, &app).await
    {
        frame = app.service.has_project(&own.project).await.then_some(own);
    }
    let page = ErrorPage { frame: frame.unwrap_or_else(|| Frame::of_site(&app)), error: &error };
    (error.status, Html(page.render().unwrap_or_default())).into_response()
}
