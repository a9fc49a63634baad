//! Shows an error as a page that says what to do next.

use askama::Template;
use axum::extract::{FromRequestParts, Request, State};
use axum::http::StatusCode;
use axum::middleware::Next;
use axum::response::{Html, IntoResponse, Response};

use super::context::PageContext;
use super::prose::{Inline, split_code};
use super::response::PageError;
use crate::tracker::projects;
use crate::web::app::App;
use crate::web::error::HttpError;

#[derive(Template)]
#[template(path = "error.html")]
struct ErrorTemplate<'a> {
    context: PageContext,
    error: &'a HttpError,
}

impl ErrorTemplate<'_> {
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

/// This middleware replaces the empty response of a [`PageError`] with a page.
pub(super) async fn render_errors(State(app): State<App>, request: Request, next: Next) -> Response {
    let (mut parts, body) = request.into_parts();
    let response = next.run(Request::from_parts(parts.clone(), body)).await;
    let Some(PageError(error)) = response.extensions().get::<PageError>().cloned() else { return response };
    // During a database outage, looking up the session and the project would only double the wait.
    let context = if error.status != StatusCode::SERVICE_UNAVAILABLE
        && let Ok(context) = PageContext::from_request_parts(&mut parts, &app).await
        && projects::exists(&app.tracker, &context.project).await
    {
        context
    } else {
        PageContext::for_site(&app)
    };
    let page = ErrorTemplate { context, error: &error };
    (error.status, Html(page.render().unwrap_or_default())).into_response()
}
