//! `/{project}/graphs`: one metric along the tracked branch, in a graph for each benchmark.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use askama::Template;
use axum::extract::State;
use axum::http::StatusCode;

use super::{Frame, Page, render};
use crate::model::{ChangeKind, Graph, Mark, short_hash};
use crate::report::words::count;
use crate::report::{self, words};
use crate::service::{GRAPHS_PER_PAGE, GraphQuery, Graphs};
use crate::web::App;
use crate::web::params::Params;

const DEFAULT_COMMITS: usize = 1000;
const RANGES: [(&str, &str); 4] =
    [("100", "last 100"), ("1000", "last 1,000"), ("10000", "last 10,000"), ("all", "all")];
/// How many of its changes are listed under a graph among others, and under one that is alone.
const LISTED_MARKS: [usize; 2] = [3, 30];

#[derive(Template)]
#[template(path = "graphs.html")]
struct GraphsPage {
    frame: Frame,
    query: GraphQuery,
    /// The request's, with the metric and the stream pinned.
    params: Params,
    graphs: Option<Graphs>,
    figures: Vec<Figure>,
    /// For the script: by place, a commit's hash, subject and date.
    commits: String,
}

struct Figure {
    graph: Graph,
    svg: String,
    /// For the script: each point's pixel, place and value.
    points: String,
}

impl Figure {
    fn of(graph: Graph, graphs: &Graphs, is_alone: bool) -> Result<Figure> {
        let drawing = report::graph(&graph, graphs.length, &graphs.commits, is_alone)?;
        let points = graph.points.iter().zip(&drawing.pixels);
        let round = |value: f64| if graph.is_relative { (value * 1e6).round() / 1e6 } else { value };
        let points = Vec::from_iter(points.map(|(point, (x, y))| (x, y, point.place, round(point.value))));
        Ok(Figure { points: serde_json::to_string(&points)?, svg: drawing.svg, graph })
    }
}

impl GraphsPage {
    fn of(frame: Frame, query: GraphQuery, mut params: Params, mut graphs: Option<Graphs>) -> Result<GraphsPage> {
        let (mut figures, mut commits) = (Vec::new(), BTreeMap::new());
        if let Some(graphs) = &mut graphs {
            let is_alone = graphs.graphs.len() == 1;
            for graph in std::mem::take(&mut graphs.graphs) {
                figures.push(Figure::of(graph, graphs, is_alone)?);
            }
            commits.extend(graphs.commits.iter().map(|(&place, commit)| {
                let date = commit.time.map(|time| time.strftime("%Y-%m-%d").to_string()).unwrap_or_default();
                (place, [commit.hash.clone(), format!("{:.80}", commit.subject.as_deref().unwrap_or_default()), date])
            }));
            params = params
                .with("stat", &graphs.metric_name)
                .with("config", &graphs.stream.config)
                .with("machine", &graphs.stream.machine);
        }
        Ok(GraphsPage { frame, query, params, graphs, figures, commits: serde_json::to_string(&commits)? })
    }

    fn is_alone(&self) -> bool {
        self.figures.len() == 1
    }

    fn link(&self, key: &str, value: &str) -> String {
        self.params.clone().without("skip").with(key, value).encode()
    }

    fn link_without(&self, keys: &[&str]) -> String {
        keys.iter().fold(self.params.clone(), |params, key| params.without(key)).encode()
    }

    fn zoomed_out(&self) -> String {
        self.link_without(&["from", "to"])
    }

    fn last(&self) -> String {
        if self.query.last == usize::MAX { "all".into() } else { self.query.last.to_string() }
    }

    /// The comparison that a point or a mark leads to, without its commits.
    fn comparison(&self) -> String {
        format!("compare{}", self.link_without(&["from", "to", "last", "skip", "benchmark", "relative"]))
    }

    fn pages(&self, graphs: &Graphs) -> Vec<(&'static str, String)> {
        let (skip, next) = (self.query.skip, self.query.skip.saturating_add(GRAPHS_PER_PAGE));
        let pages = [
            ("Earlier benchmarks", skip > 0, skip.saturating_sub(GRAPHS_PER_PAGE)),
            ("More benchmarks", next < graphs.benchmarks.len(), next),
        ];
        let pages = pages.into_iter().filter(|page| page.1 && self.query.benchmark.is_none());
        pages.map(|(name, _, skip)| (name, self.link("skip", &skip.to_string()))).collect()
    }

    fn listed<'a>(&self, graph: &'a Graph) -> &'a [Mark] {
        &graph.marks[..graph.marks.len().min(LISTED_MARKS[usize::from(self.is_alone())])]
    }
}

fn names(graphs: &Graphs) -> [BTreeSet<&str>; 2] {
    let streams = || graphs.streams.iter();
    [
        streams().map(|stream| stream.config.as_str()).collect(),
        streams().map(|stream| stream.machine.as_str()).collect(),
    ]
}

fn mark_text(metric_name: &str, mark: &Mark) -> String {
    let amount = mark.change.map_or("from 0".into(), |change| words::percent(metric_name, Some(change), mark.verdict));
    match mark.kind {
        ChangeKind::Setup => "■ new setup".into(),
        ChangeKind::Drift => format!("drift {amount}"),
        ChangeKind::Step => {
            format!("{} {amount}", if mark.change.is_some_and(|change| change < 0.0) { '▼' } else { '▲' })
        }
    }
}

pub(super) async fn page(State(app): State<App>, frame: Frame, params: Params) -> Page {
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
    let graphs = app.service.graphs(&frame.project, &query).await?;
    render(StatusCode::OK, || GraphsPage::of(frame, query, params, graphs)).await
}
