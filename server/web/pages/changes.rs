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

use super::context::PageContext;
use super::form::read_form;
use super::prose::{Inline, split_code};
use super::response::{PageResult, render};
use crate::model::{
    ChangeKind, DEFAULT_NAME, Delta, ErrorCode, Stream, TriageState, Verdict, abridged_list, short_hash,
};
use crate::protocol::{ListedChange, StreamBenchmarkChange, TriageRequest};
use crate::report::words::count;
use crate::report::{cause, printable, words};
use crate::tracker::explanations::{self, KnownCause};
use crate::tracker::triage::{self, ChangedCommit, ChangedCommits, TRIAGED_AT_ONCE, TriageQuery};
use crate::web::app::App;
use crate::web::params::Params;
use crate::web::site_url::SiteUrl;

/// How many of a commit's metrics are listed.
const LISTED_METRICS: usize = 20;
const FEED_SUBJECT_CHARS: usize = 200;

#[derive(Template)]
#[template(path = "changes.html")]
struct ChangesTemplate {
    context: PageContext,
    params: Params,
    query: TriageQuery,
    list: ChangedCommits,
    known_causes: Vec<KnownCause>,
}

impl ChangesTemplate {
    fn with_state(&self, state: &str) -> String {
        let params = self.params.clone().without("until").without("state");
        if state.is_empty() { params } else { params.with("state", state) }.encode()
    }

    fn is_filtered(&self) -> bool {
        let TriageQuery { changes, state, only_watched } = &self.query;
        state.is_some()
            || *only_watched
            || changes.metric_name.is_some()
            || changes.config.is_some()
            || changes.machine.is_some()
            || changes.until.is_some()
    }
}

/// Returns the geomean's change. If that is zero or missing, returns in how many benchmarks the metric moved.
fn amount(change: &ListedChange) -> String {
    if change.change.is_some_and(|ratio| ratio != 0.0) {
        return words::signed_percent(&change.metric_name, change.change, change.verdict);
    }
    let benchmarks = BTreeSet::from_iter(change.benchmarks.iter().map(|row| &row.moved.benchmark));
    format!("in {}", count(benchmarks.len(), "benchmark"))
}

/// Says which config the change's figure is of, and which benchmark moved most there.
fn whereabouts(change: &ListedChange) -> String {
    let Some(StreamBenchmarkChange { moved, config, machine }) = change.benchmarks.first() else {
        return String::new();
    };
    let streams = BTreeSet::from_iter(change.benchmarks.iter().map(|row| (&row.config, &row.machine))).len();
    let stream = Stream { config: config.clone(), machine: machine.clone() }.to_string();
    let mut parts = Vec::new();
    if change.kind == ChangeKind::Failure && streams > 1 {
        parts.push(format!("in {}", count(streams, "config")));
    } else if stream != DEFAULT_NAME {
        parts.push(format!("in {stream}"));
    }
    let differs_from_geomean = moved.delta.change.zip(change.change).is_none_or(|(own, all)| (own - all).abs() > 1e-9);
    if change.kind != ChangeKind::Failure && differs_from_geomean {
        parts.push(format!("most in {} ({})", moved.benchmark, amount_in(change, &moved.delta)));
    } else if change.benchmarks.iter().all(|row| row.moved.benchmark == moved.benchmark) {
        parts.push(format!("only in {}", moved.benchmark));
    }
    if change.kind != ChangeKind::Failure && streams > 1 {
        parts.push(format!("and in {}", count(streams - 1, "more config")));
    }
    parts.join(", ")
}

fn amount_in(change: &ListedChange, benchmark: &Delta) -> String {
    match benchmark.change {
        None if change.kind == ChangeKind::Failure => "fails".into(),
        None => "from 0".into(),
        ratio => words::signed_percent(&change.metric_name, ratio, benchmark.verdict),
    }
}

fn benchmarks(change: &ListedChange) -> String {
    let has_configs = change.benchmarks.iter().any(|row| row.config != DEFAULT_NAME);
    // There may be hundreds of benchmarks. `from_fn` formats only the few that the list names.
    abridged_list(change.benchmarks.iter().map(|StreamBenchmarkChange { moved, config, .. }| {
        std::fmt::from_fn(move |f| {
            let amount = amount_in(change, &moved.delta);
            if has_configs {
                write!(f, "{} ({config}) {amount}", moved.benchmark)
            } else {
                write!(f, "{} {amount}", moved.benchmark)
            }
        })
    }))
}

/// Says which earlier commits may be the cause too, if there are any.
fn other_suspects(change: &ListedChange) -> Option<String> {
    match (change.kind, change.between) {
        (ChangeKind::Drift, between) => Some(format!("drift over {}", count(between + 1, "commit"))),
        (_, 0) => None,
        (_, between) => Some(format!("or {between} before it")),
    }
}

