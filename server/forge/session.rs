//! A series of authenticated requests to one forge, which share a budget of retries.

use anyhow::Result;
use reqwest::{Method, RequestBuilder, Response};
use url::Url;

use super::retry::{Idempotent, RetryBudget};
use crate::client::http_for;

pub(super) struct ForgeSession {
    http: reqwest::Client,
    token: String,
    retries: RetryBudget,
}

impl ForgeSession {
    pub(super) fn open(api: &Url, token: &str) -> Result<ForgeSession> {
        let http = http_for(std::slice::from_ref(api)).user_agent("optrack").build()?;
        Ok(ForgeSession { http, token: token.trim().into(), retries: RetryBudget::new() })
    }

    pub(super) async fn get(&mut self, url: Url) -> Result<Response> {
        let request = self.request(Method::GET, url);
        self.retries.send(request, Idempotent::Yes).await
    }

    pub(super) async fn write(
        &mut self,
        method: Method,
        url: Url,
        body: &serde_json::Value,
        idempotent: Idempotent,
    ) -> Result<()> {
        let request = self.request(method, url).json(body);
        self.retries.send(request, idempotent).await.map(drop)
    }

    /// Both forges accept a bearer token. A redirect to another host drops a bearer token, but would keep a token in
    /// one of the forges' own headers.
    fn request(&self, method: Method, url: Url) -> RequestBuilder {
        self.http.request(method, url).bearer_auth(&self.token).header("accept", "application/json")
    }
}

pub(super) fn append_path<'a>(url: &Url, segments: impl IntoIterator<Item = &'a str>) -> Url {
    let mut url = url.clone();
    if let Ok(mut path) = url.path_segments_mut() {
        path.pop_if_empty().extend(segments);
    }
    url
}
