//! The queries for runs, and for their streams, shapes and submissions.

mod reading;
mod streams_and_shapes;
mod writing;

pub(crate) use reading::*;
pub(crate) use streams_and_shapes::*;
pub(crate) use writing::*;
