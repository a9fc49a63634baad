//! `/{project}`: a branch's commits, each with what it did to one metric.

use askama::Template;
use axum::extract::State;
use axum::http::StatusCode;

use super::context::PageContext;
use super::response::{PageResult, render};
use crate::model::{Geomean, JobState, Stream, Verdict, short_hash};
use crate::report::words;
use crate::tracker::history::{self, HistoryPage, HistoryQuery, MOST_PAGE_COMMITS};
use crate::web::app::App;
use crate::web::params::{Params, encode_value};

#[derive(Template)]
#[template(path = "history.html")]
struct HistoryTemplate {
    context: PageContext,
    params: Params,
    query: HistoryQuery,
    metric_name: String,
    page: HistoryPage,
}

impl HistoryTemplate {
    /// A change that rounds to zero is shown without its minus sign.
    fn percent(&self, geomean: &Geomean) -> String {
        let text = words::percent(&self.metric_name, geomean.change, geomean.verdict);
        if text.contains(|digit| ('1'..='9').contains(&digit)) { text } else { text.replace('-', "") }
    }

    /// Returns the percent-encoded hash and the address of the commit's comparison. All cells of a row share these two
    /// texts, which are already safe in HTML.
    fn links(&self, hash: &str) -> (String, String) {
        let hash = encode_value(hash);
        let link = format!("{}/compare?to={hash}&amp;stat={}", self.context.base, encode_value(&self.metric_name));
        (hash, link)
    }

    /// Returns the base that a cell's link must name. By default, a commit outside the mainline is compared with the
    /// commit where its branch began, but the cell shows the difference from the previous run.
    fn explicit_base(&self, row: &usize, column: &usize) -> Option<&str> {
        if self.page.is_tracked || self.query.search.is_some() {
            return None;
        }
        let previous = self.page.rows[row + 1..].iter().find(|older| older.cells[*column].is_some())?;
        Some(previous.commit.hash.as_str())
    }

    /// Returns the parameters that limit a cell's link to the cell's stream. They are needed if the previous commit has
    /// runs only in other streams, because a comparison of all streams would take that commit as its base.
    fn stream_params(&self, row: &usize, column: &usize) -> String {
        let has_only_other_streams =
            |cells: &[Option<_>]| cells[*column].is_none() && cells.iter().any(Option::is_some);
        if !self.page.rows.get(row + 1).is_some_and(|older| has_only_other_streams(&older.cells)) {
            return String::new();
        }
        let Stream { config, machine } = &self.page.streams[*column];
        format!("&config={}&machine={}", encode_value(config), encode_value(machine))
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

pub(super) async fn page(State(app): State<App>, context: PageContext, params: Params) -> PageResult {
    let query = HistoryQuery {
        metric_name: params.get("stat")?,
        branch: params.get("branch")?,
        search: params.get("q")?,
        skip: params.count("skip")?.unwrap_or(0),
        limit: params.limit()?.clamp(1, MOST_PAGE_COMMITS),
    };
    let page = history::history_page(&app.tracker, &context.project, &query).await?;
    render(StatusCode::OK, || {
        Ok(HistoryTemplate { context, params, query, metric_name: page.metric_name.clone().unwrap_or_default(), page })
    })
    .await
}
