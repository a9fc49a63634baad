//! The queries for jobs and workers.

mod listing;
mod rows;
mod workers;

pub(crate) use listing::*;
pub(crate) use rows::*;
pub(crate) use workers::*;
