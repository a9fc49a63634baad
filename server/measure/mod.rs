//! Builds a checkout, and measures its compiler on a suite.
//!
//! Start at [`Harness`]. `groups` takes the host lock, `rounds` goes through the suite, `file` and `whole_build` make
//! the compiler's commands, `execution` measures one command, and `process` starts it through the `launcher`.

mod artifacts;
mod build;
pub(crate) mod cache;
pub(crate) mod capture;
mod counters;
mod descendants;
pub(crate) mod disk;
mod execution;
mod file;
mod file_digests;
mod files;
mod fixed_paths;
mod groups;
mod harness;
mod helper_process;
pub(crate) mod host;
pub(crate) mod huge_pages;
pub(crate) mod launcher;
mod log;
mod meter;
mod native;
mod patterns;
mod process;
mod processor;
pub(crate) mod real;
mod recount;
mod rounds;
mod setup;
mod side;
mod sizes;
mod suite;
mod toolchain;
mod trace;
mod valgrind;
pub(crate) mod whole_build;

pub(crate) use artifacts::ArtifactCollector;
pub(crate) use build::{BuildFailure, Reuse};
pub(crate) use execution::Method;
pub(crate) use files::{read_with_limit, remove};
pub(crate) use harness::Harness;
pub(crate) use log::OutputLog;
pub(crate) use meter::{ChosenMeter, MeterChoice};
pub(crate) use patterns::glob_matcher;
pub(crate) use process::ProcessLimits;
pub(crate) use side::BuiltCompiler;
pub(crate) use suite::suite_digest;
pub(crate) use toolchain::Toolchain;
