//! Makes smaller and smaller candidates. The steps that remove the most for each trial come first.

use anyhow::Result;
use futures_util::future::try_join_all;

use super::cuts::{self, Cut, Level};
use super::handover::{InputKind, hand_over};
use super::includes::with_local_headers;
use super::reducer::Reducer;
use crate::analysis::output::ModuleText;

/// Returns a note for the user, if another tool could have gone further.
pub(super) async fn shrink(reducer: &Reducer<'_>, head_start: Option<Vec<u8>>) -> Result<Option<String>> {
    let original = reducer.best().input;
    if original.is_empty() {
        return Ok(None);
    }
    let path = reducer.file().original_path();
    let kind = InputKind::of(&path, &original);
    let with_headers = if kind == InputKind::C { Some(with_local_headers(&original, &path)) } else { None };
    for start in head_start.into_iter().chain(with_headers) {
        if let Some(observation) = reducer.test(&start).await? {
            reducer.adopt(&start, &observation)?;
            break;
        }
    }
    match kind {
        InputKind::Ir => remove_functions(reducer).await?,
        InputKind::C | InputKind::OtherText => cut_text(reducer).await?,
        InputKind::Bitcode => {}
    }
    let note = hand_over(reducer, kind).await?;
    if kind == InputKind::Ir {
        while remove_cuts(reducer, cuts::lines).await? {}
    }
    Ok(note)
}

/// Our optimizer extracts the functions that stay, and so also drops the globals and the metadata that only the others
/// need. A module that the optimizer cannot read is left to the later steps.
async fn remove_functions(reducer: &Reducer<'_>) -> Result<()> {
    let input = reducer.best().input;
    let Ok(text) = str::from_utf8(&input) else { return Ok(()) };
    let flags = Vec::from_iter(ModuleText::outline(text).line_counts().map(|(name, _)| format!("-extract={name}")));
    let extract = |kept: &[usize]| {
        let arguments = Vec::from_iter(["-S"].into_iter().chain(kept.iter().map(|&index| flags[index].as_str())));
        if kept.is_empty() { None } else { optrack_opt::optimize(&input, &arguments).ok() }
    };
    remove_in_chunks(reducer, flags.len(), &extract).await.map(drop)
}

async fn cut_text(reducer: &Reducer<'_>) -> Result<()> {
    let kinds: [fn(Level) -> Vec<Cut>; 3] = [|level| level.contents, |level| level.statements, |level| level.wrappers];
    loop {
        let mut has_shrunk = false;
        let mut depth = 0;
        while depth < cuts::levels(&reducer.best().input).len() {
            for kind in kinds {
                let find = move |text: &[u8]| cuts::levels(text).into_iter().nth(depth).map(kind).unwrap_or_default();
                has_shrunk |= remove_cuts(reducer, find).await?;
            }
            depth += 1;
        }
        if !(remove_cuts(reducer, cuts::lines).await? || has_shrunk) {
            return Ok(());
        }
    }
}

/// Makes as many as possible of the cuts that `find` gives for the best input. Returns whether it made any.
async fn remove_cuts(reducer: &Reducer<'_>, find: impl Fn(&[u8]) -> Vec<Cut>) -> Result<bool> {
    let input = reducer.best().input;
    let all = find(&input);
    let apply = |kept: &[usize]| {
        let made = all.iter().enumerate().filter(|(index, _)| kept.binary_search(index).is_err());
        Some(cuts::apply(&input, made.map(|(_, cut)| cut)))
    };
    remove_in_chunks(reducer, all.len(), &apply).await
}

/// Removes halves of `count` pieces, then quarters, and so on. It goes from the end to the start, because a definition can
/// go only after its uses. `keeping` makes the candidate that keeps the pieces with these indices, which are sorted.
async fn remove_in_chunks(
    reducer: &Reducer<'_>,
    count: usize,
    keeping: &(dyn Fn(&[usize]) -> Option<Vec<u8>> + Sync),
) -> Result<bool> {
    let mut kept = Vec::from_iter(0..count);
    let mut chunk = count;
    while chunk > 0 {
        let mut end = kept.len();
        while end > 0 {
            // The next few chunks are tested at once. Only the first success counts, since the others lack its removal.
            let ends = (0..reducer.width()).filter_map(|index| end.checked_sub(index * chunk).filter(|&end| end > 0));
            let chunks = Vec::from_iter(ends.map(|end| end.saturating_sub(chunk)..end));
            let best_bytes = reducer.best().input.len();
            let mut tests = Vec::new();
            for chunk in &chunks {
                let candidate = keeping(&[&kept[..chunk.start], &kept[chunk.end..]].concat());
                tests.push(async move {
                    let Some(candidate) = candidate.filter(|candidate| candidate.len() < best_bytes) else {
                        return Ok(None);
                    };
                    anyhow::Ok(reducer.test(&candidate).await?.map(|observation| (candidate, observation)))
                });
            }
            for (outcome, chunk) in try_join_all(tests).await?.into_iter().zip(chunks) {
                end = chunk.start;
                if let Some((candidate, observation)) = outcome {
                    reducer.adopt(&candidate, &observation)?;
                    kept.drain(chunk);
                    break;
                }
            }
            // Candidates that need no trial never wait, and the time limit must still be able to end the search.
            tokio::task::yield_now().await;
        }
        chunk = if chunk == 1 { 0 } else { chunk.min(kept.len()).div_ceil(2) };
    }
    Ok(kept.len() < count)
}
