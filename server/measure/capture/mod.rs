//! Collects the IR or the commands of a build, by standing in for its C and C++ compilers.
//!
//! The build runs the scripts of [`compilers`], which start a [`wrapper`] for each command. The wrappers leave IR in
//! an [`inbox`]. Only when the build has ended do the files get their [`names`] and go to their [`destination`].

mod clang;
mod collector;
mod compilers;
pub(crate) mod destination;
mod inbox;
pub(super) mod invocation;
pub(super) mod names;
mod request;
pub(super) mod response;
pub(crate) mod wrapper;

pub(crate) use clang::Clang;
pub(crate) use collector::{Benchmarks, Capture};
pub(crate) use compilers::Compilers;
pub(crate) use inbox::CapturedCommand;
pub(crate) use request::CaptureRequest;
