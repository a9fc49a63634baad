//! Why a switch is not threaded.

/// The content of a missed remark.
pub(super) struct Rejection {
    pub remark: &'static str,
    pub reason: String,
}

pub(super) fn reject<T>(remark: &'static str, reason: impl Into<String>) -> Result<T, Rejection> {
    Err(Rejection { remark, reason: reason.into() })
}
