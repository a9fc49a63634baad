//! Our own API from the outside, for the command line and for workers.

mod outputs;
mod projects;

use std::io::Write;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
pub(crate) use projects::RETRIES;
use reqwest::{Method, RequestBuilder, Response, StatusCode};
use url::Url;

use crate::formats::read_json;
use crate::model::{Attempt, AttemptFailure, limits};
use crate::protocol::{ErrorReply, Heartbeat, Lease, LeaseRequest, ReportFlags};

const RETRY_WAIT: Duration = Duration::from_secs(1);

/// The server has answered, and would answer the same again.
#[derive(Debug, thiserror::Error)]
#[error("{message} (HTTP {})", status.as_u16())]
pub(crate) struct Rejection {
    pub status: StatusCode,
    message: String,
}

#[derive(Clone)]
pub(crate) struct Client {
    http: reqwest::Client,
    /// Servers that share a database. Each failure moves `turn` on to the next.
    servers: Vec<Url>,
    turn: Arc<AtomicUsize>,
    token: Option<String>,
    retries: u32,
}

impl Client {
    pub(crate) fn new(server: &str, token: Option<String>) -> Result<Client> {
        Client::of_any(&[server.into()], token)
    }

    pub(crate) fn of_any(servers: &[String], token: Option<String>) -> Result<Client> {
        let parse = |server: &String| {
            let url = Url::parse(server).ok().filter(|url| ["http", "https"].contains(&url.scheme()));
            url.with_context(|| format!("`{server}` is not a server's URL; write it like http://127.0.0.1:8080"))
        };
        let servers: Vec<Url> = servers.iter().map(parse).collect::<Result<_>>()?;
        Ok(Client {
            http: http_for(&servers).build()?,
            servers,
            turn: Arc::default(),
            retries: RETRIES,
            token: token.map(|token| token.trim().to_owned()),
        })
    }

    fn request_to(&self, method: Method, path: &[&str]) -> RequestBuilder {
        let mut url = self.servers[self.turn.load(Ordering::Relaxed) % self.servers.len()].clone();
        if let Ok(mut segments) = url.path_segments_mut() {
            segments.pop_if_empty().extend(["api", "v1"]).extend(path);
        }
        let request = self.http.request(method, url);
        match &self.token {
            Some(token) => request.bearer_auth(token),
            None => request,
        }
    }

    fn about(&self, attempt: Attempt, action: &str) -> RequestBuilder {
        self.request_to(Method::POST, &["leases", &attempt.job.to_string(), &attempt.number.to_string(), action])
    }

    pub(crate) async fn lease(&self, request: &LeaseRequest) -> Result<Option<Lease>> {
        let response = self.send(self.request_to(Method::POST, &["leases"]).json(request)).await?;
        if response.status() == StatusCode::NO_CONTENT { Ok(None) } else { parse(response).await.map(Some) }
    }

    /// One that hangs for longer than `patience` must make way for the next.
    pub(crate) async fn heartbeat(&self, attempt: Attempt, news: &Heartbeat, patience: Duration) -> Result<()> {
        self.send(self.about(attempt, "heartbeat").json(news).timeout(patience)).await.map(drop)
    }

    pub(crate) async fn report_runs(&self, attempt: Attempt, flags: ReportFlags, body: &[u8]) -> Result<()> {
        self.send(with_body(self.about(attempt, "runs").query(&flags), body, limits::BODY_BYTES)?).await.map(drop)
    }

    pub(crate) async fn report_setback(&self, attempt: Attempt, setback: &AttemptFailure) -> Result<()> {
        self.send(self.about(attempt, "setback").json(setback)).await.map(drop)
    }

    /// Sends until a server has answered.
    pub(crate) async fn insist<F: Future<Output = Result<()>>>(&self, send: impl Fn() -> F) -> Result<()> {
        loop {
            match send().await {
                Err(error) if !error.is::<Rejection>() => {
                    tracing::warn!("cannot report, and will try again: {error:#}")
                }
                answer => return answer,
            }
            tokio::time::sleep(RETRY_WAIT).await;
        }
    }

    async fn send(&self, request: RequestBuilder) -> Result<Response> {
        let turn = self.turn.load(Ordering::Relaxed);
        let answer = send(request).await;
        if answer.as_ref().is_err_and(|error| !error.is::<Rejection>()) {
            self.turn.fetch_max(turn + 1, Ordering::Relaxed);
        }
        answer
    }
}

/// An HTTP client for these servers.
pub(crate) fn http_for(servers: &[Url]) -> reqwest::ClientBuilder {
    let mut http =
        reqwest::Client::builder().connect_timeout(Duration::from_secs(10)).timeout(Duration::from_secs(300));
    if servers.iter().all(|server| server.scheme() == "http") {
        // Plain HTTP must work on a machine that has no certificates to load.
        http = http.tls_certs_only([]);
    }
    if servers.iter().all(|server| matches!(server.host_str(), Some("localhost" | "127.0.0.1" | "[::1]"))) {
        http = http.no_proxy();
    }
    http
}

/// A server that refuses a body hangs up in the middle of it, which would look like a fault worth retrying.
fn with_body(request: RequestBuilder, body: &[u8], limit: usize) -> Result<RequestBuilder> {
    if body.len() > limit {
        let message = format!("the runs take {} bytes, and a server accepts {limit} at once", body.len());
        return Err(Rejection { status: StatusCode::PAYLOAD_TOO_LARGE, message }.into());
    }
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(body)?;
    Ok(request.header("content-encoding", "gzip").body(encoder.finish()?))
}

/// Where a reply's `Link` header says that the next page is.
pub(crate) fn next_link(response: &Response) -> Result<Option<Url>> {
    let links = response.headers().get("link").and_then(|links| links.to_str().ok()).unwrap_or_default();
    let next = links.split('<').find_map(|link| link.split_once('>').filter(|link| link.1.contains("rel=\"next\"")));
    Ok(next.map(|link| response.url().join(link.0)).transpose()?)
}

async fn send(request: RequestBuilder) -> Result<Response> {
    let response = request.send().await.context("cannot reach the server")?;
    let status = response.status();
    if status.is_success() {
        return Ok(response);
    }
    let reply = parse::<ErrorReply>(response).await;
    // Whatever answers in another form, such as a proxy whose server is away, does not speak for the server.
    let is_passing = [StatusCode::TOO_MANY_REQUESTS, StatusCode::REQUEST_TIMEOUT].contains(&status)
        || (reply.is_err() && status != StatusCode::PAYLOAD_TOO_LARGE);
    let message =
        reply.map_or_else(|_| "the reply is not optrack's; check the server's URL".into(), |reply| reply.message);
    if status.is_server_error() || is_passing {
        Err(anyhow!("{message} (HTTP {})", status.as_u16()))
    } else {
        Err(Rejection { status, message }.into())
    }
}

async fn parse<T: serde::de::DeserializeOwned>(response: Response) -> Result<T> {
    read_json(&response.bytes().await?).context("cannot read the server's reply")
}
