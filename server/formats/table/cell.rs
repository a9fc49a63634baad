//! Which cells of a table hold nothing.

const MISSING: [&str; 6] = ["", "-", "n/a", "na", "#n/a", "null"];

pub(super) fn is_missing(cell: &str) -> bool {
    MISSING.iter().any(|word| cell.eq_ignore_ascii_case(word))
}
