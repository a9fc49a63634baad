//! What a project, a run or a flag says of a metric.

use std::str::FromStr;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::limits;

const UNIT_BYTES: usize = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Better {
    Lower,
    Higher,
    Neither,
}

impl Better {
    /// `None` for neither.
    pub(crate) fn is_lower(self) -> Option<bool> {
        match self {
            Better::Lower => Some(true),
            Better::Higher => Some(false),
            Better::Neither => None,
        }
    }
}

/// How the values of a benchmark's files give its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Total {
    Sum,
    Max,
}

/// A field that is left out keeps its built-in value.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields, expecting = "a declaration, with any of `unit`, `better`, `exact` and `total`")]
pub(crate) struct Declaration {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unit: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub better: Option<Better>,
    /// Whether any difference is real.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub exact: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub total: Option<Total>,
}

impl Declaration {
    /// Returns this declaration, with the fields that it leaves out taken from `other`.
    pub(crate) fn over(&self, other: &Declaration) -> Declaration {
        Declaration {
            unit: self.unit.clone().or_else(|| other.unit.clone()),
            better: self.better.or(other.better),
            exact: self.exact.or(other.exact),
            total: self.total.or(other.total),
        }
    }

    /// Checks that the declaration can be stored and shown.
    pub(crate) fn check(&self) -> Result<(), String> {
        let Some(unit) = &self.unit else { return Ok(()) };
        limits::check_name(unit).map_err(|problem| format!("unit: {problem}"))?;
        if unit.len() > UNIT_BYTES {
            return Err(format!("unit: is {} bytes long; the limit is {UNIT_BYTES}", unit.len()));
        }
        Ok(())
    }
}

/// A declaration as a flag or a query spells it: `latency.p99=lower,unit=ms`.
#[derive(Clone, Debug)]
pub(crate) struct NamedDeclaration {
    pub name: String,
    pub declaration: Declaration,
    /// The declaration as the user wrote it.
    pub text: String,
}

impl FromStr for NamedDeclaration {
    type Err = String;

    fn from_str(text: &str) -> Result<NamedDeclaration, String> {
        const WORDS: &str = "lower, higher, neither, exact, noisy, sum, max or unit=UNIT";
        let Some((name, words)) = text.split_once('=') else {
            return Err(format!("write it as METRIC=WORD,…, where a word is {WORDS}"));
        };
        limits::check_name(name).map_err(|problem| format!("the metric's name {problem}"))?;
        let mut declaration = Declaration::default();
        for word in words.split(',').map(str::trim) {
            match (word.to_lowercase().as_str(), word.strip_prefix("unit=")) {
                (_, Some(unit)) => declaration.unit = Some(unit.trim().into()),
                ("lower", _) => declaration.better = Some(Better::Lower),
                ("higher", _) => declaration.better = Some(Better::Higher),
                ("neither", _) => declaration.better = Some(Better::Neither),
                ("exact", _) => declaration.exact = Some(true),
                ("noisy", _) => declaration.exact = Some(false),
                ("sum", _) => declaration.total = Some(Total::Sum),
                ("max", _) => declaration.total = Some(Total::Max),
                _ => return Err(format!("\"{word:.60}\" is none of {WORDS}")),
            }
        }
        declaration.check()?;
        Ok(NamedDeclaration { name: name.trim().into(), declaration, text: text.into() })
    }
}
