//! What people have decided about the changes at a commit.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use strum::{IntoStaticStr, VariantArray};
use utoipa::ToSchema;

#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    ToSchema,
    IntoStaticStr,
    VariantArray,
)]
#[strum(serialize_all = "snake_case")]
#[serde(rename_all = "snake_case")]
pub(crate) enum TriageState {
    #[default]
    New,
    Expected,
    Fixed,
}

impl TriageState {
    pub(crate) const ALL: [TriageState; 3] = [TriageState::New, TriageState::Expected, TriageState::Fixed];

    pub(crate) fn as_str(self) -> &'static str {
        self.into()
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub(crate) struct Triage {
    /// The `to` of its changes.
    pub commit: String,
    pub state: TriageState,
    pub note: String,
    /// When it was last set.
    #[schema(value_type = String, format = DateTime)]
    pub time: Timestamp,
}
