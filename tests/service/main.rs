//! The service as its users meet it: the real binary, over HTTP and on the command line.

mod api;
mod bisection;
mod capture;
mod comment;
mod compare;
mod database;
mod demo;
mod described;
mod fleet;
mod formats;
mod harness;
mod layers;
mod measuring;
mod meters;
mod mishaps;
mod mock_forge;
mod pages;
mod published;
mod queue;
mod real;
mod toy_compiler;
mod verdicts;
mod whole_builds;
mod workshop;
