//! Finds the revision among the fields of an LNT run. Only the LNT server's schema says which field holds it, so this
//! guesses.

use super::fields::{Fields, text};
use crate::formats::draft::Problem;
use crate::formats::text::has_word;
use crate::model::abridged_list;

/// The order field of LNT's own schemas, in formats 2 and 1.
const USUAL: [&str; 2] = ["llvm_project_revision", "run_order"];
const REVISION_WORDS: [&str; 7] = ["revision", "rev", "sha", "commit", "hash", "changeset", "order"];
/// LNT itself writes fields with these prefixes, and none of them holds a revision.
const BOOKKEEPING: [&str; 8] =
    ["start_time", "end_time", "imported_from", "order_by", "cc_", "inferred_", "test_suite_", "__"];
const SERVER_IDS: [&str; 4] = ["id", "order_id", "machine_id", "simple_run_id"];

/// `is_required` says that nothing else names the commit. A run's only field is then taken for the revision, whatever
/// the field is called.
pub(super) fn revision(run: &Fields, is_required: bool) -> Result<Option<String>, Problem> {
    let value = |field: &str| run.get(field).filter(|value| !value.is_null()).map(text);
    // A server's export names its order fields.
    if let Some(order_by) = value("order_by") {
        let part = |field: &str| {
            value(field.trim()).ok_or_else(|| format!("the run lacks \"{field:.60}\", which its order_by names"))
        };
        return Ok(Some(order_by.split(',').map(part).collect::<Result<Vec<_>, _>>()?.join(".")));
    }
    if let Some(revision) = USUAL.into_iter().find_map(value) {
        return Ok(Some(revision));
    }
    let is_own = |field: &&String| !BOOKKEEPING.iter().any(|start| field.starts_with(start)) && value(field).is_some();
    let is_revision = |field: &&String| has_word(field, &REVISION_WORDS);
    let own = Vec::from_iter(run.keys().filter(is_own).filter(|field| !SERVER_IDS.contains(&field.as_str())));
    let revisions = Vec::from_iter(own.iter().copied().filter(is_revision));
    match (&revisions[..], &own[..]) {
        ([field], _) => Ok(value(field)),
        _ if !is_required => Ok(None),
        (_, [field]) => Ok(value(field)),
        _ => Err(format!(
            "the run's revision cannot be told among its own fields ({}); name the field in the run's `order_by`",
            abridged_list(own)
        )),
    }
}
