//! `/{project}/changes`: where the tracked branch changed a metric, and how far bisection has narrowed that.

use askama::Template;
use axum::extract::State;
use axum::http::StatusCode;

use super::{Page, render};
use crate::model::{short_hash, some_of};
use crate::protocol::{ChangeList, ListedChange, MovedIn};
use crate::report::words;
use crate::web::App;
use crate::web::extract::{Params, Segments};

#[derive(Template)]
#[template(path = "changes.html")]
struct Changes {
    project: String,
    list: ChangeList,
    /// The query for a longer list, if this one may be cut short.
    more: Option<String>,
}

impl Changes {
    fn percent(&self, change: &ListedChange) -> String {
        words::percent(&change.stat, change.change, change.verdict)
    }

    fn benchmarks(&self, change: &ListedChange) -> String {
        let has_configs = change.benchmarks.iter().any(|row| row.config != change.benchmarks[0].config);
        some_of(change.benchmarks.iter().map(|MovedIn { moved, config, .. }| {
            let amount = match moved.delta.change {
                None => "from 0".into(),
                ratio => words::percent(&change.stat, ratio, moved.delta.verdict),
            };
            format!("{}{} {amount}", moved.benchmark, if has_configs { format!(" ({config})") } else { String::new() })
        }))
    }
}

pub(super) async fn page(State(app): State<App>, Segments(project): Segments<String>, params: Params) -> Page {
    let query = params.changes_query()?;
    let list = app.service.changes(&project, &query).await?;
    let longer = query.limit.saturating_mul(4).to_string();
    let more = (list.changes.len() == query.limit).then(|| params.with("limit", &longer).encode());
    render(StatusCode::OK, || Ok(Changes { project, list, more })).await
}
