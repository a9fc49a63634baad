//! The hidden first line of our comments, by which we find a comment again.

pub(super) const MARKER_START: &str = "<!-- optrack:";
/// This many characters are enough for the marker of any of the bot's long comments.
pub(crate) const MARKER_ROOM: usize = 200;

/// The id is percent-encoded, so that no id can end the HTML comment.
pub(crate) fn marker(id: &str) -> String {
    format!("{MARKER_START}{} -->\n", String::from_iter(url::form_urlencoded::byte_serialize(id.as_bytes())))
}
