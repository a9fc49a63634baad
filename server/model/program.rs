//! What a run records of the programs that the compiler generated, apart from their metrics.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

/// The records of a run, by benchmark.
pub(crate) type Programs = BTreeMap<String, Program>;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Program {
    /// A digest of all the code that the program runs. It is null if that code is not known.
    #[serde(default)]
    pub digest: Option<String>,
    /// What the program printed. It is null if the output was checked against an expected output.
    #[serde(default)]
    pub output: Option<ProgramOutput>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct ProgramOutput {
    pub digest: String,
    /// The start of the output. A run's totals leave it empty.
    #[serde(default)]
    pub text: String,
    /// Whether every execution printed the same.
    pub repeats: bool,
}

impl ProgramOutput {
    /// Whether `other` printed this same output, in every execution.
    pub(crate) fn is_repeated_by(&self, other: &ProgramOutput) -> bool {
        self.repeats && other.repeats && self.digest == other.digest
    }
}

impl Program {
    pub(crate) fn is_same_code(&self, other: &Program) -> bool {
        self.digest.is_some() && self.digest == other.digest
    }

    /// Adds what a further measurement of the same commit has recorded.
    pub(crate) fn merge(&mut self, other: &Program) {
        if self.digest != other.digest {
            self.digest = None;
        }
        if let (Some(own), Some(others)) = (&mut self.output, &other.output) {
            own.repeats = own.is_repeated_by(others);
        }
    }

    pub(super) fn without_text(&self) -> Program {
        let output = self.output.clone().map(|output| ProgramOutput { text: String::new(), ..output });
        Program { digest: self.digest.clone(), output }
    }
}