fn comparison_link(change: &ListedChange) -> String {
    let mut params = Params::default().with("from", &change.from).with("to", &change.to);
    if !change.metric_name.is_empty() {
        params = params.with("stat", &change.metric_name);
    }
    format!("/compare{}", params.encode())
}

fn read_query(params: &Params) -> Result<TriageQuery> {
    let mut changes = params.changes_query()?;
    changes.until = params.get("until")?;
    changes.limit = changes.limit.clamp(1, TRIAGED_AT_ONCE);
    Ok(TriageQuery { changes, state: params.choice("state")?, only_watched: params.flag("watched")? })
}

pub(super) async fn page(State(app): State<App>, context: PageContext, params: Params) -> PageResult {
    let query = read_query(&params)?;
    let mut list = triage::changed_commits(&app.tracker, &context.project, &query).await?;
    list.commits.sort_by(|a, b| b.urgency().partial_cmp(&a.urgency()).unwrap_or(Ordering::Equal));
    let hashes = Vec::from_iter(list.commits.iter().map(|commit| commit.lead().to.as_str()));
    let known_causes = explanations::known_causes(&app.tracker, &context.project, &hashes).await?;
    render(StatusCode::OK, || Ok(ChangesTemplate { context, params, query, list, known_causes })).await
}

/// The form is posted to the list's own address, and redirects back to the list.
pub(super) async fn triage(State(app): State<App>, context: PageContext, params: Params, body: Body) -> PageResult {
    let (principal, form) = read_form(&app, &context, body).await?;
    let commits = form.all("commit")?;
    let state = form.choice("state")?;
    if commits.is_empty() {
        return Err(ErrorCode::Invalid.with_message("tick the commits to triage first").into());
    }
    let mut note = form.get("note")?;
    // An empty field never removes a note, because Enter on a ticked row sends one.
    if form.flag("remove_note")? {
        note = Some(String::new());
    } else if note.is_none() && state.is_none() {
        return Err(ErrorCode::Invalid.with_message("nothing was changed; type a note, or choose a state").into());
    }
    triage::set_triage(&app.tracker, principal, &context.project, TriageRequest { commits, state, note }).await?;
    context.redirect(&format!("/changes{}", params.encode()))
}

#[derive(Template)]
#[template(path = "changes.xml")]
struct FeedTemplate {
    context: PageContext,
    /// The project's address, which is a whole URL if the server has a public one.
    base: String,
    query: String,
    updated: Timestamp,
    commits: Vec<ChangedCommit>,
}

fn describe(change: &ListedChange) -> String {
    if change.kind == ChangeKind::Failure {
        return format!("new failure {}", amount(change));
    }
    format!("{} {} {}", change.metric_name, change.verdict.as_str(), amount(change))
}

fn entry_title(commit: &ChangedCommit) -> String {
    let lead = commit.lead();
    let subject = lead.subject.as_deref().unwrap_or_default();
    let cause = other_suspects(lead).unwrap_or_else(|| format!("{subject:.FEED_SUBJECT_CHARS$}"));
    let caveat = if lead.unverified { " (unverified)" } else { "" };
    format!("{} at {} {cause}{caveat}", describe(lead), short_hash(&lead.to))
}

fn entry_text(ChangedCommit { changes, triage, .. }: &ChangedCommit) -> String {
    let mut lines = Vec::new();
    for change in changes.iter().take(LISTED_METRICS) {
        lines.push(format!("{}: {}.", describe(change), benchmarks(change)));
    }
    if changes.len() > LISTED_METRICS {
        lines.push(format!("And {} more.", changes.len() - LISTED_METRICS));
    }
    if let Some(found) = changes.iter().find_map(|change| change.cause.as_ref()) {
        lines.extend(cause::sentences(found).into_iter().chain(found.link.clone()));
    }
    lines.push(format!("State: {}. {}", triage.state.as_str(), triage.note));
    lines.join("\n")
}

pub(super) async fn feed(State(app): State<App>, context: PageContext, site: SiteUrl, params: Params) -> PageResult {
    let mut commits = triage::changed_commits(&app.tracker, &context.project, &read_query(&params)?).await?.commits;
    for change in commits.iter_mut().flat_map(|commit| &mut commit.changes) {
        change.cause.iter_mut().for_each(|cause| site.complete(cause));
    }
    let updated = commits.iter().map(|commit| commit.triage.time).max().unwrap_or_default();
    let query = params.without("token").encode().trim_end_matches('?').into();
    let base = app.tracker.public_link(&format!("/{}", context.project)).unwrap_or_else(|| context.base.clone());
    let text = FeedTemplate { context, base, query, updated, commits }.render().map_err(anyhow::Error::from)?;
    // XML cannot represent control characters or these two code points.
    let text = printable(&text).replace(['\u{FFFE}', '\u{FFFF}'], "");
    Ok(([(header::CONTENT_TYPE, "application/atom+xml; charset=utf-8")], text).into_response())
}
