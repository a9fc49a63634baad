//! What explains a regression: its worst file, the compiler's functions that got slower on it, and a small input.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{FunctionChange, ProfileDifference, RowName};

/// What is to be explained about two commits.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub(crate) struct Subject {
    pub config: String,
    /// The old side's config, if that is another one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub from_config: Option<String>,
    pub benchmark: String,
    pub file: String,
    /// It is left out for a new failure.
    #[serde(rename = "stat", default, skip_serializing_if = "Option::is_none")]
    pub metric_name: Option<String>,
}

impl Subject {
    /// The path of the file's page in the comparison of `commits`, without the project.
    pub(crate) fn page(&self, [from, to]: [&str; 2], machine: &str) -> String {
        let [from_config, to_config] = self.configs();
        let mut query = url::form_urlencoded::Serializer::new(String::new());
        query.extend_pairs([("from", from), ("to", to), ("from_config", from_config), ("to_config", to_config)]);
        query.extend_pairs([("machine", machine), ("benchmark", &self.benchmark), ("file", &self.file)]);
        query.extend_pairs(self.metric_name.iter().map(|metric_name| ("stat", metric_name)));
        format!("/file?{}", query.finish())
    }

    pub(crate) fn row_name(&self) -> RowName {
        RowName::new(&self.benchmark, &self.file)
    }

    /// The old side's config and the new side's.
    pub(crate) fn configs(&self) -> [&String; 2] {
        [self.from_config.as_ref().unwrap_or(&self.config), &self.config]
    }
}

/// What a worker has found out so far.
#[derive(Clone, Debug, Default, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Explanation {
    pub profile: Option<ProfileDifference>,
    /// The SHA-256 of the old and the new profile, which are uploaded like outputs.
    pub profile_digests: Option<[String; 2]>,
    pub reproducer: Option<Reproducer>,
    /// Why a part is missing.
    pub problems: Vec<String>,
}

impl Explanation {
    pub(crate) fn digests(&self) -> Vec<String> {
        let of_reproducer = self.reproducer.iter().map(|reproducer| &reproducer.digest);
        self.profile_digests.iter().flatten().chain(of_reproducer).cloned().collect()
    }
}

/// A reduced input.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Reproducer {
    /// The SHA-256 of the input, which is uploaded like an output.
    pub digest: String,
    pub lines: usize,
    /// The lines of the file that it was reduced from.
    pub original_lines: usize,
    /// A sentence that says what differs on this input.
    pub effect: String,
}

/// Where a regression comes from. Each part appears as soon as it is known.
#[derive(Clone, Debug, Default, Serialize, Deserialize, ToSchema)]
pub(crate) struct Cause {
    #[serde(flatten)]
    pub subject: Subject,
    /// The compiler's functions, with the largest difference in their own instructions first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub functions: Vec<FunctionChange>,
    /// The URL that downloads the reduced input.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reproducer: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reproducer_lines: Option<usize>,
    /// The file's page.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub link: Option<String>,
    /// The command that shows the same on another machine.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub command: Option<String>,
    /// Why a part is missing.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub problems: Vec<String>,
}
