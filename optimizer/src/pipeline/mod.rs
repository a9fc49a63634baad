//! Takes a file's functions through reading, the passes and writing.

mod batches;
pub(crate) mod ir;
pub(crate) mod machine;
