//! A comparison, together with the facts that decide how `compare` and `comment` show it.

use url::Url;

use crate::model::Comparison;

pub(crate) struct Compared {
    pub comparison: Comparison,
    /// Whether the sides are another tool's files and the user named no metric.
    pub is_unselected: bool,
    /// Whether the sides are optrack's own runs and the user named no metric.
    pub suits_an_overview: bool,
    /// The URL of the comparison's page, if a server made the comparison.
    pub page: Option<Url>,
    /// The metrics that only break down a total time. A comment shows them only if the user names them.
    pub parts: Vec<String>,
}
