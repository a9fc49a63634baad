//! The one place where an error becomes a status and a message.

use axum::Json;
use axum::http::{HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};

use crate::model::{ApiError, ErrorCode};
use crate::protocol::ErrorReply;
use crate::tracker::api_error_for_outage;

const RETRY_AFTER_SECONDS: u32 = 5;

pub(super) struct HttpError {
    pub status: StatusCode,
    code: &'static str,
    pub message: String,
}

impl From<anyhow::Error> for HttpError {
    fn from(error: anyhow::Error) -> HttpError {
        let outage = api_error_for_outage(&error);
        if outage.is_some() {
            tracing::error!("{error:#}");
        }
        let Some(ApiError { code, message }) = error.downcast_ref().or(outage.as_ref()) else {
            tracing::error!("{error:#}");
            let message = "the server could not do this; its log says why, under the X-Request-Id of this reply".into();
            return HttpError { status: StatusCode::INTERNAL_SERVER_ERROR, code: "internal", message };
        };
        let (status, code) = match code {
            ErrorCode::Malformed => (StatusCode::BAD_REQUEST, "malformed"),
            ErrorCode::Invalid => (StatusCode::UNPROCESSABLE_ENTITY, "invalid"),
            ErrorCode::Unauthorized => (StatusCode::UNAUTHORIZED, "unauthorized"),
            ErrorCode::NotFound => (StatusCode::NOT_FOUND, "not_found"),
            ErrorCode::WrongMethod => (StatusCode::METHOD_NOT_ALLOWED, "wrong_method"),
            ErrorCode::Conflict => (StatusCode::CONFLICT, "conflict"),
            ErrorCode::TooLarge => (StatusCode::PAYLOAD_TOO_LARGE, "too_large"),
            ErrorCode::TooSlow => (StatusCode::REQUEST_TIMEOUT, "too_slow"),
            ErrorCode::Busy => (StatusCode::TOO_MANY_REQUESTS, "busy"),
            ErrorCode::Unavailable => (StatusCode::SERVICE_UNAVAILABLE, "unavailable"),
            ErrorCode::StorageFull => (StatusCode::INSUFFICIENT_STORAGE, "storage_full"),
            ErrorCode::Damaged => (StatusCode::INTERNAL_SERVER_ERROR, "damaged"),
        };
        HttpError { status, code, message: message.clone() }
    }
}

impl IntoResponse for HttpError {
    fn into_response(self) -> Response {
        let mut response =
            (self.status, Json(ErrorReply { error: self.code.into(), message: self.message })).into_response();
        let headers = response.headers_mut();
        match self.status {
            StatusCode::UNAUTHORIZED => {
                headers.insert(header::WWW_AUTHENTICATE, HeaderValue::from_static("Bearer"));
            }
            StatusCode::TOO_MANY_REQUESTS | StatusCode::SERVICE_UNAVAILABLE => {
                headers.insert(header::RETRY_AFTER, HeaderValue::from(RETRY_AFTER_SECONDS));
            }
            _ => {}
        }
        response
    }
}
