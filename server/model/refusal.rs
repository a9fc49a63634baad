//! Errors that are the caller's to mend. They travel inside `anyhow::Error`; any other error is a fault of ours,
//! which the server logs and does not show.

#[derive(Debug, thiserror::Error)]
#[error("{message}")]
pub(crate) struct Refusal {
    pub reason: Reason,
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Reason {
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

impl Reason {
    pub(crate) fn because(self, message: impl Into<String>) -> anyhow::Error {
        Refusal { reason: self, message: message.into() }.into()
    }
}

/// The first few of `names`, for a message.
pub(crate) fn some_of<T: ToString>(names: impl IntoIterator<Item = T>) -> String {
    const SHOWN: usize = 12;
    let mut names = names.into_iter();
    let shown: Vec<String> = names.by_ref().take(SHOWN).map(|name| name.to_string()).collect();
    match names.count() {
        _ if shown.is_empty() => "none".into(),
        0 => shown.join(", "),
        rest => format!("{} and {rest} more", shown.join(", ")),
    }
}
