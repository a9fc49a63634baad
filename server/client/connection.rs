//! Sends one request to one of our servers, and turns an unsuccessful reply into an error.

use std::io::Write;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use reqwest::{Method, RequestBuilder, Response, StatusCode};
use url::Url;

use super::retry::{DEFAULT_RETRIES, RequestRejected, is_transient};
use crate::formats::read_json;
use crate::protocol::ErrorReply;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
const REQUEST_TIMEOUT: Duration = Duration::from_secs(300);

#[derive(Clone)]
pub(crate) struct Client {
    http: reqwest::Client,
    /// These servers share a database, so any of them can answer a request.
    servers: Vec<Url>,
    /// An index into `servers`, modulo their number. Each transient error moves the client on to the next server.
    current_server: Arc<AtomicUsize>,
    token: Option<String>,
    retries: u32,
}

impl Client {
    pub(crate) fn new(server: &str, token: Option<String>) -> Result<Client> {
        Client::with_failover(&[server.into()], token)
    }

    pub(crate) fn with_failover(servers: &[String], token: Option<String>) -> Result<Client> {
        let parse = |server: &String| {
            let url = Url::parse(server).ok().filter(|url| ["http", "https"].contains(&url.scheme()));
            url.with_context(|| format!("`{server}` is not a server's URL; write it like http://127.0.0.1:8080"))
        };
        let servers: Vec<Url> = servers.iter().map(parse).collect::<Result<_>>()?;
        Ok(Client {
            http: http_for(&servers).build()?,
            servers,
            current_server: Arc::default(),
            retries: DEFAULT_RETRIES,
            token: token.map(|token| token.trim().to_owned()),
        })
    }

    pub(crate) fn with_retries(self, retries: u32) -> Client {
        Client { retries, ..self }
    }

    pub(super) fn retries(&self) -> u32 {
        self.retries
    }

    pub(super) fn request_to(&self, method: Method, path: &[&str]) -> RequestBuilder {
        let mut url = self.servers[self.current_server.load(Ordering::Relaxed) % self.servers.len()].clone();
        if let Ok(mut segments) = url.path_segments_mut() {
            segments.pop_if_empty().extend(["api", "v1"]).extend(path);
        }
        let request = self.http.request(method, url);
        match &self.token {
            Some(token) => request.bearer_auth(token),
            None => request,
        }
    }

    pub(super) async fn send(&self, request: RequestBuilder) -> Result<Response> {
        let server = self.current_server.load(Ordering::Relaxed);
        let result = send_and_check_status(request).await;
        if result.as_ref().is_err_and(is_transient) {
            self.current_server.fetch_max(server + 1, Ordering::Relaxed);
        }
        result
    }
}

/// An HTTP client for these servers.
pub(crate) fn http_for(servers: &[Url]) -> reqwest::ClientBuilder {
    // ring builds in a fraction of the time of aws-lc, which is reqwest's default. Installing it again does nothing.
    #[expect(deprecated, reason = "ring has no post-quantum key exchange, which the changelog says")]
    let provider = rustls::crypto::ring::default_provider();
    _ = provider.install_default();
    let mut http = reqwest::Client::builder().connect_timeout(CONNECT_TIMEOUT).timeout(REQUEST_TIMEOUT);
    if servers.iter().all(|server| server.scheme() == "http") {
        // Plain HTTP must work on a machine that has no certificates to load.
        http = http.tls_certs_only([]);
    }
    if servers.iter().all(|server| matches!(server.host_str(), Some("localhost" | "127.0.0.1" | "[::1]"))) {
        http = http.no_proxy();
    }
    http
}

/// Compresses `body` into the request. The size is checked here because a server hangs up in the middle of a body that
/// is too large, which would look like a transient error.
pub(super) fn with_body(request: RequestBuilder, body: &[u8], limit: usize) -> Result<RequestBuilder> {
    if body.len() > limit {
        let message = format!("the runs take {} bytes, and a server accepts {limit} at once", body.len());
        return Err(RequestRejected { status: StatusCode::PAYLOAD_TOO_LARGE, message }.into());
    }
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(body)?;
    Ok(request.header("content-encoding", "gzip").body(encoder.finish()?))
}

/// Returns the URL of the next page, from the reply's `Link` header.
pub(crate) fn next_link(response: &Response) -> Result<Option<Url>> {
    let links = response.headers().get("link").and_then(|links| links.to_str().ok()).unwrap_or_default();
    let mut entries = links.split('<').filter_map(|link| link.split_once('>'));
    match entries.find(|(_, parameters)| parameters.contains("rel=\"next\"")) {
        Some((target, _)) => Ok(Some(response.url().join(target)?)),
        None => Ok(None),
    }
}

async fn send_and_check_status(request: RequestBuilder) -> Result<Response> {
    let response = request.send().await.context("cannot reach the server")?;
    let status = response.status();
    if status.is_success() {
        return Ok(response);
    }
    let reply = parse::<ErrorReply>(response).await;
    // A reply in another format does not come from our server. It may come from a proxy whose server is down.
    let is_temporary = [StatusCode::TOO_MANY_REQUESTS, StatusCode::REQUEST_TIMEOUT].contains(&status)
        || (reply.is_err() && status != StatusCode::PAYLOAD_TOO_LARGE);
    let message =
        reply.map_or_else(|_| "the reply is not optrack's; check the server's URL".into(), |reply| reply.message);
    if status.is_server_error() || is_temporary {
        Err(anyhow!("{message} (HTTP {})", status.as_u16()))
    } else {
        Err(RequestRejected { status, message }.into())
    }
}

pub(super) async fn parse<T: serde::de::DeserializeOwned>(response: Response) -> Result<T> {
    read_json(&response.bytes().await?).context("cannot read the server's reply")
}
