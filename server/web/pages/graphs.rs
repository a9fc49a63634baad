//! `/{project}/graphs`: one metric along the tracked branch, in a graph for each benchmark.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use askama::Template;
use axum::extract::State;
use axum::http::StatusCode;

use super::context::PageContext;
use super::response::{PageResult, render};
use crate::model::{ChangeKind, Graph, Mark, short_hash};
use crate::report::words::count;
use crate::report::{self, words};
use crate::tracker::history::{self, GRAPHS_PER_PAGE, GraphQuery, Graphs};
use crate::web::app::App;
use crate::web::params::{Params, encode_value};

const DEFAULT_COMMITS: usize = 1000;
/// The value and the label of each choice of how many commits to show.
const RANGES: [(&str, &str); 4] =
    [("100", "last 100"), ("1000", "last 1,000"), ("10000", "last 10,000"), ("all", "all")];
/// How many changes are listed under a graph, if the page has several graphs.
const LISTED_MARKS: usize = 3;
/// How many changes are listed under a graph that has the page to itself.
const LISTED_MARKS_ALONE: usize = 30;
const TOOLTIP_SUBJECT_CHARS: usize = 80;
/// Relative values are sent with six decimals, which keeps the page small.
const RELATIVE_SCALE: f64 = 1e6;

#[derive(Template)]
#[template(path = "graphs.html")]
struct GraphsTemplate {
    context: PageContext,
    query: GraphQuery,
    /// The request's parameters, with the metric and the stream filled in.
    params: Params,
    graphs: Option<Graphs>,
    figures: Vec<GraphFigure>,
    /// JSON for the script, which maps a position in the mainline to the commit's hash, subject and date.
    commits: String,
}

struct GraphFigure {
    graph: Graph,
    svg: String,
    /// JSON for the script, which holds each point's pixel, position in the mainline and value.
    points: String,
    size: (i32, i32),
    /// The horizontal position of each of the graph's marks.
    mark_columns: Vec<i32>,
}

impl GraphFigure {
    fn new(graph: Graph, graphs: &Graphs, is_alone: bool) -> Result<GraphFigure> {
        let drawing = report::graph(&graph, graphs.length, &graphs.commits, is_alone)?;
        let points = graph.points.iter().zip(&drawing.pixels);
        let round =
            |value: f64| if graph.is_relative { (value * RELATIVE_SCALE).round() / RELATIVE_SCALE } else { value };
        let points = Vec::from_iter(points.map(|(point, (x, y))| (x, y, point.position, round(point.value))));
        Ok(GraphFigure {
            points: serde_json::to_string(&points)?,
            svg: drawing.svg,
            size: drawing.size,
            mark_columns: drawing.mark_columns,
            graph,
        })
    }
}

impl GraphsTemplate {
    fn new(
        context: PageContext,
        query: GraphQuery,
        mut params: Params,
        mut graphs: Option<Graphs>,
    ) -> Result<GraphsTemplate> {
        let mut figures = Vec::new();
        let mut commits = BTreeMap::new();
        if let Some(graphs) = &mut graphs {
            let is_alone = graphs.graphs.len() == 1;
            for graph in std::mem::take(&mut graphs.graphs) {
                figures.push(GraphFigure::new(graph, graphs, is_alone)?);
            }
            for (&position, commit) in graphs.commits.iter() {
                let subject = format!("{:.TOOLTIP_SUBJECT_CHARS$}", commit.subject.as_deref().unwrap_or_default());
                let date = commit.time.map(|time| time.strftime("%Y-%m-%d").to_string()).unwrap_or_default();
                commits.insert(position, [commit.hash.clone(), subject, date]);
            }
            params = params
                .with("stat", &graphs.metric_name)
                .with("config", &graphs.stream.config)
                .with("machine", &graphs.stream.machine);
        }
        Ok(GraphsTemplate { context, query, params, graphs, figures, commits: serde_json::to_string(&commits)? })
    }

    fn is_alone(&self) -> bool {
        self.figures.len() == 1
    }

    fn link(&self, key: &str, value: &str) -> String {
        self.params.clone().without("skip").with(key, value).encode()
    }

