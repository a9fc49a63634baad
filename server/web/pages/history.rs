//! `/{project}`: a branch's commits, each with what it did to one metric.

use std::cmp::Reverse;

use askama::Template;
use axum::extract::State;
use axum::http::StatusCode;

use super::context::PageContext;
use super::response::{PageResult, render};
use crate::analysis::OverallMove;
use crate::model::{JobState, Verdict, digest, short_hash};
use crate::report::{summary, words};
use crate::tracker::history::{self, HistoryCell, HistoryPage, HistoryQuery, HistoryRow, MOST_PAGE_COMMITS};
use crate::web::app::App;
use crate::web::params::{Params, encode_value};

/// How many of the page's worst commits are named above the table.
const WORST_COMMITS: usize = 3;
/// The form keeps `skip`, but it holds only for the branch and the search that this parameter identifies.
const LIST_ID: &str = "list";
const LIST_ID_CHARS: usize = 8;

#[derive(Template)]
#[template(path = "history.html")]
struct HistoryTemplate {
    context: PageContext,
    params: Params,
    query: HistoryQuery,
    metric_name: String,
    page: HistoryPage,
    /// The commits that are picked as `from` and as `to`.
    picked: [Option<String>; 2],
    /// For each column, its name and the parameters that limit a comparison to it, which are already safe in HTML.
    columns: Vec<(String, String)>,
}

/// A cell, ready to print.
struct ShownCell {
    verdict: Verdict,
    figure: String,
    remarks: Vec<(Verdict, String)>,
}

impl HistoryTemplate {
    fn show(&self, cell: &HistoryCell) -> ShownCell {
        let mut shown = ShownCell { verdict: Verdict::Unknown, figure: "–".into(), remarks: Vec::new() };
        if let Some(moves) = &cell.moves {
            shown.verdict = moves.verdict();
            shown.remarks = summary::remarks(moves);
            if moves.geomean.change.is_some() {
                shown.figure = words::signed_percent(&self.metric_name, moves.geomean.change, moves.geomean.verdict);
            }
        }
        if cell.is_base_before_failure {
            shown.remarks.push((Verdict::Unchanged, "since it last worked".into()));
        }
        let fail = |benchmarks: usize| if benchmarks == 1 { "fails" } else { "fail" };
        if cell.newly_failing > 0 {
            shown.verdict = Verdict::Regressed;
            shown
                .remarks
                .push((Verdict::Regressed, format!("{} newly {}", cell.newly_failing, fail(cell.newly_failing))));
        }
        if cell.still_failing > 0 {
            let still = if cell.base.is_some() { "still " } else { "" };
            shown
                .remarks
                .push((Verdict::Unchanged, format!("{} {still}{}", cell.still_failing, fail(cell.still_failing))));
        }
        shown
    }

    /// Returns the percent-encoded hash and the address of the commit's comparison. All cells of a row share these two
    /// texts, which are already safe in HTML.
    fn links(&self, hash: &str) -> (String, String) {
        let hash = encode_value(hash);
        let link = format!("{}/compare?to={hash}&amp;stat={}", self.context.base, encode_value(&self.metric_name));
        (hash, link)
    }

    /// Returns the parameter that makes a comparison take the cell's base, unless it would do so anyway.
    fn base_param(&self, row: &HistoryRow, cell: &HistoryCell) -> String {
        match cell.base.filter(|&base| Some(base) != row.default_base).and_then(|base| self.page.base_hashes.get(&base))
        {
            Some(hash) => format!("&amp;from={}", encode_value(hash)),
            None => String::new(),
        }
    }

