//! The service as its users meet it: the real binary, over HTTP and on the command line.

mod api;
mod capture;
mod compare;
mod database;
mod demo;
mod harness;
mod layers;
mod measuring;
mod pages;
mod published;
mod real;
mod toy_compiler;
mod workshop;
