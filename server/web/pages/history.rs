//! `/{project}`: a branch's commits, each with what it did to one metric.

use askama::Template;
use axum::extract::State;
use axum::http::StatusCode;

use super::table::encode;
use super::{Frame, Page, render};
use crate::model::{Geomean, JobState, Stream, Verdict, short_hash};
use crate::report::words;
use crate::service::{HistoryPage, HistoryQuery, MOST_PAGE_COMMITS};
use crate::web::App;
use crate::web::params::Params;

#[derive(Template)]
#[template(path = "history.html")]
struct History {
    frame: Frame,
    params: Params,
    query: HistoryQuery,
    metric_name: String,
    page: HistoryPage,
}

impl History {
    fn percent(&self, geomean: &Geomean) -> String {
        let text = words::percent(&self.metric_name, geomean.change, geomean.verdict);
        if text.contains(|digit| ('1'..='9').contains(&digit)) { text } else { text.replace('-', "") }
    }

    /// Encoded once for all the cells of a row: the hash, and the address of its comparison, which needs no escaping.
    fn links(&self, hash: &str) -> (String, String) {
        let hash = encode(hash);
        let link = format!("{}/compare?to={hash}&amp;stat={}", self.frame.base, encode(&self.metric_name));
        (hash, link)
    }

    /// A comparison of a branch's commit starts where the branch did, unless it is told the run before.
    fn base(&self, row: &usize, column: &usize) -> Option<&str> {
        let is_needed = !self.page.is_tracked && self.query.search.is_none();
        let mut older = self.page.rows[row + 1..].iter().take_while(|_| is_needed);
        older.find(|older| older.cells[*column].is_some()).map(|older| older.commit.hash.as_str())
    }

    /// Where the commit before has other runs but not this one, a comparison finds this one's base only if it is alone.
    fn stream(&self, row: &usize, column: &usize) -> String {
        let is_skipped = |cells: &[Option<_>]| cells[*column].is_none() && cells.iter().any(Option::is_some);
        if !self.page.rows.get(row + 1).is_some_and(|older| is_skipped(&older.cells)) {
            return String::new();
        }
        let Stream { config, machine } = &self.page.streams[*column];
        format!("&config={}&machine={}", encode(config), encode(machine))
    }

    fn newer(&self) -> Option<String> {
        let skip = self.query.skip.saturating_sub(self.query.limit).to_string();
        (self.query.skip > 0).then(|| self.params.clone().with("skip", &skip).encode())
    }

    fn older(&self) -> Option<String> {
        let skip = self.query.skip.saturating_add(self.query.limit).to_string();
        self.page.has_older.then(|| self.params.clone().with("stat", &self.metric_name).with("skip", &skip).encode())
    }
}

pub(super) async fn page(State(app): State<App>, frame: Frame, params: Params) -> Page {
    let query = HistoryQuery {
        metric_name: params.get("stat")?,
        branch: params.get("branch")?,
        search: params.get("q")?,
        skip: params.count("skip")?.unwrap_or(0),
        limit: params.limit()?.clamp(1, MOST_PAGE_COMMITS),
    };
    let page = app.service.history(&frame.project, &query).await?;
    render(StatusCode::OK, || {
        Ok(History { frame, params, query, metric_name: page.metric_name.clone().unwrap_or_default(), page })
    })
    .await
}
