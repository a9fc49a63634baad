//! Reading and setting triage through the API.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::model::{Triage, TriageState};

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields, expecting = "an object with `commits`")]
pub(crate) struct TriageRequest {
    /// Up to 1,000 hashes, or prefixes of them: the `to` of each change.
    pub commits: Vec<String>,
    /// Left out, each commit keeps its own.
    pub state: Option<TriageState>,
    /// Up to 1,000 bytes on one line. Left out, each commit keeps its own; empty, it is removed.
    pub note: Option<String>,
}

#[derive(Serialize, ToSchema)]
pub(crate) struct TriageList {
    /// A commit that is not listed is `new`.
    pub triage: Vec<Triage>,
}
