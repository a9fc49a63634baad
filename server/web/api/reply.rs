//! The kinds of reply that several routes give.

use axum::Json;
use axum::http::{HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};

use crate::protocol::Receipt;
use crate::web::error::HttpError;
use crate::web::params::Params;

pub(super) type ApiResult<T> = Result<T, HttpError>;

/// Adds a `Link` header for the next page of a list, if there is a next page. The link is relative, so that it works
/// behind any proxy.
pub(super) fn paginated(page: impl IntoResponse, next_cursor: Option<&str>, params: Params) -> Response {
    let mut response = page.into_response();
    if let Some(cursor) = next_cursor {
        let link = format!("<{}>; rel=\"next\"", params.with("cursor", cursor).encode());
        if let Ok(link) = HeaderValue::try_from(link) {
            response.headers_mut().append(header::LINK, link);
        }
    }
    response
}

/// The status is 201 if any run was new, and 200 otherwise.
pub(super) fn acknowledge(receipt: Receipt) -> (StatusCode, Json<Receipt>) {
    let status = if receipt.stored > 0 { StatusCode::CREATED } else { StatusCode::OK };
    (status, Json(receipt))
}
