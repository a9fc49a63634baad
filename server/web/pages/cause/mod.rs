//! The pages that lead from a comparison to its cause: a benchmark, one of its files, and one function of that file.

mod benchmark;
mod diff;
mod download;
mod drilldown;
mod explanation;
mod file;
mod functions;

pub(super) use benchmark::page as benchmark;
pub(super) use diff::page as diff;
pub(super) use download::download;
pub(super) use explanation::request as explain;
pub(super) use file::page as file;
pub(super) use functions::page as functions;
