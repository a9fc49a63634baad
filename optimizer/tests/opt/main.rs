//! The optimizer's tests, which use its command line and `optrack_opt::optimize`.

mod behaviour;
mod command_line;
mod errors;
mod extract;
mod fidelity;
mod files;
mod flatten;
mod machines;
mod probes;
mod properties;
mod real_programs;
mod short_way;
mod slp;
mod structure;
mod support;
mod valu;
