//! The graphs of one metric in one stream, over a range of the mainline.

use std::collections::{BTreeSet, HashMap};
use std::ops::Range;

use anyhow::Result;

use super::graph_drawing::{DrawnGraph, GraphDrawer, GraphedCommits};
use super::page::names_by_shape;
use crate::analysis::metric_names_of;
use crate::analysis::trend::geomean_index;
use crate::model::{Commit, CommitId, ErrorCode, Graph, Results, Stream, StreamId, short_hash};
use crate::tracker::changes;
use crate::tracker::commits::{self, Mainline};
use crate::tracker::context::{Tracker, compute};
use crate::tracker::projects::{self, Project};
use crate::tracker::runs::{self, RunHeader};
use crate::tracker::series::{self, SeriesSource};

pub(crate) const GRAPHS_PER_PAGE: usize = 24;
/// Into how many buckets the points of a graph are thinned, if the graph is alone on its page or one of many.
const BUCKETS_IF_ALONE: usize = 500;
const BUCKETS_AMONG_MANY: usize = 200;
/// If the benchmarks times the commits are more than this, there is no graph of the geomean.
const MOST_GEOMEAN_VALUES: usize = 3_000_000;
/// The search for the latest runs goes back in steps, until it has found this many runs.
const LATEST_RUNS: usize = 16;
const COMMITS_PER_STEP: usize = 16;
const LOOKBACK_COMMITS: usize = 4096;

#[derive(Clone)]
pub(crate) struct GraphQuery {
    pub metric_name: Option<String>,
    pub config: Option<String>,
    pub machine: Option<String>,
    pub benchmark: Option<String>,
    pub from: Option<String>,
    pub to: Option<String>,
    /// How many commits to show if there is no `from`.
    pub last: usize,
    /// How many benchmarks to pass over.
    pub skip: usize,
    pub is_relative: bool,
}

pub(crate) struct Graphs {
    pub metric_name: String,
    pub unit: Option<String>,
    pub metric_names: Vec<String>,
    pub stream: Stream,
    pub streams: Vec<Stream>,
    pub benchmarks: Vec<String>,
    /// How many commits the range has.
    pub length: usize,
    /// The commits at the graphs' points and at the two ends of the range, by position.
    pub commits: HashMap<usize, Commit>,
    pub graphs: Vec<Graph>,
}

/// Returns `None` while nothing in the range is measured.
pub(crate) async fn graphs(tracker: &Tracker, project: &str, query: &GraphQuery) -> Result<Option<Graphs>> {
    let project = projects::get(tracker, project).await?;
    let mainline = commits::cached_mainline(tracker, project.id).await?;
    let shown = shown_range(tracker, &project, &mainline, query).await?;
    let streams = runs::sql::streams(tracker.reader(), project.id).await?;
    let query = &with_known_stream(query, &streams);
    let latest = latest_names(tracker, &mainline[..shown.end], query).await?;
    let mut metric_names =
        Vec::from_iter(metric_names_of(latest.iter().map(|(_, names)| names)).into_iter().map(String::from));
    let default_metric = projects::default_metric(tracker, &project.name, &metric_names);
    let Some(metric_name) = query.metric_name.as_deref().or(default_metric).map(String::from) else { return Ok(None) };
    if !metric_names.contains(&metric_name) {
        metric_names.push(metric_name.clone());
    }

    // Among the selected streams, the best one has the metric and the most benchmarks. A tie goes to the first.
    let names_of = |stream: &Stream| latest.iter().rfind(|(other, _)| other == stream).map(|(_, names)| names);
    let merit =
        |stream: &Stream| names_of(stream).map(|names| (names.columns.contains_key(&metric_name), names.names.len()));
    let selected = streams.iter().filter(|(stream, _)| stream.is_selected(&query.config, &query.machine));
    let Some((stream, stream_id)) = selected.rev().max_by_key(|(stream, _)| merit(stream)).cloned() else {
        return Ok(None);
    };
    let rows = names_of(&stream).into_iter().flat_map(|names| names.names.iter());
    let benchmarks = Vec::from_iter(rows.map(|row| row.benchmark.clone()));

    let length = shown.len();
    let source =
        SeriesSource { stream: stream_id, metric_name: &metric_name, metric: project.catalog.metric(&metric_name) };
    let (drawn, graphed) =
        draw_graphs(tracker, source, &benchmarks, GraphedCommits::around(&mainline, shown), length, query).await?;
    let (graphs, commits) = add_commits(tracker, drawn, &graphed, length).await?;
    Ok(Some(Graphs {
        unit: project.catalog.unit(&metric_name).map(String::from),
        streams: streams.into_iter().map(|(stream, _)| stream).collect(),
        metric_name,
        metric_names,
        stream,
        benchmarks,
        length,
        commits,
        graphs,
    }))
}

/// If no stream has the query's config and machine, drops the config, or else the machine, or else both.
fn with_known_stream(query: &GraphQuery, streams: &[(Stream, StreamId)]) -> GraphQuery {
    let GraphQuery { config, machine, .. } = query;
    let choices = [(config, machine), (&None, machine), (config, &None)];
    let known = choices
        .into_iter()
        .find(|(config, machine)| streams.iter().any(|(stream, _)| stream.is_selected(config, machine)));
    let (config, machine) = known.unwrap_or((&None, &None));
    GraphQuery { config: config.clone(), machine: machine.clone(), ..query.clone() }
}