    fn link_without(&self, keys: &[&str]) -> String {
        self.params.clone().without_any(keys).encode()
    }

    fn zoomed_out(&self) -> String {
        self.link_without(&["from", "to"])
    }

    fn last(&self) -> String {
        if self.query.last == usize::MAX { "all".into() } else { self.query.last.to_string() }
    }

    /// Returns the address of the comparison page. A point or a mark adds its own commits to this address.
    fn comparison_link(&self) -> String {
        format!("compare{}", self.link_without(&["from", "to", "last", "skip", "benchmark", "relative"]))
    }

    fn is_usual_range(&self) -> bool {
        RANGES.iter().any(|(value, _)| *value == self.last())
    }

    fn mark_link(&self, mark: &Mark) -> String {
        let [from, to] = mark.commits.each_ref().map(|hash| encode_value(hash));
        format!("{}&from={from}&to={to}", self.comparison_link())
    }

    fn hidden_fields(&self, graphs: &Graphs) -> Vec<(String, String)> {
        let mut controlled = vec!["stat", "benchmark", "relative", "from", "to"];
        let optional = [
            ("last", self.query.from.is_none()),
            ("config", config_names(graphs).len() > 1),
            ("machine", machine_names(graphs).len() > 1),
        ];
        controlled.extend(optional.into_iter().filter(|(_, is_shown)| *is_shown).map(|(key, _)| key));
        self.params.hidden_fields(&controlled)
    }

    /// Returns the label and the address of the previous and the next page, where those exist.
    fn page_links(&self, graphs: &Graphs) -> Vec<(&'static str, String)> {
        let mut links = Vec::new();
        if self.query.benchmark.is_some() {
            return links;
        }
        if self.query.skip > 0 {
            let previous = self.query.skip.saturating_sub(GRAPHS_PER_PAGE);
            links.push(("Earlier benchmarks", self.link("skip", &previous.to_string())));
        }
        let next = self.query.skip.saturating_add(GRAPHS_PER_PAGE);
        if next < graphs.benchmarks.len() {
            links.push(("More benchmarks", self.link("skip", &next.to_string())));
        }
        links
    }

    fn listed_marks<'a>(&self, graph: &'a Graph) -> &'a [Mark] {
        let limit = if self.is_alone() { LISTED_MARKS_ALONE } else { LISTED_MARKS };
        &graph.marks[..graph.marks.len().min(limit)]
    }
}

/// Returns the configs of the chosen machine.
fn config_names(graphs: &Graphs) -> BTreeSet<&str> {
    graphs
        .streams
        .iter()
        .filter(|stream| stream.machine == graphs.stream.machine)
        .map(|stream| stream.config.as_str())
        .collect()
}

fn machine_names(graphs: &Graphs) -> BTreeSet<&str> {
    graphs.streams.iter().map(|stream| stream.machine.as_str()).collect()
}

fn mark_text(metric_name: &str, mark: &Mark) -> String {
    let amount = match mark.change {
        None if mark.has_risen => "from 0".into(),
        None => "to 0".into(),
        change => words::signed_percent(metric_name, change, mark.verdict),
    };
    match mark.kind {
        ChangeKind::Setup => "■ new setup".into(),
        ChangeKind::Drift => format!("drift {amount}"),
        ChangeKind::Step | ChangeKind::Failure => {
            format!("{} {amount}", if mark.has_risen { '▲' } else { '▼' })
        }
    }
}

pub(super) async fn page(State(app): State<App>, context: PageContext, params: Params) -> PageResult {
    let query = GraphQuery {
        metric_name: params.get("stat")?,
        config: params.get("config")?,
        machine: params.get("machine")?,
        benchmark: params.get("benchmark")?,
        from: params.get("from")?,
        to: params.get("to")?,
        last: match params.get("last")?.as_deref() {
            Some("all") => usize::MAX,
            _ => params.count("last")?.unwrap_or(DEFAULT_COMMITS),
        },
        skip: params.count("skip")?.unwrap_or(0),
        is_relative: params.flag("relative")?,
    };
    let graphs = history::graphs(&app.tracker, &context.project, &query).await?;
    render(StatusCode::OK, || GraphsTemplate::new(context, query, params, graphs)).await
}
