//! An explanation in the database.

use anyhow::Result;

use crate::model::{CommitId, ErrorCode, Explanation, Subject};
use crate::tracker::artifacts::check_digest;
use crate::tracker::context::{check_name, check_text};

/// PostgreSQL's index takes keys of a little more than this.
const SUBJECT_BYTES: usize = 2000;
/// Lists of changes read whole explanations.
const EXPLANATION_BYTES: usize = 2 << 20;

pub(crate) struct ExplanationKey {
    /// The base and the commit.
    pub commits: [CommitId; 2],
    pub machine: String,
    pub subject: Subject,
}

pub(crate) struct StoredExplanation {
    pub key: ExplanationKey,
    pub hashes: [String; 2],
    pub explanation: Explanation,
}

pub(crate) fn check_subject(subject: &Subject) -> Result<()> {
    let Subject { config, from_config, benchmark, file, metric_name } = subject;
    check_name("config", Some(config))?;
    check_name("from_config", from_config.as_deref())?;
    check_name("benchmark", Some(benchmark))?;
    check_name("file", Some(file))?;
    check_name("stat", metric_name.as_deref())?;
    if serde_json::to_vec(subject)?.len() > SUBJECT_BYTES {
        return Err(ErrorCode::TooLarge.with_message(format!("file: its names take more than {SUBJECT_BYTES} bytes")));
    }
    Ok(())
}

pub(crate) fn check_explanation(explanation: &Explanation) -> Result<()> {
    for digest in explanation.digests() {
        check_digest(&digest)?;
    }
    for problem in &explanation.problems {
        check_text("problems", Some(problem))?;
    }
    if serde_json::to_vec(explanation)?.len() > EXPLANATION_BYTES {
        return Err(ErrorCode::TooLarge.with_message(format!("an explanation has at most {EXPLANATION_BYTES} bytes")));
    }
    Ok(())
}
