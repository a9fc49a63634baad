//! How a worker offers the outputs of a run, and hears which of them the server lacks.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::model::FileArtifacts;

#[derive(Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct OutputOffer {
    pub config: String,
    /// That of the run which will be reported.
    pub setup: std::collections::BTreeMap<String, String>,
    pub files: Vec<FileArtifacts>,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub(crate) struct WantedOutputs {
    /// The digests to upload.
    pub missing: Vec<String>,
}
