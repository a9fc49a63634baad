//! HTTP: the JSON API, the pages, and what they share.

mod api;
mod app;
mod budget;
mod concurrency_limit;
mod download;
mod error;
mod extract;
mod listen;
mod monitoring;
mod options;
mod pages;
mod params;
mod request_log;
mod router;
mod site_url;
mod throttle;

pub(crate) use listen::serve;
pub(crate) use options::HttpOptions;
