//! Turns slices of the input into offsets and errors.

use crate::diagnostic::{Result, error};
use crate::ir::Text;

/// Returns an error that points at `slice`, which is a slice of `source`.
pub(super) fn error_at<T>(source: &str, slice: &str, message: impl Into<String>) -> Result<T> {
    let start = offset_in(source, slice);
    error(Text::new(start as u32, (start + slice.len()) as u32), message)
}

/// Returns the offset at which `slice` begins in `source`, or 0 if it is not a slice of `source`.
pub(super) fn offset_in(source: &str, slice: &str) -> usize {
    slice.as_ptr().addr().checked_sub(source.as_ptr().addr()).filter(|&offset| offset <= source.len()).unwrap_or(0)
}
