//! `/{project}/diff`: one function of a file's two outputs, side by side.

use askama::Template;
use axum::extract::State;
use axum::http::StatusCode;

use super::Trail;
use crate::analysis::ir::{DiffRow, OUTSIDE};
use crate::model::{ErrorCode, short_hash};
use crate::report::words::count;
use crate::service::Comparable;
use crate::web::App;
use crate::web::pages::{Frame, Page, render};
use crate::web::params::Params;

/// The unchanged lines that are shown around a change.
const CONTEXT: usize = 3;
const MOST_ROWS: usize = 10_000;

#[derive(Template)]
#[template(path = "diff.html")]
struct Diff {
    frame: Frame,
    trail: Trail,
    function: String,
    /// Each row, after how many lines that are folded away.
    rows: Vec<(usize, DiffRow)>,
    /// The lines after the last row.
    rest: usize,
    is_cut: bool,
    /// How many of each side's lines differ.
    changed: [usize; 2],
    is_full: bool,
    /// The link to the other of the two views.
    other_view: String,
    extraction: Option<(String, &'static str)>,
}

/// The rows to show, each with the number of those left out before it, and that number for the end.
fn fold(rows: Vec<DiffRow>, context: usize) -> (Vec<(usize, DiffRow)>, usize) {
    let changed = Vec::from_iter((0..rows.len()).filter(|&at| rows[at].is_changed));
    let is_near = |at: usize| {
        let next = changed.get(changed.partition_point(|&other| other < at.saturating_sub(context)));
        context == usize::MAX || next.is_some_and(|&next| next <= at + context)
    };
    let (mut shown, mut folded) = (Vec::new(), 0);
    for (at, row) in rows.into_iter().enumerate() {
        if shown.len() < MOST_ROWS && (at == 0 || is_near(at) || (is_near(at - 1) && is_near(at + 1))) {
            shown.push((std::mem::take(&mut folded), row));
        } else {
            folded += 1;
        }
    }
    (shown, folded)
}

pub(in crate::web::pages) async fn page(State(app): State<App>, frame: Frame, params: Params) -> Page {
    let (trail, key) = (Trail::of(&app, &frame, &params).await?, params.required("function")?);
    let written = app.service.written(&trail.pair, &trail.name).await?;
    let (function, rows) = match app.service.function_diff(&trail.pair, &written, key.clone()).await? {
        Comparable::Differs(Some(found)) => Ok(found),
        Comparable::Differs(None) => Err(format!("function: neither output has `{key}`")),
        Comparable::Identical => Err("the two outputs are identical, so no function differs".into()),
        Comparable::Unavailable(reason) => Err(format!("The outputs cannot be shown. {reason}")),
    }
    .map_err(|reason| ErrorCode::NotFound.with_message(reason))?;
    let extraction =
        app.service.extraction(&frame.project, &trail.pair, &trail.name, &function).filter(|_| function != OUTSIDE);
    let is_full = params.flag("full")?;
    let other_view = if is_full { params.without("full") } else { params.with("full", "1") }.encode();
    render(StatusCode::OK, move || {
        let changed = [0, 1].map(|side| rows.iter().filter(|row| row.is_changed && row.sides[side].is_some()).count());
        let (rows, rest) = fold(rows, if is_full { usize::MAX } else { CONTEXT });
        let is_cut = rows.len() == MOST_ROWS;
        Ok(Diff { frame, trail, function, rows, rest, is_cut, changed, is_full, other_view, extraction })
    })
    .await
}
