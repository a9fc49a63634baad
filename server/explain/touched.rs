//! Relates a profile to the functions whose source differs between two commits.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::Result;

use crate::analysis::profile::functions_in;
use crate::git::Repository;
use crate::measure::{BuiltCompiler, read_with_limit};
use crate::model::{ChangedLines, FunctionChange, Profile, limits};

const MAX_NAME_CHARS: usize = 200;

fn read_source(checkout: &Path, file: &str) -> String {
    String::from_utf8_lossy(&read_with_limit(&checkout.join(file), limits::OUTPUT_BYTES).unwrap_or_default())
        .into_owned()
}

/// Returns for each side the lines that differ, and all the lines of the functions around them. A changed line may have no
/// instructions of its own, for example if it only calls a library's function that is inlined.
pub(super) async fn touched_lines(
    repository: &Repository,
    sides: [&BuiltCompiler<'_>; 2],
    profiles: [&Profile; 2],
) -> Result<[ChangedLines; 2]> {
    let lines = profiles.iter().flat_map(|profile| &profile.nodes).flat_map(|node| &node.lines);
    let files = Vec::from_iter(BTreeSet::from_iter(lines.map(|(source, _)| source.file.as_str())));
    let mut changed = repository.changed_lines(sides.map(|side| side.commit.hash.as_str()), &files).await?;
    for (side, changed) in sides.iter().zip(&mut changed) {
        for (file, ranges) in changed {
            let source = read_source(side.checkout, file);
            let mut functions = functions_in(&source);
            functions.retain(|function| {
                ranges.iter().any(|range| range.start < function.lines.end && function.lines.start < range.end)
            });
            ranges.extend(functions.into_iter().map(|function| function.lines));
        }
    }
    Ok(changed)
}

/// Returns the name of the function that holds the touched line, unless that is the profiled function itself.
pub(super) fn touched_inlined(function: &FunctionChange, checkout: &Path, touched: &ChangedLines) -> Option<String> {
    let source = function.source.as_ref().filter(|source| source.is_among(touched))?;
    let text = read_source(checkout, &source.file);
    let name = functions_in(&text).into_iter().find(|found| found.lines.contains(&source.line))?.name;
    let is_own = function.name.split(|c: char| !c.is_alphanumeric() && c != '_').any(|word| word == name);
    if is_own { None } else { Some(format!("{name:.MAX_NAME_CHARS$}")) }
}
