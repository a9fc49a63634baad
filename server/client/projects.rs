//! The routes under `/api/v1/projects/{project}`. Each call is sent again while the server is away or busy.

use crate::model::Named;
use anyhow::{Context, Result};
use reqwest::{Method, RequestBuilder, Response};
use serde::Deserialize;

use super::{Client, Rejection, next_link, parse, with_body};
use crate::formats::write_compact_runs;
use crate::model::{Comparison, Merge, Run, limits};
use crate::protocol::{ExportPage, JobOutline, JobRequest, PieceList, Receipt};

/// They take about half a minute in all.
pub(crate) const RETRIES: u32 = 6;
const FIRST_PAUSE_SECONDS: f64 = 0.5;
const LONGEST_PAUSE_SECONDS: f64 = 30.0;

impl Client {
    pub(crate) fn with_retries(self, retries: u32) -> Client {
        Client { retries, ..self }
    }

    fn at(&self, method: Method, project: &str, path: &[&str]) -> RequestBuilder {
        self.request_to(method, &[&["projects", project], path].concat())
    }

    /// A reply that breaks off is tried again too, so `read` is part of the try.
    async fn persist<T>(&self, request: RequestBuilder, read: impl AsyncFn(Response) -> Result<T>) -> Result<T> {
        let mut pauses =
            (0..self.retries).map(|tries| (FIRST_PAUSE_SECONDS * f64::from(tries).exp2()).min(LONGEST_PAUSE_SECONDS));
        loop {
            let again = request.try_clone().context("the token cannot be sent in a header")?;
            match (async { read(self.send(again).await?).await }.await, pauses.next()) {
                (Err(error), Some(pause)) if !error.is::<Rejection>() => {
                    tracing::warn!("{error:#}; trying again in {pause} s");
                    tokio::time::sleep(std::time::Duration::from_secs_f64(pause)).await;
                }
                (answer, _) => return answer,
            }
        }
    }

    pub(crate) async fn submit(&self, project: &str, runs: &[Run], merge: Merge) -> Result<Receipt> {
        let merge = merge.name();
        let request = self.at(Method::POST, project, &["runs"]).query(&[("merge", merge)]);
        self.persist(with_body(request, &write_compact_runs(runs)?, limits::BODY_BYTES)?, parse).await
    }

    pub(crate) async fn compare(&self, project: &str, query: &[(&str, &str)]) -> Result<Comparison> {
        self.persist(self.at(Method::GET, project, &["compare"]).query(query), parse).await
    }

    pub(crate) async fn request(&self, project: &str, request: &JobRequest) -> Result<JobOutline> {
        self.persist(self.at(Method::POST, project, &["jobs"]).json(request), parse).await
    }

    pub(crate) async fn job(&self, project: &str, id: i64) -> Result<JobOutline> {
        self.persist(self.at(Method::GET, project, &["jobs", &id.to_string()]), parse).await
    }

    /// Those that run or wait, for the commit and for its base.
    pub(crate) async fn jobs_for(&self, project: &str, commit: &str) -> Result<Vec<JobOutline>> {
        #[derive(Deserialize)]
        struct List {
            jobs: Vec<JobOutline>,
        }
        let request = self.at(Method::GET, project, &["jobs"]).query(&[("for", commit)]);
        Ok(self.persist(request, parse::<List>).await?.jobs)
    }

    pub(crate) async fn pieces(&self, project: &str) -> Result<Vec<String>> {
        Ok(self.persist(self.at(Method::GET, project, &["import"]), parse::<PieceList>).await?.pieces)
    }

    pub(crate) async fn import(&self, project: &str, lines: &[u8]) -> Result<Receipt> {
        self.persist(with_body(self.at(Method::POST, project, &["import"]), lines, limits::IMPORT_BYTES)?, parse).await
    }

    pub(crate) async fn export(&self, project: &str, cursor: Option<&str>) -> Result<ExportPage> {
        let read = async |response: Response| {
            let next = next_link(&response)?;
            let next = next.and_then(|url| Some(url.query_pairs().find(|(key, _)| key == "cursor")?.1.into_owned()));
            Ok(ExportPage { lines: response.bytes().await?.into(), next })
        };
        self.persist(self.at(Method::GET, project, &["export"]).query(&[("cursor", cursor)]), read).await
    }
}
