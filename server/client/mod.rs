//! Our own API from the outside, for the command line and for workers.

use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use reqwest::{Method, RequestBuilder, Response, StatusCode};
use url::Url;

use crate::formats::{read_json, write_runs};
use crate::model::{Attempt, Comparison, Merge, Run, Setback, limits};
use crate::protocol::{ErrorReply, Lease, LeaseRequest, Receipt};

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
    server: Url,
    token: Option<String>,
}

impl Client {
    pub(crate) fn new(server: &str, token: Option<String>) -> Result<Client> {
        let url = Url::parse(server).ok().filter(|url| ["http", "https"].contains(&url.scheme()));
        let server =
            url.with_context(|| format!("`{server}` is not a server's URL; write it like http://127.0.0.1:8080"))?;
        let mut http =
            reqwest::Client::builder().connect_timeout(Duration::from_secs(10)).timeout(Duration::from_secs(300));
        if server.scheme() == "http" {
            // Plain HTTP must work on a machine that has no certificates to load.
            http = http.tls_certs_only([]);
        }
        if matches!(server.host_str(), Some("localhost" | "127.0.0.1" | "[::1]")) {
            http = http.no_proxy();
        }
        Ok(Client { http: http.build()?, server, token: token.map(|token| token.trim().to_owned()) })
    }

    fn request(&self, method: Method, path: &[&str]) -> RequestBuilder {
        let mut url = self.server.clone();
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
        self.request(Method::POST, &["leases", &attempt.job.to_string(), &attempt.number.to_string(), action])
    }

    pub(crate) async fn submit(&self, project: &str, runs: &[Run], merge: Merge) -> Result<Receipt> {
        let merge = [("merge", if merge == Merge::Replace { "replace" } else { "append" })];
        let request = self.request(Method::POST, &["projects", project, "runs"]).query(&merge);
        parse(send(request.body(body(runs)?)).await?).await
    }

    pub(crate) async fn compare(&self, project: &str, query: &[(&str, &str)]) -> Result<Comparison> {
        parse(send(self.request(Method::GET, &["projects", project, "compare"]).query(query)).await?).await
    }

    pub(crate) async fn lease(&self, machine: &str) -> Result<Option<Lease>> {
        let response =
            send(self.request(Method::POST, &["leases"]).json(&LeaseRequest { machine: machine.into() })).await?;
        if response.status() == StatusCode::NO_CONTENT { Ok(None) } else { parse(response).await.map(Some) }
    }

    pub(crate) async fn heartbeat(&self, attempt: Attempt) -> Result<()> {
        send(self.about(attempt, "heartbeat")).await.map(drop)
    }

    pub(crate) async fn report_runs(&self, attempt: Attempt, runs: &[Run]) -> Result<()> {
        send(self.about(attempt, "runs").body(body(runs)?)).await.map(drop)
    }

    pub(crate) async fn report_setback(&self, attempt: Attempt, setback: &Setback) -> Result<()> {
        send(self.about(attempt, "setback").json(setback)).await.map(drop)
    }
}

/// A server that refuses a body hangs up in the middle of it, which would look like a fault worth retrying.
fn body(runs: &[Run]) -> Result<Vec<u8>> {
    let body = write_runs(runs)?;
    if body.len() > limits::BODY_BYTES {
        let message =
            format!("the runs take {} bytes, and a server accepts {} at once", body.len(), limits::BODY_BYTES);
        return Err(Rejection { status: StatusCode::PAYLOAD_TOO_LARGE, message }.into());
    }
    Ok(body)
}

async fn send(request: RequestBuilder) -> Result<Response> {
    let response = request.send().await.context("cannot reach the server")?;
    let status = response.status();
    if status.is_success() {
        return Ok(response);
    }
    let reply = parse::<ErrorReply>(response).await;
    let message =
        reply.map_or_else(|_| "the reply is not optrack's; check the server's URL".into(), |reply| reply.message);
    if status.is_server_error() || [StatusCode::TOO_MANY_REQUESTS, StatusCode::REQUEST_TIMEOUT].contains(&status) {
        Err(anyhow!("{message} (HTTP {})", status.as_u16()))
    } else {
        Err(Rejection { status, message }.into())
    }
}

async fn parse<T: serde::de::DeserializeOwned>(response: Response) -> Result<T> {
    read_json(&response.bytes().await?).context("cannot read the server's reply")
}
