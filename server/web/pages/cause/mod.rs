//! The pages that lead from a comparison to its cause: a benchmark, one of its files, and one function of that file.

mod benchmark;
mod diff;
mod download;
mod drilldown;
mod file;

pub(super) use benchmark::page as benchmark;
pub(super) use diff::page as diff;
pub(super) use download::download;
pub(super) use file::page as file;