async fn shown_range(
    tracker: &Tracker,
    project: &Project,
    mainline: &Mainline,
    query: &GraphQuery,
) -> Result<Range<usize>> {
    let from = position_of(tracker, project, mainline, "from", query.from.as_deref()).await?;
    let to = position_of(tracker, project, mainline, "to", query.to.as_deref()).await?;
    let end = to.map_or(mainline.len(), |to| to + 1);
    Ok(match from {
        // The two commits may be given in either order.
        Some(from) => from.min(end - 1)..end.max(from + 1),
        None => end.saturating_sub(query.last.max(1))..end,
    })
}

async fn position_of(
    tracker: &Tracker,
    project: &Project,
    mainline: &Mainline,
    field: &str,
    revision: Option<&str>,
) -> Result<Option<usize>> {
    let Some(revision) = revision else { return Ok(None) };
    let stored = commits::resolve(tracker, project, mainline, revision).await?;
    mainline.position(stored.id).map(Some).ok_or_else(|| {
        let hash = short_hash(&stored.commit.hash);
        ErrorCode::Invalid.with_message(format!("{field}: {hash} is not on the tracked branch, which graphs follow"))
    })
}

/// Returns the names of the benchmarks and metrics in the last runs among `commits`, oldest first.
async fn latest_names(tracker: &Tracker, commits: &[CommitId], query: &GraphQuery) -> Result<Vec<(Stream, Results)>> {
    let is_selected = |run: &RunHeader| run.stream.is_selected(&query.config, &query.machine);
    let mut latest: Vec<RunHeader> = Vec::new();
    for batch in commits.rchunks(COMMITS_PER_STEP).take(LOOKBACK_COMMITS / COMMITS_PER_STEP) {
        let mut older = runs::current_headers(tracker, batch).await?;
        if latest.len() >= LATEST_RUNS {
            // The search goes on only for the chosen stream, which may lag far behind the others.
            older.retain(is_selected);
        }
        latest.splice(..0, older);
        if latest.len() >= LATEST_RUNS && latest.iter().any(is_selected) {
            break;
        }
    }
    let names = names_by_shape(tracker, &latest).await?;
    let last_index_of_each =
        HashMap::<_, usize>::from_iter(latest.iter().map(|run| (&*run.stream, run.shape)).zip(0..));
    let distinct = BTreeSet::from_iter(last_index_of_each.into_values()).into_iter().map(|index| &latest[index]);
    Ok(distinct.map(|run| (Stream::clone(&run.stream), names[&run.shape].clone())).collect())
}

async fn draw_graphs(
    tracker: &Tracker,
    source: SeriesSource<'_>,
    all_benchmarks: &[String],
    commits: GraphedCommits,
    length: usize,
    query: &GraphQuery,
) -> Result<(Vec<DrawnGraph>, GraphedCommits)> {
    let is_first_page = query.benchmark.is_none() && query.skip == 0;
    let has_geomean = is_first_page && all_benchmarks.len() > 1 && all_benchmarks.len() * length <= MOST_GEOMEAN_VALUES;
    let benchmarks = match &query.benchmark {
        Some(benchmark) => vec![benchmark.clone()],
        None if has_geomean => all_benchmarks.to_vec(),
        None => all_benchmarks.iter().skip(query.skip).take(GRAPHS_PER_PAGE).cloned().collect(),
    };
    let (series, changes) = tokio::try_join!(
        series::load_benchmarks(tracker, source, &benchmarks, commits.id_range.clone()),
        changes::sql::within(tracker.reader(), source.stream, source.metric_name, commits.id_range.clone())
    )?;
    let buckets = if benchmarks.len() > 1 { BUCKETS_AMONG_MANY } else { BUCKETS_IF_ALONE };
    let drawer =
        GraphDrawer { metric: source.metric, commits, changes, commits_per_bucket: length.div_ceil(buckets).max(1) };
    let is_relative = query.is_relative;
    compute(move || {
        let values = series.iter().map(|series| drawer.commits.values_of(series)).collect::<Result<Vec<_>>>()?;
        let mut graphs = Vec::new();
        if has_geomean {
            graphs.extend(drawer.draw(None, &geomean_index(&values, drawer.commits.read_count()), true));
        }
        for (benchmark, values) in benchmarks.iter().zip(&values).take(GRAPHS_PER_PAGE) {
            graphs.extend(drawer.draw(Some(benchmark), values, is_relative));
        }
        Ok((graphs, drawer.commits))
    })
    .await
}

/// Fills in the hashes of the marks. Also returns the commits at the points and at the two ends, by position.
async fn add_commits(
    tracker: &Tracker,
    drawn: Vec<DrawnGraph>,
    graphed: &GraphedCommits,
    length: usize,
) -> Result<(Vec<Graph>, HashMap<usize, Commit>)> {
    let mut positions = BTreeSet::from([0, length.saturating_sub(1)]);
    let mut ids = BTreeSet::new();
    for DrawnGraph { graph, marked_commits } in &drawn {
        positions.extend(graph.points.iter().map(|point| point.position));
        ids.extend(marked_commits.iter().flatten());
    }
    ids.extend(positions.iter().filter_map(|&position| graphed.id_at(position)));
    let stored = commits::commits_by_id(tracker.reader(), &Vec::from_iter(ids)).await?;
    let mut by_id = HashMap::<_, _>::from_iter(stored.into_iter().map(|stored| (stored.id, stored.commit)));

    let mut graphs = Vec::new();
    for DrawnGraph { mut graph, marked_commits } in drawn {
        for (mark, ids) in graph.marks.iter_mut().zip(marked_commits) {
            mark.commits = ids.map(|id| by_id[&id].hash.clone());
        }
        graphs.push(graph);
    }
    let by_position =
        positions.into_iter().filter_map(|position| Some((position, by_id.remove(&graphed.id_at(position)?)?)));
    Ok((graphs, by_position.collect()))
}
