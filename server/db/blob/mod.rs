//! The formats of stored blobs. A released format never changes, and every later version reads it.

mod container;
pub(crate) mod mainline;
mod numbers;
pub(crate) mod results;
pub(crate) mod series;

pub(crate) use container::is_intact;
