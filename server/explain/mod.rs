//! Explains a difference between two built compilers: `profiling` finds the functions, and `reduce` a small input. The
//! command line and the workers share this code.

mod profiling;
pub(crate) mod reduce;
mod touched;

pub(crate) use profiling::profile_files;

/// A file cannot be profiled or reduced, and trying again would not help.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub(crate) struct Unexplainable(pub String);

/// What messages call the two sides.
const SIDE_NAMES: [&str; 2] = ["old", "new"];

pub(crate) const NO_REDUCING_IN_WHOLE_BUILDS: &str =
    "the files of a whole build cannot be reduced; `optrack suite import` makes a suite whose files can";
