//! The optrack service and its command line.

pub use optrack_opt::run;
