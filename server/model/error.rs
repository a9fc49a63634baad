//! The errors that a caller may be told about. They travel inside `anyhow::Error`. Any other error is a fault of ours,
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
    /// Only the operator can fix these three, but the caller is told about them.
    Unavailable,
    StorageFull,
    Damaged,
}

impl ErrorCode {
    pub(crate) fn with_message(self, message: impl Into<String>) -> anyhow::Error {
        ApiError { code: self, message: message.into() }.into()
    }
}

/// Lists the first few of `names` for a message, and says how many more there are.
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
