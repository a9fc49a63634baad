//! The one place where an error becomes a status and a message.

use axum::Json;
use axum::http::{HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};

use crate::model::{Reason, Refusal};
use crate::protocol::ErrorReply;
use crate::service::outage;

pub(super) struct ApiError {
    pub status: StatusCode,
    code: &'static str,
    pub message: String,
}

impl From<anyhow::Error> for ApiError {
    fn from(error: anyhow::Error) -> ApiError {
        let outage = outage(&error).inspect(|_| tracing::error!("{error:#}"));
        let Some(Refusal { reason, message }) = error.downcast_ref().or(outage.as_ref()) else {
            tracing::error!("{error:#}");
            let message = "the server could not do this; its log says why, under the X-Request-Id of this reply".into();
            return ApiError { status: StatusCode::INTERNAL_SERVER_ERROR, code: "internal", message };
        };
        let (status, code) = match reason {
            Reason::Malformed => (StatusCode::BAD_REQUEST, "malformed"),
            Reason::Invalid => (StatusCode::UNPROCESSABLE_ENTITY, "invalid"),
            Reason::Unauthorized => (StatusCode::UNAUTHORIZED, "unauthorized"),
            Reason::NotFound => (StatusCode::NOT_FOUND, "not_found"),
            Reason::WrongMethod => (StatusCode::METHOD_NOT_ALLOWED, "wrong_method"),
            Reason::Conflict => (StatusCode::CONFLICT, "conflict"),
            Reason::TooLarge => (StatusCode::PAYLOAD_TOO_LARGE, "too_large"),
            Reason::TooSlow => (StatusCode::REQUEST_TIMEOUT, "too_slow"),
            Reason::Busy => (StatusCode::TOO_MANY_REQUESTS, "busy"),
            Reason::Unavailable => (StatusCode::SERVICE_UNAVAILABLE, "unavailable"),
            Reason::StorageFull => (StatusCode::INSUFFICIENT_STORAGE, "storage_full"),
            Reason::Damaged => (StatusCode::INTERNAL_SERVER_ERROR, "damaged"),
        };
        ApiError { status, code, message: message.clone() }
    }
}

impl IntoResponse for ApiError {
    fn into_response(self) -> Response {
        let mut response =
            (self.status, Json(ErrorReply { error: self.code.into(), message: self.message })).into_response();
        let advice = match self.status {
            StatusCode::UNAUTHORIZED => Some((header::WWW_AUTHENTICATE, HeaderValue::from_static("Bearer"))),
            StatusCode::TOO_MANY_REQUESTS | StatusCode::SERVICE_UNAVAILABLE => {
                Some((header::RETRY_AFTER, HeaderValue::from_static("5")))
            }
            _ => None,
        };
        response.headers_mut().extend(advice);
        response
    }
}
