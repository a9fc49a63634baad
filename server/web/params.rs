//! The parameters of a query or a form.

use std::convert::Infallible;
use std::fmt::Display;

use anyhow::Result;
use axum::extract::FromRequestParts;
use axum::http::request::Parts;

use super::app::App;
use crate::model::{Catalog, CompareOptions, ErrorCode, Named, NamedDeclaration, abridged_list, limits};
use crate::tracker::changes::ChangesQuery;
use crate::tracker::comparisons::CompareQuery;

/// How long a list is, unless `limit` is given.
const DEFAULT_LIMIT: usize = 100;

/// A parameter with an empty value counts as absent, because a form sends one for each blank field.
#[derive(Clone, Default)]
pub(super) struct Params(Vec<(String, String)>);

impl FromRequestParts<App> for Params {
    type Rejection = Infallible;

    async fn from_request_parts(parts: &mut Parts, _: &App) -> Result<Params, Infallible> {
        Ok(Params::parse(parts.uri.query().unwrap_or_default().as_bytes()))
    }
}

impl Params {
    /// Parses a query string, or the body of a form.
    pub(super) fn parse(bytes: &[u8]) -> Params {
        let pairs = url::form_urlencoded::parse(bytes).map(|(key, value)| (key.into_owned(), value.trim().to_owned()));
        Params(pairs.filter(|(_, value)| !value.is_empty()).collect())
    }

    pub(super) fn changes_query(&self) -> Result<ChangesQuery> {
        Ok(ChangesQuery {
            limit: self.limit()?,
            metric_name: self.get("stat")?,
            config: self.get("config")?,
            machine: self.get("machine")?,
            until: None,
        })
    }

    /// Returns every value of `key`. Each value must be a valid name.
    pub(super) fn all(&self, key: &str) -> Result<Vec<String>> {
        let mut values = Vec::new();
        for (_, value) in self.0.iter().filter(|(name, _)| name == key) {
            limits::check_name(value).map_err(|problem| invalid(key, problem))?;
            values.push(value.clone());
        }
        Ok(values)
    }

    /// Returns the last value of `key`.
    pub(super) fn get(&self, key: &str) -> Result<Option<String>> {
        Ok(self.all(key)?.pop())
    }

    /// Returns the last value of `key`, whatever its length. No error message repeats the value, so it may be a secret.
    pub(super) fn unchecked(&self, key: &str) -> Option<&str> {
        self.0.iter().rfind(|(name, _)| name == key).map(|(_, value)| value.as_str())
    }

    pub(super) fn required(&self, key: &str) -> Result<String> {
        self.get(key)?.ok_or_else(|| invalid(key, "is missing from the query"))
    }

    pub(super) fn count(&self, key: &str) -> Result<Option<usize>> {
        let Some(text) = self.get(key)? else { return Ok(None) };
        let count = text.parse().map_err(|_| invalid(key, format!("`{text}` is not a count")))?;
        Ok(Some(count))
    }

    pub(super) fn limit(&self) -> Result<usize> {
        Ok(self.count("limit")?.unwrap_or(DEFAULT_LIMIT))
    }

    pub(super) fn flag(&self, key: &str) -> Result<bool> {
        Ok(self.get(key)?.is_some_and(|value| !["0", "false", "off"].contains(&value.as_str())))
    }

    pub(super) fn choice<T: Named>(&self, key: &str) -> Result<Option<T>> {
        let Some(text) = self.get(key)? else { return Ok(None) };
        let Some(choice) = T::from_name(&text) else {
            let choices = abridged_list(T::VARIANTS.iter().map(|choice| choice.name()));
            return Err(invalid(key, format!("`{text}` is not one of {choices}")));
        };
        Ok(Some(choice))
    }

    pub(super) fn compare_query(&self) -> Result<CompareQuery> {
        let config = self.get("config")?;
        let from_config = self.get("from_config")?.or(config.clone());
        let to_config = self.get("to_config")?.or(config);
        if from_config.is_some() != to_config.is_some() {
            return Err(invalid("from_config, to_config", "give both, or neither"));
        }
        let options = self.compare_options()?;
        Ok(CompareQuery {
            from: self.get("from")?,
            to: self.get("to")?,
            from_config,
            to_config,
            machine: self.get("machine")?,
            options,
        })
    }

    fn compare_options(&self) -> Result<CompareOptions> {
        let details = self.flag("details")?;
        let aggregate = self.choice("aggregate")?.unwrap_or_default();
        let filter = match self.get("filter")? {
            Some(pattern) => Some(pattern.parse().map_err(|error| invalid("filter", error))?),
            None => None,
        };
        let shortest = match self.get("filter_short")? {
            Some(seconds) => Some(CompareOptions::seconds(&seconds).map_err(|error| invalid("filter_short", error))?),
            None => None,
        };
        let mut declared = Catalog::default();
        for text in self.all("declare")? {
            let NamedDeclaration { name, declaration, .. } = text.parse().map_err(|error| invalid("declare", error))?;
            declared.declare(&name, &declaration);
        }
        let metric_names = self.all("stat")?;
        Ok(CompareOptions { metric_names, details, aggregate, filter, shortest, declared, most_rows: None })
    }

    /// Returns the parameters that a form must keep in hidden fields, because it has no control for them.
    pub(super) fn hidden_fields(&self, controlled: &[&str]) -> Vec<(String, String)> {
        self.clone().without_any(controlled).0
    }

    pub(super) fn without_any(mut self, keys: &[&str]) -> Params {
        self.0.retain(|(name, _)| !keys.contains(&name.as_str()));
        self
    }

    pub(super) fn without(mut self, key: &str) -> Params {
        self.0.retain(|(name, _)| name != key);
        self
    }

    /// Replaces all values of `key` with `value`.
    pub(super) fn with(self, key: &str, value: &str) -> Params {
        let mut params = self.without(key);
        params.0.push((key.into(), value.into()));
        params
    }

    /// Like [`Params::with`], but changes nothing if there is no value.
    pub(super) fn with_optional(self, key: &str, value: Option<&str>) -> Params {
        match value {
            Some(value) => self.with(key, value),
            None => self,
        }
    }

    /// Returns the query string, including its `?`.
    pub(super) fn encode(&self) -> String {
        url::form_urlencoded::Serializer::for_suffix("?".to_owned(), "?".len()).extend_pairs(&self.0).finish()
    }
}

/// Percent-encodes one value of a query string. The result is also safe in HTML.
pub(super) fn encode_value(text: &str) -> String {
    url::form_urlencoded::byte_serialize(text.as_bytes()).collect()
}

fn invalid(key: &str, problem: impl Display) -> anyhow::Error {
    ErrorCode::Invalid.with_message(format!("{key}: {problem}"))
}
