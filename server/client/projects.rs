//! The routes under `/api/v1/projects/{project}`. Each call is sent again while the server is down or busy.

use anyhow::{Context, Result};
use backon::Retryable;
use reqwest::{Method, RequestBuilder, Response};
use serde::Deserialize;

use super::connection::{Client, next_link, parse, with_body};
use super::retry::{is_transient, project_request_policy};
use crate::formats::write_compact_runs;
use crate::model::{Comparison, JobId, Merge, Named, Run, limits};
use crate::protocol::{ExportPage, JobOutline, JobRequest, PieceList, Receipt};

impl Client {
    fn project_request(&self, method: Method, project: &str, path: &[&str]) -> RequestBuilder {
        self.request_to(method, &[&["projects", project], path].concat())
    }

    /// Each try includes `read`, so a request is also sent again when its reply breaks off.
    async fn send_with_retries<T>(
        &self,
        request: RequestBuilder,
        read: impl AsyncFn(Response) -> Result<T>,
    ) -> Result<T> {
        let copy_request = || request.try_clone().context("the token cannot be sent in a header");
        // A request that cannot be built fails at once, without retries.
        drop(copy_request()?);
        let try_once = || async { read(self.send(copy_request()?).await?).await };
        try_once
            .retry(project_request_policy(self.retries()))
            .when(is_transient)
            .notify(|error, pause| tracing::warn!("{error:#}; trying again in {} s", pause.as_secs_f64()))
            .await
    }

    pub(crate) async fn submit(&self, project: &str, runs: &[Run], merge: Merge) -> Result<Receipt> {
        let merge = merge.name();
        let request = self.project_request(Method::POST, project, &["runs"]).query(&[("merge", merge)]);
        self.send_with_retries(with_body(request, &write_compact_runs(runs)?, limits::BODY_BYTES)?, parse).await
    }

    pub(crate) async fn compare(&self, project: &str, query: &[(&str, &str)]) -> Result<Comparison> {
        self.send_with_retries(self.project_request(Method::GET, project, &["compare"]).query(query), parse).await
    }

    pub(crate) async fn request(&self, project: &str, request: &JobRequest) -> Result<JobOutline> {
        self.send_with_retries(self.project_request(Method::POST, project, &["jobs"]).json(request), parse).await
    }

    pub(crate) async fn job(&self, project: &str, id: JobId) -> Result<JobOutline> {
        self.send_with_retries(self.project_request(Method::GET, project, &["jobs", &id.to_string()]), parse).await
    }

    /// Returns the running and waiting jobs of the commit and of its base.
    pub(crate) async fn jobs_for(&self, project: &str, commit: &str) -> Result<Vec<JobOutline>> {
        #[derive(Deserialize)]
        struct JobsReply {
            jobs: Vec<JobOutline>,
        }
        let request = self.project_request(Method::GET, project, &["jobs"]).query(&[("for", commit)]);
        Ok(self.send_with_retries(request, parse::<JobsReply>).await?.jobs)
    }

    pub(crate) async fn pieces(&self, project: &str) -> Result<Vec<String>> {
        Ok(self
            .send_with_retries(self.project_request(Method::GET, project, &["import"]), parse::<PieceList>)
            .await?
            .pieces)
    }

    pub(crate) async fn import(&self, project: &str, lines: &[u8]) -> Result<Receipt> {
        self.send_with_retries(
            with_body(self.project_request(Method::POST, project, &["import"]), lines, limits::IMPORT_BYTES)?,
            parse,
        )
        .await
    }

    pub(crate) async fn export(&self, project: &str, cursor: Option<&str>) -> Result<ExportPage> {
        let read = async |response: Response| {
            let next = next_link(&response)?;
            let next = next.and_then(|url| Some(url.query_pairs().find(|(key, _)| key == "cursor")?.1.into_owned()));
            Ok(ExportPage { lines: response.bytes().await?.into(), next })
        };
        self.send_with_retries(
            self.project_request(Method::GET, project, &["export"]).query(&[("cursor", cursor)]),
            read,
        )
        .await
    }
}
