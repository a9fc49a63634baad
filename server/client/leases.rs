//! The routes under `/api/v1/leases`, by which a worker takes a job and reports on it. Each call is sent only once,
//! because the worker has retry policies of its own.

use std::time::Duration;

use anyhow::Result;
use reqwest::{Method, RequestBuilder, StatusCode};

use super::connection::{Client, parse, with_body};
use crate::model::{Attempt, AttemptFailure, Explanation, limits};
use crate::protocol::{Heartbeat, Lease, LeaseRequest, ReportFlags};

impl Client {
    pub(super) fn attempt_request(&self, method: Method, attempt: Attempt, path: &[&str]) -> RequestBuilder {
        let job = attempt.job.to_string();
        let number = attempt.number.to_string();
        self.request_to(method, &[&["leases", &job, &number], path].concat())
    }

    pub(crate) async fn lease(&self, request: &LeaseRequest) -> Result<Option<Lease>> {
        let response = self.send(self.request_to(Method::POST, &["leases"]).json(request)).await?;
        if response.status() == StatusCode::NO_CONTENT { Ok(None) } else { parse(response).await.map(Some) }
    }

    /// Gives up after `timeout`, so that a heartbeat that hangs does not hold up the next heartbeat.
    pub(crate) async fn heartbeat(&self, attempt: Attempt, heartbeat: &Heartbeat, timeout: Duration) -> Result<()> {
        let request = self.attempt_request(Method::POST, attempt, &["heartbeat"]);
        self.send(request.json(heartbeat).timeout(timeout)).await.map(drop)
    }

    pub(crate) async fn report_runs(&self, attempt: Attempt, flags: ReportFlags, body: &[u8]) -> Result<()> {
        let request = self.attempt_request(Method::POST, attempt, &["runs"]).query(&flags);
        self.send(with_body(request, body, limits::BODY_BYTES)?).await.map(drop)
    }

    /// Unless `has_more` is set, the report ends the job.
    pub(crate) async fn report_explanation(
        &self,
        attempt: Attempt,
        explanation: &Explanation,
        has_more: bool,
    ) -> Result<()> {
        let request = self.attempt_request(Method::POST, attempt, &["explanation"]).query(&[("more", has_more)]);
        self.send(request.json(explanation)).await.map(drop)
    }

    pub(crate) async fn report_failure(&self, attempt: Attempt, failure: &AttemptFailure) -> Result<()> {
        self.send(self.attempt_request(Method::POST, attempt, &["setback"]).json(failure)).await.map(drop)
    }
}
