//! The limits on clients that an operator can set.

use std::num::NonZeroU32;
use std::time::Duration;

#[derive(Clone, Copy)]
pub(crate) struct HttpOptions {
    /// How many requests one address may send in a second.
    pub rate_limit: NonZeroU32,
    /// How long a client may be silent in the middle of a request, or leave its reply unread.
    pub client_timeout: Duration,
}

impl HttpOptions {
    pub(crate) const DEFAULT: HttpOptions =
        HttpOptions { rate_limit: NonZeroU32::new(5000).unwrap(), client_timeout: Duration::from_secs(30) };
}
