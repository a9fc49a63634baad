//! Errors that are the caller's to mend. They travel inside `anyhow::Error`; any other error is a fault of ours,
//! which the server logs and does not show.

#[derive(Debug, thiserror::Error)]
#[error("{message}")]
pub(crate) struct ApiError {
    pub code: ErrorCode,
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ErrorCode {
    Malformed,
    Invalid,
    Unauthorized,
    NotFound,
    WrongMethod,
    Conflict,
    TooLarge,
    TooSlow,
    Busy,
    /// These three are the operator's to mend, but the caller is told.
    Unavailable,
    StorageFull,
    Damaged,
}

impl ErrorCode {
    pub(crate) fn with_message(self, message: impl Into<String>) -> anyhow::Error {
        ApiError { code: self, message: message.into() }.into()
    }
}

/// The first few of `names`, for a message.
pub(crate) fn abridged_list<T: ToString>(names: impl IntoIterator<Item = T>) -> String {
    const SHOWN: usize = 12;
    let mut names = names.into_iter();
    let shown: Vec<String> = names.by_ref().take(SHOWN).map(|name| name.to_string()).collect();
    match names.count() {
        _ if shown.is_empty() => "none".into(),
        0 => shown.join(", "),
        rest => format!("{} and {rest} more", shown.join(", ")),
    }
}
