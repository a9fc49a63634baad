//! Explanations: choosing the file that explains a regression, queueing the job for it, and showing what that job finds.
//!
//! An explanation's row is written with its job, and is then filled by the worker's reports. Its profiles and its
//! reproducer are stored as artifacts, and expire like them.

mod causes;
mod enqueue;
mod file_view;
pub(super) mod sql;
mod subjects;
mod types;

pub(crate) use causes::{KnownCause, known_causes, worst_cause};
pub(super) use causes::{add_causes, cause_of_job};
pub(super) use enqueue::{enqueue_asked, enqueue_pinned};
pub(crate) use file_view::{FileExplanation, file_explanation};
pub(super) use subjects::choose_subject;
pub(super) use types::{ExplanationKey, check_explanation, check_subject};
