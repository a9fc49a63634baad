//! The address of this site, for links that are used away from its pages.

use std::convert::Infallible;

use axum::extract::FromRequestParts;
use axum::http::header;
use axum::http::request::Parts;
use axum::http::uri::Authority;

use super::app::App;
use crate::model::Cause;

/// It is `--public-url` if that is given, and otherwise the host that the request names. It has no trailing slash.
#[derive(Clone, Default)]
pub(super) struct SiteUrl(pub String);

impl FromRequestParts<App> for SiteUrl {
    type Rejection = Infallible;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Result<SiteUrl, Infallible> {
        let host = parts.headers.get(header::HOST).and_then(|host| Authority::try_from(host.as_bytes()).ok());
        let of_request = || host.map(|host| format!("http://{host}"));
        Ok(SiteUrl(app.tracker.public_link("").or_else(of_request).unwrap_or_default()))
    }
}

impl SiteUrl {
    /// Turns the cause's paths into URLs.
    pub(super) fn complete(&self, cause: &mut Cause) {
        for link in cause.reproducer.iter_mut().chain(&mut cause.link).filter(|link| link.starts_with('/')) {
            link.insert_str(0, &self.0);
        }
    }
}
