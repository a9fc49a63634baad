//! Builds a checkout, and measures its compiler on a suite.
//!
//! Start at [`Harness`]. `groups` takes the host lock, and `rounds` goes through the `steps` of each side. `command` and
//! `whole_build` make the commands, `execution` measures one command, and `process` starts it through the `launcher`.

mod affinity;
mod artifacts;
mod build;
pub(crate) mod cache;
pub(crate) mod capture;
mod command;
mod counters;
mod descendants;
pub(crate) mod disk;
mod execution;
mod file_digests;
mod files;
mod fixed_paths;
mod fork_exec;
mod groups;
mod harness;
mod helper_process;
pub(crate) mod host;
pub(crate) mod huge_pages;
pub(crate) mod import;
pub(crate) mod launcher;
mod log;
mod manifest;
mod meter;
mod native;
mod parallel;
mod patterns;
mod printed;
mod process;
mod processor;
mod program;
pub(crate) mod real;
mod recount;
mod rounds;
mod setup;
mod side;
mod side_folders;
mod side_state;
mod sizes;
mod steps;
mod suite;
mod toolchain;
mod tools;
mod trace;
pub(crate) mod trials;
mod valgrind;
pub(crate) mod whole_build;

pub(crate) use artifacts::ArtifactCollector;
pub(crate) use build::{BuildFailure, Reuse};
pub(crate) use execution::Method;
pub(crate) use files::{read_with_limit, remove};
pub(crate) use harness::Harness;
pub(crate) use helper_process::own_executable;
pub(crate) use log::OutputLog;
pub(crate) use meter::{ChosenMeter, MeterChoice, has_valgrind};
pub(crate) use patterns::glob_matcher;
pub(crate) use process::ProcessLimits;
pub(crate) use side::BuiltCompiler;
pub(crate) use suite::{suite_digest, uses_lto};
pub(crate) use toolchain::Toolchain;
pub(crate) use tools::{find_llvm_tool, run_tool};
pub(crate) use valgrind::cannot_run_compiler;
