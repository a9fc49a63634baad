//! The commands that find the cause of a regression without a server: `optrack bisect`, `profile` and `reduce`.

pub(super) mod bisect;
pub(super) mod profile;
pub(super) mod reduce;
mod workbench;
