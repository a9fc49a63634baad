//! Reading a request: its token, path, query and body, each refused in the API's own form.

use std::convert::Infallible;
use std::time::Duration;

use anyhow::Result;
use axum::body::Body;
use axum::extract::{FromRequestParts, Path, RawPathParams};
use axum::http::request::Parts;
use axum::http::{HeaderMap, header};
use clap::ValueEnum;
use serde::de::DeserializeOwned;
use tokio::sync::OwnedSemaphorePermit;
use tokio::time::timeout;

use super::App;
use super::error::ApiError;
use crate::model::{CompareOptions, Reason, limits, some_of};
use crate::service::{ChangesQuery, CompareQuery, Holder};

/// With the limit on a body's size, this bounds the memory that submissions take.
pub(super) const UPLOADS_AT_ONCE: usize = 8;
/// How long a list is, unless `limit` is given.
pub(super) const DEFAULT_LIMIT: usize = 100;
/// For the bodies that hold no runs.
pub(super) const MESSAGE_BYTES: usize = 2 << 20;
const UPLOAD_QUEUE_WAIT: Duration = Duration::from_secs(10);
const UPLOAD_TIME: Duration = Duration::from_secs(120);

impl FromRequestParts<App> for Holder {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Result<Holder, ApiError> {
        Ok(app.service.authenticate(bearer(&parts.headers)).await?)
    }
}

/// For a route that a token is not needed for. One that is sent must still be valid.
impl axum::extract::OptionalFromRequestParts<App> for Holder {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Result<Option<Holder>, ApiError> {
        match bearer(&parts.headers) {
            Some(token) => Ok(Some(app.service.authenticate(Some(token)).await?)),
            None => Ok(None),
        }
    }
}

pub(super) fn bearer(headers: &HeaderMap) -> Option<&str> {
    let (scheme, token) = headers.get(header::AUTHORIZATION)?.to_str().ok()?.split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then(|| token.trim())
}

/// The project in the path, if the route has one, decoded as its handler will have it.
pub(super) struct NamedProject(pub Option<String>);

impl FromRequestParts<App> for NamedProject {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Result<NamedProject, ApiError> {
        let segments = RawPathParams::from_request_parts(parts, app).await;
        let segments = segments.map_err(|rejection| Reason::Malformed.because(rejection.body_text()))?;
        Ok(NamedProject(segments.iter().find(|(key, _)| *key == "project").map(|(_, name)| name.into())))
    }
}

/// The variable segments of the path.
pub(super) struct Segments<T>(pub T);

impl<T: DeserializeOwned + Send> FromRequestParts<App> for Segments<T> {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Result<Segments<T>, ApiError> {
        let path = Path::from_request_parts(parts, app).await;
        Ok(Segments(path.map_err(|rejection| Reason::Malformed.because(rejection.body_text()))?.0))
    }
}

/// Reads a body. The permit counts it among the uploads under way for as long as it is kept.
pub(super) async fn upload(app: &App, body: Body) -> Result<(Vec<u8>, OwnedSemaphorePermit)> {
    let permit = timeout(UPLOAD_QUEUE_WAIT, app.uploads.clone().acquire_owned()).await;
    let permit = permit.map_err(|_| Reason::Busy.because("too many uploads are under way; send it again later"))??;
    Ok((read_body(body, limits::BODY_BYTES).await?, permit))
}

pub(super) async fn read_body(body: Body, limit: usize) -> Result<Vec<u8>> {
    let bytes = timeout(UPLOAD_TIME, axum::body::to_bytes(body, limit)).await;
    let bytes = bytes
        .map_err(|_| Reason::TooSlow.because(format!("the body took over {} s to arrive", UPLOAD_TIME.as_secs())))?;
    let refuse = |error: axum::Error| {
        let error = anyhow::Error::from(error);
        if error.chain().any(|cause| cause.is::<http_body_util::LengthLimitError>()) {
            Reason::TooLarge.because(format!("the body is over {limit} bytes, once decompressed; send it in parts"))
        } else if error.chain().any(|cause| cause.is::<tower_http::timeout::TimeoutError>()) {
            Reason::TooSlow.because("the body stopped arriving, so none of it is stored; send it again")
        } else {
            Reason::Malformed.because(format!("the body is cut short, or is not in its Content-Encoding: {error}"))
        }
    };
    Ok(bytes.map_err(refuse)?.into())
}

/// The query's parameters. An empty one, as a form sends for a blank field, counts as left out.
#[derive(Clone, Default)]
pub(super) struct Params(Vec<(String, String)>);

