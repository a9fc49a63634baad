//! `/{project}/diff`: one function of a file's two outputs, side by side.

use askama::Template;
use axum::extract::State;
use axum::http::StatusCode;

use super::drilldown::Drilldown;
use crate::analysis::output::{DiffRow, OUTSIDE};
use crate::model::{ErrorCode, demangle, short_hash};
use crate::report::words::count;
use crate::tracker::artifacts::{self, ArtifactDifference, FunctionDiff};
use crate::tracker::comparisons;
use crate::web::app::App;
use crate::web::pages::context::PageContext;
use crate::web::pages::response::{PageResult, render};
use crate::web::params::Params;

/// How many unchanged lines are shown before and after a change.
const CONTEXT_LINES: usize = 3;
const MAX_ROWS: usize = 10_000;

#[derive(Template)]
#[template(path = "diff.html")]
struct DiffTemplate {
    context: PageContext,
    drilldown: Drilldown,
    function: String,
    shown: ShownRows,
    /// How many lines differ on the old side and on the new side.
    changed: [usize; 2],
    /// Whether the page shows the whole function, or only the changes.
    is_full: bool,
    /// The link that switches `is_full`.
    other_view: String,
    /// The command that makes a test case of the function, and the folder to run the command in.
    extraction: Option<(String, &'static str)>,
}

struct ShownRows {
    /// Each row comes with the number of rows that are hidden just before it.
    rows: Vec<(usize, DiffRow)>,
    hidden_at_end: usize,
}

impl ShownRows {
    /// Unless `is_full` is set, hides the rows that are far from any change.
    fn select(all_rows: Vec<DiffRow>, is_full: bool) -> ShownRows {
        let changes = Vec::from_iter((0..all_rows.len()).filter(|&position| all_rows[position].is_changed));
        let is_near_change = |position: usize| {
            let first_in_reach = changes.partition_point(|&change| change + CONTEXT_LINES < position);
            changes.get(first_in_reach).is_some_and(|&change| change <= position + CONTEXT_LINES)
        };
        let mut rows = Vec::new();
        let mut hidden = 0;
        for (position, row) in all_rows.into_iter().enumerate() {
            // The first row names the function. A single row between two shown rows is shown too, since the note that
            // would replace it takes a row as well.
            let is_wanted = is_full
                || position == 0
                || is_near_change(position)
                || (is_near_change(position - 1) && is_near_change(position + 1));
            if is_wanted && rows.len() < MAX_ROWS {
                rows.push((hidden, row));
                hidden = 0;
            } else {
                hidden += 1;
            }
        }
        ShownRows { rows, hidden_at_end: hidden }
    }

    fn is_truncated(&self) -> bool {
        self.rows.len() == MAX_ROWS
    }
}

pub(in crate::web::pages) async fn page(State(app): State<App>, context: PageContext, params: Params) -> PageResult {
    let drilldown = Drilldown::load(&app, &context, &params).await?;
    let key = params.required("function")?;
    let artifacts = artifacts::artifact_pair(&app.tracker, &drilldown.pair, &drilldown.name).await?;
    let FunctionDiff { name: function, rows } =
        match artifacts::function_diff(&app.tracker, &drilldown.pair, &artifacts, key.clone()).await? {
            ArtifactDifference::Differs(Some(found)) => Ok(found),
            ArtifactDifference::Differs(None) => Err(format!("function: neither output has `{key}`")),
            ArtifactDifference::Identical => Err("the two outputs are identical, so no function differs".into()),
            ArtifactDifference::Unavailable(reason) => Err(format!("The outputs cannot be shown. {reason}")),
        }
        .map_err(|reason| ErrorCode::NotFound.with_message(reason))?;
    // `OUTSIDE` stands for the text between the functions, which cannot be extracted.
    let extraction = if function == OUTSIDE {
        None
    } else {
        comparisons::extract_command(&app.tracker, &drilldown.pair, &drilldown.name, &function)
    };
    let is_full = params.flag("full")?;
    let other_view = if is_full { params.without("full") } else { params.with("full", "1") }.encode();
    render(StatusCode::OK, move || {
        let changed = [0, 1].map(|side| rows.iter().filter(|row| row.is_changed && row.sides[side].is_some()).count());
        let shown = ShownRows::select(rows, is_full);
        Ok(DiffTemplate { context, drilldown, function, shown, changed, is_full, other_view, extraction })
    })
    .await
}
