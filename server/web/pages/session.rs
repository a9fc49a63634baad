//! A signed-in browser, and the cookie that identifies it.

use anyhow::Result;
use axum::http::{HeaderMap, HeaderValue, header};
use cookie::time::Duration;
use cookie::{Cookie, SameSite};

use crate::model::digest;
use crate::tracker::auth::{self, Principal};
use crate::web::app::App;

const COOKIE_NAME: &str = "optrack_session";

#[derive(Clone)]
pub(super) struct BrowserSession {
    pub principal: Principal,
    pub secret: String,
}

impl BrowserSession {
    pub(super) async fn from_headers(app: &App, headers: &HeaderMap) -> Result<Option<BrowserSession>> {
        let Some(secret) = read_cookie(headers) else { return Ok(None) };
        Ok(auth::session_principal(&app.tracker, &secret).await?.map(|principal| BrowserSession { principal, secret }))
    }

    /// Returns the value that the session's forms carry in the field `csrf`.
    pub(super) fn csrf_token(&self) -> String {
        digest(["forms", &self.secret])
    }
}

/// If the cookie comes several times, the first counts, because a browser sends the cookie with the longest path first.
fn read_cookie(headers: &HeaderMap) -> Option<String> {
    // Another application's cookie in the same header need not be valid UTF-8.
    let lines = headers.get_all(header::COOKIE).iter().map(|line| String::from_utf8_lossy(line.as_bytes()));
    let mut cookies = lines.flat_map(Cookie::split_parse).flatten();
    cookies.find(|cookie| cookie.name() == COOKIE_NAME).map(|cookie| cookie.value().to_owned())
}

/// Returns the value of a `Set-Cookie` header. The cookie is limited to the project's path, so that a browser can be
/// signed in to several projects.
pub(super) fn session_cookie(
    request: &HeaderMap,
    project_path: &str,
    secret: &str,
    seconds: i64,
) -> Result<HeaderValue> {
    let is_https = request.get(header::ORIGIN).is_some_and(|origin| origin.as_bytes().starts_with(b"https:"));
    let cookie = Cookie::build((COOKIE_NAME, secret))
        .path(project_path)
        .max_age(Duration::seconds(seconds))
        .http_only(true)
        .same_site(SameSite::Lax)
        .secure(is_https);
    Ok(HeaderValue::try_from(cookie.to_string())?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_cookie_is_found_among_others() {
        let mut headers = HeaderMap::new();
        headers.append(header::COOKIE, HeaderValue::from_static("not_optrack_session=1"));
        let line = b"latin=\xe9; broken; optrack_session=first; optrack_session=second";
        headers.append(header::COOKIE, HeaderValue::from_bytes(line).unwrap());
        assert_eq!(read_cookie(&headers).as_deref(), Some("first"));
    }

    #[test]
    fn the_cookie_is_secure_only_over_https() {
        let mut request = HeaderMap::new();
        let over_http = session_cookie(&request, "/p", "", 0).unwrap();
        assert_eq!(over_http, "optrack_session=; HttpOnly; SameSite=Lax; Path=/p; Max-Age=0");
        request.insert(header::ORIGIN, HeaderValue::from_static("https://example.org"));
        let over_https = session_cookie(&request, "/p", "s", 60).unwrap();
        assert_eq!(over_https, "optrack_session=s; HttpOnly; SameSite=Lax; Secure; Path=/p; Max-Age=60");
    }
}
