//! The parameters of a query or a form.

use std::convert::Infallible;

use crate::model::Named;
use anyhow::Result;
use axum::extract::FromRequestParts;
use axum::http::request::Parts;

use super::App;
use crate::model::{Catalog, CompareOptions, ErrorCode, NamedDeclaration, abridged_list, limits};
use crate::service::{ChangesQuery, CompareQuery};

/// How long a list is, unless `limit` is given.
const DEFAULT_LIMIT: usize = 100;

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
        let limit = self.limit()?;
        let (metric_name, config, machine) = (self.get("stat")?, self.get("config")?, self.get("machine")?);
        Ok(ChangesQuery { metric_name, config, machine, until: None, limit })
    }

    pub(super) fn all(&self, key: &str) -> Result<Vec<String>> {
        let values = self.0.iter().filter(|(name, _)| name == key).map(|(_, value)| {
            limits::check_name(value)
                .map_err(|problem| ErrorCode::Invalid.with_message(format!("{key}: {problem}")))?;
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
        self.get(key)?.ok_or_else(|| ErrorCode::Invalid.with_message(format!("{key}: is missing from the query")))
    }

    pub(super) fn count(&self, key: &str) -> Result<Option<usize>> {
        let parse = |text: String| {
            text.parse().map_err(|_| ErrorCode::Invalid.with_message(format!("{key}: `{text}` is not a count")))
        };
        self.get(key)?.map(parse).transpose()
    }

    pub(super) fn limit(&self) -> Result<usize> {
        Ok(self.count("limit")?.unwrap_or(DEFAULT_LIMIT))
    }

    pub(super) fn flag(&self, key: &str) -> Result<bool> {
        Ok(self.get(key)?.is_some_and(|value| !["0", "false", "off"].contains(&value.as_str())))
    }

    pub(super) fn choice<T: Named>(&self, key: &str) -> Result<Option<T>> {
        let parse = |text: String| {
            T::from_name(&text).ok_or_else(|| {
                let choices = abridged_list(T::VARIANTS.iter().map(|choice| choice.name()));
                ErrorCode::Invalid.with_message(format!("{key}: `{text}` is not one of {choices}"))
            })
        };
        self.get(key)?.map(parse).transpose()
    }

    pub(super) fn compare_query(&self) -> Result<CompareQuery> {
        let config = self.get("config")?;
        let [from_config, to_config] =
            [self.get("from_config")?, self.get("to_config")?].map(|own| own.or(config.clone()));
        if from_config.is_some() != to_config.is_some() {
            return Err(ErrorCode::Invalid.with_message("from_config, to_config: give both, or neither"));
        }
        let details = self.flag("details")?;
        let aggregate = self.choice("aggregate")?.unwrap_or_default();
        let invalid = |key: &str, problem: String| ErrorCode::Invalid.with_message(format!("{key}: {problem}"));
        let filter = self
            .get("filter")?
            .map(|filter| filter.parse().map_err(|error| invalid("filter", format!("{error}"))))
            .transpose()?;
        let shortest = self
            .get("filter_short")?
            .map(|seconds| CompareOptions::seconds(&seconds).map_err(|problem| invalid("filter_short", problem)))
            .transpose()?;
        let mut declared = Catalog::default();
        for text in self.all("declare")? {
            let NamedDeclaration { name, declaration, .. } =
                text.parse().map_err(|problem| invalid("declare", problem))?;
            declared.declare(&name, &declaration);
        }
        let options = CompareOptions {
            metric_names: self.all("stat")?,
            details,
            aggregate,
            filter,
            shortest,
            declared,
            most_rows: None,
        };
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
