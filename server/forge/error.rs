//! The error for a request that a forge has rejected.

use reqwest::StatusCode;

/// The forge has rejected a request, and would reject the same request again.
#[derive(Debug, thiserror::Error)]
#[error("the forge answered HTTP {}: {message:.300}", status.as_u16())]
pub(crate) struct ForgeError {
    pub(super) status: StatusCode,
    pub(super) message: String,
}

/// Whether `error` is a [`ForgeError`] with this status.
pub(super) fn has_status(error: &anyhow::Error, status: StatusCode) -> bool {
    error.downcast_ref::<ForgeError>().is_some_and(|error| error.status == status)
}

impl ForgeError {
    /// Whether the request is about something that does not exist, so that a new token would not help.
    pub(crate) fn is_final(&self) -> bool {
        [StatusCode::NOT_FOUND, StatusCode::GONE, StatusCode::UNPROCESSABLE_ENTITY].contains(&self.status)
    }

    /// The status alone does not tell, because GitHub also answers 403 for a locked thread, an archived repository, a
    /// blocked address and more.
    pub(crate) fn is_for_lack_of_permission(&self) -> bool {
        let phrases = ["not accessible by", "insufficient_scope"];
        self.status == StatusCode::FORBIDDEN && phrases.iter().any(|phrase| self.message.contains(phrase))
    }
}