    /// Returns the rows with a new failure or a regression, each with its worst cell and that cell's column.
    fn worst_cells(&self) -> Vec<(&HistoryRow, usize, &HistoryCell)> {
        let severity = |cell: &HistoryCell| {
            (cell.newly_failing, cell.moves.as_ref().map(OverallMove::severity).unwrap_or_default())
        };
        let mut worst = Vec::new();
        for row in &self.page.rows {
            let cells = row.cells.iter().enumerate().filter_map(|(column, cell)| Some((row, column, cell.as_ref()?)));
            let bad = cells.filter(|(.., cell)| cell.newly_failing > 0 || severity(cell).1.is_regression());
            worst.extend(bad.min_by_key(|(.., cell)| Reverse(severity(cell))));
        }
        worst.sort_by_key(|(.., cell)| Reverse(severity(cell)));
        worst.truncate(WORST_COMMITS);
        worst
    }

    fn is_picked(&self, side: usize, hash: &str) -> bool {
        self.picked[side].as_deref() == Some(hash)
    }

    /// Returns the name of the field and the hash for each picked commit that has no row on this page.
    fn picked_elsewhere(&self) -> Vec<(&'static str, &str)> {
        let picked =
            ["from", "to"].into_iter().zip(&self.picked).filter_map(|(key, hash)| Some((key, hash.as_deref()?)));
        picked.filter(|(_, hash)| self.page.rows.iter().all(|row| row.commit.hash != *hash)).collect()
    }

    fn hidden_fields(&self) -> Vec<(String, String)> {
        let mut fields = self.params.hidden_fields(&["stat", "branch", "q", "from", "to"]);
        if self.query.skip > 0 {
            // The form sends a branch whenever there is a choice.
            let first_choice = if self.page.branches.len() > 1 { self.page.branches.first() } else { None };
            let branch = self.query.branch.as_ref().or(first_choice).map(String::as_str);
            fields.push((LIST_ID.into(), list_id(branch, self.query.search.as_deref())));
        }
        fields
    }

    fn newer(&self) -> Option<String> {
        if self.query.skip == 0 {
            return None;
        }
        let skip = self.query.skip.saturating_sub(self.query.limit).to_string();
        Some(self.params.clone().with("skip", &skip).encode())
    }

    fn older(&self) -> Option<String> {
        if !self.page.has_older {
            return None;
        }
        let skip = self.query.skip.saturating_add(self.query.limit).to_string();
        Some(self.params.clone().with("stat", &self.metric_name).with("skip", &skip).encode())
    }
}

fn list_id(branch: Option<&str>, search: Option<&str>) -> String {
    digest([branch.unwrap_or_default(), search.unwrap_or_default()])[..LIST_ID_CHARS].into()
}

pub(super) async fn page(State(app): State<App>, context: PageContext, mut params: Params) -> PageResult {
    let picked = [params.get("from")?, params.get("to")?];
    if params.flag("compare")? {
        let comparison = Params::default()
            .with_optional("from", picked[0].as_deref())
            .with_optional("to", picked[1].as_deref())
            .with_optional("stat", params.get("stat")?.as_deref());
        return context.redirect(&format!("/compare{}", comparison.encode()));
    }
    let branch = params.get("branch")?;
    let search = params.get("q")?;
    if params.get(LIST_ID)?.is_some_and(|id| id != list_id(branch.as_deref(), search.as_deref())) {
        params = params.without("skip");
    }
    let params = params.without(LIST_ID);
    let query = HistoryQuery {
        metric_name: params.get("stat")?,
        branch,
        search,
        skip: params.count("skip")?.unwrap_or(0),
        limit: params.limit()?.clamp(1, MOST_PAGE_COMMITS),
    };
    let page = history::history_page(&app.tracker, &context.project, &query).await?;
    render(StatusCode::OK, || {
        let mut columns = Vec::new();
        for stream in &page.streams {
            let params =
                format!("&amp;config={}&amp;machine={}", encode_value(&stream.config), encode_value(&stream.machine));
            columns.push((stream.to_string(), if page.streams.len() > 1 { params } else { String::new() }));
        }
        let metric_name = page.metric_name.clone().unwrap_or_default();
        Ok(HistoryTemplate { context, params, query, metric_name, page, picked, columns })
    })
    .await
}
