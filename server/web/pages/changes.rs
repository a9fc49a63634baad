//! `/{project}/changes`: the commits at which a metric changed, as a list to triage and as a feed.

use std::cmp::Ordering;
use std::collections::BTreeSet;

use anyhow::Result;
use askama::Template;
use axum::body::Body;
use axum::extract::State;
use axum::http::{StatusCode, header};
use axum::response::IntoResponse;
use jiff::Timestamp;

use super::session::read_form;
use super::{Frame, Page, render};
use crate::model::{ChangeKind, DEFAULT_NAME, ErrorCode, TriageState, Verdict, abridged_list, short_hash};
use crate::protocol::{ListedChange, StreamBenchmarkChange, TriageRequest};
use crate::report::words::count;
use crate::report::{printable, words};
use crate::service::{ChangedCommit, ChangedCommits, TRIAGED_AT_ONCE, TriageQuery};
use crate::web::App;
use crate::web::params::Params;

/// How many of a commit's metrics are listed.
const LISTED_METRICS: usize = 20;

#[derive(Template)]
#[template(path = "changes.html")]
struct Changes {
    frame: Frame,
    params: Params,
    query: TriageQuery,
    list: ChangedCommits,
}

impl Changes {
    fn with_state(&self, state: &str) -> String {
        let params = self.params.clone().without("until").without("state");
        if state.is_empty() { params } else { params.with("state", state) }.encode()
    }

    fn is_filtered(&self) -> bool {
        let TriageQuery { changes, state, only_watched } = &self.query;
        state.is_some()
            || *only_watched
            || [&changes.metric_name, &changes.config, &changes.machine, &changes.until]
                .iter()
                .any(|part| part.is_some())
    }
}

fn amount(change: &ListedChange) -> String {
    match change.change.filter(|change| *change != 0.0) {
        None => format!(
            "in {}",
            count(BTreeSet::from_iter(change.benchmarks.iter().map(|row| &row.moved.benchmark)).len(), "benchmark")
        ),
        ratio => words::percent(&change.metric_name, ratio, change.verdict),
    }
}

fn benchmarks(change: &ListedChange) -> String {
    let has_configs = change.benchmarks.iter().any(|row| row.config != DEFAULT_NAME);
    // Of hundreds, only the few that are named are put into words.
    abridged_list(change.benchmarks.iter().map(|StreamBenchmarkChange { moved, config, .. }| {
        std::fmt::from_fn(move |f| {
            let amount = match moved.delta.change {
                None => "from 0".into(),
                ratio => words::percent(&change.metric_name, ratio, moved.delta.verdict),
            };
            if has_configs {
                write!(f, "{} ({config}) {amount}", moved.benchmark)
            } else {
                write!(f, "{} {amount}", moved.benchmark)
            }
        })
    }))
}

/// Why the commit may not be the cause.
fn uncertainty(change: &ListedChange) -> Option<String> {
    match (change.kind, change.between) {
        (ChangeKind::Drift, between) => Some(format!("drift over {}", count(between + 1, "commit"))),
        (_, 0) => None,
        (_, between) => Some(format!("or {between} before it")),
    }
}

fn comparison(change: &ListedChange) -> String {
    let params = Params::default().with("from", &change.from).with("to", &change.to);
    format!(
        "/compare{}",
        if change.metric_name.is_empty() { params } else { params.with("stat", &change.metric_name) }.encode()
    )
}

fn read_query(params: &Params) -> Result<TriageQuery> {
    let mut changes = params.changes_query()?;
    (changes.until, changes.limit) = (params.get("until")?, changes.limit.clamp(1, TRIAGED_AT_ONCE));
    Ok(TriageQuery { changes, state: params.choice("state")?, only_watched: params.flag("watched")? })
}

pub(super) async fn page(State(app): State<App>, frame: Frame, params: Params) -> Page {
    let query = read_query(&params)?;
    let mut list = app.service.changed_commits(&frame.project, &query).await?;
    list.commits.sort_by(|a, b| b.urgency().partial_cmp(&a.urgency()).unwrap_or(Ordering::Equal));
    render(StatusCode::OK, || Ok(Changes { frame, params, query, list })).await
}

/// The form is posted to the list's own address, and leads back to it.
pub(super) async fn triage(State(app): State<App>, frame: Frame, params: Params, body: Body) -> Page {
    let (principal, form) = read_form(&app, &frame, body).await?;
    let (commits, state) = (form.all("commit")?, form.choice("state")?);
    if commits.is_empty() {
        return Err(ErrorCode::Invalid.with_message("tick the commits to triage first").into());
    }
    // Only the button that saves a note can blank one.
    let note = form.get("note")?.or(state.is_none().then(String::new));
    app.service.set_triage(principal, &frame.project, TriageRequest { commits, state, note }).await?;
    frame.redirect(&format!("/changes{}", params.encode()))
}

#[derive(Template)]
#[template(path = "changes.xml")]
struct Feed {
    frame: Frame,
    query: String,
    updated: Timestamp,
    commits: Vec<ChangedCommit>,
}

fn line(change: &ListedChange) -> String {
    format!("{} {} {}", change.metric_name, change.verdict.as_str(), amount(change))
}

fn entry_title(commit: &ChangedCommit) -> String {
    let lead = commit.lead();
    let place = uncertainty(lead).unwrap_or_else(|| format!("{:.200}", lead.subject.as_deref().unwrap_or_default()));
    let caveat = if lead.unverified { " (unverified)" } else { "" };
    format!("{} at {} {place}{caveat}", line(lead), short_hash(&lead.to))
}

fn entry_text(ChangedCommit { changes, triage }: &ChangedCommit) -> String {
    let lines = changes.iter().take(LISTED_METRICS).map(|change| format!("{}: {}.", line(change), benchmarks(change)));
    let rest = (changes.len() > LISTED_METRICS).then(|| format!("And {} more.", changes.len() - LISTED_METRICS));
    Vec::from_iter(lines.chain(rest).chain([format!("State: {}. {}", triage.state.as_str(), triage.note)])).join("\n")
}

pub(super) async fn feed(State(app): State<App>, frame: Frame, params: Params) -> Page {
    let commits = app.service.changed_commits(&frame.project, &read_query(&params)?).await?.commits;
    let updated = commits.iter().map(|commit| commit.triage.time).max().unwrap_or_default();
    let query = params.without("token").encode().trim_end_matches('?').into();
    let text = Feed { frame, query, updated, commits }.render().map_err(anyhow::Error::from)?;
    // XML has no way to write these.
    let text = printable(&text).replace(['\u{FFFE}', '\u{FFFF}'], "");
    Ok(([(header::CONTENT_TYPE, "application/atom+xml; charset=utf-8")], text).into_response())
}