impl FromRequestParts<App> for Params {
    type Rejection = Infallible;

    async fn from_request_parts(parts: &mut Parts, _: &App) -> Result<Params, Infallible> {
        Ok(Params::parse(parts.uri.query().unwrap_or_default().as_bytes()))
    }
}

impl Params {
    /// From a query, or from the body of a form.
    pub(super) fn parse(bytes: &[u8]) -> Params {
        let pairs = url::form_urlencoded::parse(bytes).map(|(key, value)| (key.into_owned(), value.trim().to_owned()));
        Params(pairs.filter(|(_, value)| !value.is_empty()).collect())
    }

    pub(super) fn changes_query(&self) -> Result<ChangesQuery> {
        let limit = self.count("limit")?.unwrap_or(DEFAULT_LIMIT);
        let (stat, config, machine) = (self.get("stat")?, self.get("config")?, self.get("machine")?);
        Ok(ChangesQuery { stat, config, machine, until: None, limit })
    }

    pub(super) fn all(&self, key: &str) -> Result<Vec<String>> {
        let values = self.0.iter().filter(|(name, _)| name == key).map(|(_, value)| {
            limits::check_name(value).map_err(|problem| Reason::Invalid.because(format!("{key}: {problem}")))?;
            Ok(value.clone())
        });
        values.collect()
    }

    pub(super) fn get(&self, key: &str) -> Result<Option<String>> {
        Ok(self.all(key)?.pop())
    }

    /// A value of any length, which no message repeats.
    pub(super) fn text(&self, key: &str) -> Option<&str> {
        self.0.iter().rfind(|(name, _)| name == key).map(|(_, value)| value.as_str())
    }

    pub(super) fn required(&self, key: &str) -> Result<String> {
        self.get(key)?.ok_or_else(|| Reason::Invalid.because(format!("{key}: is missing from the query")))
    }

    pub(super) fn count(&self, key: &str) -> Result<Option<usize>> {
        let parse =
            |text: String| text.parse().map_err(|_| Reason::Invalid.because(format!("{key}: `{text}` is not a count")));
        self.get(key)?.map(parse).transpose()
    }

    pub(super) fn choice<T: ValueEnum>(&self, key: &str) -> Result<Option<T>> {
        let parse = |text: String| {
            T::from_str(&text, true).map_err(|_| {
                let choices = T::value_variants()
                    .iter()
                    .filter_map(|choice| Some(choice.to_possible_value()?.get_name().to_owned()));
                Reason::Invalid.because(format!("{key}: `{text}` is not one of {}", some_of(choices)))
            })
        };
        self.get(key)?.map(parse).transpose()
    }

    pub(super) fn compare_query(&self) -> Result<CompareQuery> {
        let config = self.get("config")?;
        let [from_config, to_config] =
            [self.get("from_config")?, self.get("to_config")?].map(|own| own.or(config.clone()));
        if from_config.is_some() != to_config.is_some() {
            return Err(Reason::Invalid.because("from_config, to_config: give both, or neither"));
        }
        let details = self.get("details")?.is_some_and(|value| !["0", "false", "off"].contains(&value.as_str()));
        let aggregate = self.choice("aggregate")?.unwrap_or_default();
        let invalid = |key: &str, problem: String| Reason::Invalid.because(format!("{key}: {problem}"));
        let filter = self
            .get("filter")?
            .map(|filter| filter.parse().map_err(|error| invalid("filter", format!("{error}"))))
            .transpose()?;
        let shortest = self
            .get("filter_short")?
            .map(|seconds| CompareOptions::seconds(&seconds).map_err(|problem| invalid("filter_short", problem)))
            .transpose()?;
        let options = CompareOptions { stats: self.all("stat")?, details, aggregate, filter, shortest };
        Ok(CompareQuery {
            from: self.get("from")?,
            to: self.get("to")?,
            from_config,
            to_config,
            machine: self.get("machine")?,
            options,
        })
    }

    pub(super) fn without(mut self, key: &str) -> Params {
        self.0.retain(|(name, _)| name != key);
        self
    }

    pub(super) fn with(self, key: &str, value: &str) -> Params {
        let mut params = self.without(key);
        params.0.push((key.into(), value.into()));
        params
    }

    /// The query, with its `?`.
    pub(super) fn encode(&self) -> String {
        url::form_urlencoded::Serializer::for_suffix("?".to_owned(), 1).extend_pairs(&self.0).finish()
    }
}
