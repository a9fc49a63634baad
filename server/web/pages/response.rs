//! What a page's handler returns: rendered HTML, or an error.

use std::sync::Arc;

use askama::Template;
use axum::http::StatusCode;
use axum::response::{Html, IntoResponse, Response};

use crate::tracker::compute;
use crate::web::error::HttpError;

pub(super) type PageResult = Result<Response, PageError>;

/// A handler's error becomes a response without a body, which carries the error as an extension. The middleware in
/// `error_page.rs` then renders the page.
#[derive(Clone)]
pub(super) struct PageError(pub Arc<HttpError>);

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

/// Builds and renders a page away from the threads that serve requests.
pub(super) async fn render<T: Template>(
    status: StatusCode,
    build: impl FnOnce() -> anyhow::Result<T> + Send + 'static,
) -> PageResult {
    let html = compute(|| Ok(build()?.render()?)).await?;
    Ok((status, Html(html)).into_response())
}
