//! The JSON API. Each handler stands beside its part of the OpenAPI description.

mod artifacts;
mod explanations;
mod import_export;
mod jobs;
mod leases;
mod lnt;
mod private;
mod projects;
mod reply;
mod routes;
mod runs;
mod spec;
mod tokens;
mod triage;
mod webhook;

pub(super) use routes::{SPEC, routes};
