//! The graphs of one metric in one stream, over a range of the tracked branch.

use std::collections::{BTreeSet, HashMap};
use std::ops::{Range, RangeInclusive};

use anyhow::Result;

use super::{Service, compute};
use crate::analysis::metric_names_of;
use crate::analysis::trend::{PositionedValues, geomean_index, thin, with_bands};
use crate::model::{
    Catalog, Change, ChangeKind, Commit, ErrorCode, Graph, GraphPoint, Mark, Metric, Results, Stream, abridged_list,
    short_hash,
};
use crate::store::{PackedSeries, Project, RunHeader};

pub(crate) const GRAPHS_PER_PAGE: usize = 24;
/// The commits on either side of the range that its noise is taken from as well.
const MARGIN: usize = 64;
/// How many stretches a range is thinned to, for a graph that is alone on its page and for one of many.
const STRETCHES: [usize; 2] = [500, 200];
/// A graph marks only its largest changes.
const MARKS: usize = 30;
/// Beyond this many benchmarks times commits, there is no graph of the geomean.
const GEOMEAN_VALUES: usize = 3_000_000;
/// How many commits are looked at in one step back to the latest runs, and in all.
const STRIDE: usize = 16;
const REACH: usize = 4096;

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
    /// By place, those at the graphs' points and at the two ends.
    pub commits: HashMap<usize, Commit>,
    pub graphs: Vec<Graph>,
}

/// The commits that are read, and those of them that are shown.
struct Window {
    ids: Vec<i64>,
    shown: Range<usize>,
    /// For each id from the least on, its index in `ids`.
    indices: Vec<Option<u32>>,
    id_range: RangeInclusive<i64>,
}

impl Window {
    fn around(line: &[i64], shown: Range<usize>) -> Window {
        let start = shown.start.saturating_sub(MARGIN);
        let ids = line[start..line.len().min(shown.end + MARGIN)].to_vec();
        let [least, greatest] = [ids.iter().min(), ids.iter().max()].map(|id| id.copied().unwrap_or(0));
        let mut indices = vec![None; (greatest - least) as usize + 1];
        ids.iter().zip(0..).for_each(|(id, index)| indices[(id - least) as usize] = Some(index));
        Window { ids, shown: shown.start - start..shown.end - start, indices, id_range: least..=greatest }
    }

    fn index(&self, id: i64) -> Option<usize> {
        Some((*self.indices.get(usize::try_from(id - self.id_range.start()).ok()?)?)? as usize)
    }

    fn place(&self, id: i64) -> Option<usize> {
        self.index(id).filter(|index| self.shown.contains(index)).map(|index| index - self.shown.start)
    }

    fn values(&self, series: &PackedSeries) -> Result<PositionedValues> {
        let mut values = vec![None; self.ids.len()];
        series.unpack(|id, value| self.index(id).into_iter().for_each(|index| values[index] = value))?;
        Ok(values.into_iter().enumerate().filter_map(|(index, value)| Some((index, value?))).collect())
    }
}

/// What all the graphs of a page are made from.
struct Canvas {
    metric: Metric,
    window: Window,
    changes: Vec<([i64; 2], Change)>,
    stride: usize,
}

impl Canvas {
    /// With the ids of their commits, whose hashes are filled in later.
    fn marks(&self, benchmark: Option<&str>) -> Vec<([i64; 2], Mark)> {
        let mark = |(ids, found): &([i64; 2], Change)| {
            let (change, verdict) = match benchmark.filter(|_| found.kind != ChangeKind::Setup) {
                Some(name) => found
                    .benchmarks
                    .iter()
                    .find(|moved| moved.benchmark == name)
                    .map(|moved| (moved.delta.change, moved.delta.verdict))?,
                None => (found.change, found.verdict),
            };
            let places =
                [self.window.place(ids[0]).unwrap_or(0), self.window.place(ids[1]).filter(|&place| place > 0)?];
            Some((*ids, Mark { places, commits: Default::default(), kind: found.kind, change, verdict }))
        };
        let mut marks = Vec::from_iter(self.changes.iter().filter_map(mark));
        let size = |mark: &Mark| mark.change.map_or(f64::INFINITY, f64::abs);
        marks.sort_by(|a, b| size(&b.1).total_cmp(&size(&a.1)));
        marks.truncate(MARKS);
        marks
    }

    /// Nothing for a series without a value other than zero in the range.
    fn graph(
        &self,
        benchmark: Option<&str>,
        values: &PositionedValues,
        is_relative: bool,
    ) -> Option<(Graph, Vec<[i64; 2]>)> {
        let setups = self.changes.iter().filter(|(_, change)| change.kind == ChangeKind::Setup);
        let setups = BTreeSet::from_iter(setups.filter_map(|(ids, _)| self.window.index(ids[1])));
        let mut points = with_bands(self.metric, values, &Vec::from_iter(setups));
        points.retain(|point| self.window.shown.contains(&point.place));
        let first = points.iter().map(|point| point.value).find(|&value| value != 0.0)?;
        let scale = |value: f64| if is_relative { (value - first) / first.abs() } else { value };
        for GraphPoint { place, value, band } in &mut points {
            (*place, *value, *band) =
                (*place - self.window.shown.start, scale(*value), band.map(|band| band.map(scale)));
        }
        let (ids, marks): (_, Vec<Mark>) = self.marks(benchmark).into_iter().unzip();
        let points = thin(&points, self.stride, &Vec::from_iter(marks.iter().flat_map(|mark| mark.places)));
        Some((Graph { benchmark: benchmark.map(String::from), is_relative, points, marks }, ids))
    }
}

impl Service {
    /// None while nothing in the range is measured.
    pub(crate) async fn graphs(&self, project: &str, query: &GraphQuery) -> Result<Option<Graphs>> {
        let project = self.project(project).await?;
        let line = self.store.line(project.id).await?;
        let shown = self.graphed_range(&project, &line, query).await?;
        let latest = self.latest_names(&line[..shown.end], query).await?;
        let mut metric_names =
            Vec::from_iter(metric_names_of(latest.iter().map(|(_, names)| names)).into_iter().map(String::from));
        let Some(metric_name) =
            query.metric_name.as_deref().or(self.default_metric(&project.name, &metric_names)).map(String::from)
        else {
            return Ok(None);
        };
        metric_names.extend((!metric_names.contains(&metric_name)).then(|| metric_name.clone()));
        let streams = self.store.streams(project.id).await?;
        // Without a choice, the stream that says most about the metric.
        let names_of = |stream: &Stream| latest.iter().rfind(|(other, _)| other == stream).map(|(_, names)| names);
        let merit = |stream: &Stream| {
            names_of(stream).map(|names| (names.columns.contains_key(&metric_name), names.names.len()))
        };
        let selected = streams.iter().filter(|(stream, _)| stream.is_selected(&query.config, &query.machine));
        let Some((stream, id)) = selected.rev().max_by_key(|(stream, _)| merit(stream)).cloned() else {
            let known = abridged_list(streams.iter().map(|(stream, _)| stream));
            return Err(ErrorCode::NotFound.with_message(format!("config, machine: the project has only {known}")));
        };
        let names = names_of(&stream).into_iter().flat_map(|names| names.names.iter());
        let mut page = Graphs {
            benchmarks: names.map(|name| name.benchmark.clone()).collect(),
            streams: streams.into_iter().map(|(stream, _)| stream).collect(),
            length: shown.len(),
            commits: HashMap::new(),
            graphs: Vec::new(),
            unit: project.catalog.unit(&metric_name).map(String::from),
            metric_name,
            metric_names,
            stream,
        };
        self.draw(&mut page, id, Window::around(&line, shown), query, &project.catalog).await?;
        Ok(Some(page))
    }

    async fn graphed_range(&self, project: &Project, line: &[i64], query: &GraphQuery) -> Result<Range<usize>> {
        let mut ends = [None, None];
        for (end, (field, revision)) in ends.iter_mut().zip([("from", &query.from), ("to", &query.to)]) {
            let Some(revision) = revision else { continue };
            let found = self.resolve(project, line, revision).await?;
            let hash = short_hash(&found.commit.hash);
            let aside = || {
                ErrorCode::Invalid
                    .with_message(format!("{field}: {hash} is not on the tracked branch, which graphs follow"))
            };
            *end = Some(line.iter().rposition(|&id| id == found.id).ok_or_else(aside)?);
        }
        Ok(match (ends[0], ends[1].map_or(line.len(), |to| to + 1)) {
            (Some(from), end) => from.min(end - 1)..end.max(from + 1),
            (None, end) => end.saturating_sub(query.last.max(1))..end,
        })
    }

    /// The names of the benchmarks and metrics in the last runs among `commits`, oldest first.
    async fn latest_names(&self, commits: &[i64], query: &GraphQuery) -> Result<Vec<(Stream, Results)>> {
        let is_selected = |head: &RunHeader| head.stream.is_selected(&query.config, &query.machine);
        let (mut heads, mut is_found) = (Vec::new(), false);
        for batch in commits.rchunks(STRIDE).take(REACH / STRIDE) {
            let mut older = self.store.heads(batch).await?;
            is_found |= older.iter().any(is_selected);
            // The chosen stream may lag far behind the others.
            older.retain(|head| heads.len() < STRIDE || is_selected(head));
            heads.splice(..0, older);
            if heads.len() >= STRIDE && is_found {
                break;
            }
        }
        let names = self.names_by_shape(&heads).await?;
        let last: HashMap<(&Stream, i64), usize> =
            heads.iter().map(|head| (&*head.stream, head.shape)).zip(0..).collect();
        let distinct = BTreeSet::from_iter(last.into_values()).into_iter().map(|index| &heads[index]);
        Ok(distinct.map(|head| (Stream::clone(&head.stream), names[&head.shape].clone())).collect())
    }

    async fn draw(
        &self,
        page: &mut Graphs,
        stream: i64,
        window: Window,
        query: &GraphQuery,
        catalog: &Catalog,
    ) -> Result<()> {
        let (count, is_relative) = (page.benchmarks.len(), query.is_relative);
        let has_geomean =
            query.benchmark.is_none() && query.skip == 0 && count > 1 && count * page.length <= GEOMEAN_VALUES;
        let read = match &query.benchmark {
            Some(benchmark) => vec![benchmark.clone()],
            None if has_geomean => page.benchmarks.clone(),
            None => page.benchmarks.iter().skip(query.skip).take(GRAPHS_PER_PAGE).cloned().collect(),
        };
        let (series, changes) = tokio::try_join!(
            self.store.packed_series((stream, &page.metric_name), &read, window.id_range.clone(), catalog),
            self.store.changes_within((stream, &page.metric_name), window.id_range.clone())
        )?;
        let stride = page.length.div_ceil(STRETCHES[usize::from(read.len() > 1)]).max(1);
        let canvas = Canvas { metric: catalog.metric(&page.metric_name), window, changes, stride };
        let drawn = compute(move || {
            let values = series.iter().map(|series| canvas.window.values(series)).collect::<Result<Vec<_>>>()?;
            let geomean = has_geomean.then(|| geomean_index(&values, canvas.window.ids.len()));
            let own = read.iter().zip(&values).take(GRAPHS_PER_PAGE);
            let own = own.filter_map(|(name, values)| canvas.graph(Some(name), values, is_relative));
            let graphs =
                Vec::from_iter(geomean.and_then(|index| canvas.graph(None, &index, true)).into_iter().chain(own));
            Ok((graphs, canvas.window))
        });
        let (graphs, window) = drawn.await?;

        let places = graphs.iter().flat_map(|(graph, _)| &graph.points).map(|point| point.place);
        let places = BTreeSet::from_iter(places.chain([0, page.length.saturating_sub(1)]));
        let id_at = |place: &usize| window.ids.get(window.shown.start + place).copied();
        let ids = places.iter().filter_map(id_at).chain(graphs.iter().flat_map(|(_, ids)| ids.concat()));
        let commits = self.store.commits(&Vec::from_iter(BTreeSet::from_iter(ids))).await?;
        let mut commits: HashMap<i64, Commit> = commits.into_iter().map(|stored| (stored.id, stored.commit)).collect();
        for (mut graph, ids) in graphs {
            graph
                .marks
                .iter_mut()
                .zip(ids)
                .for_each(|(mark, ids)| mark.commits = ids.map(|id| commits[&id].hash.clone()));
            page.graphs.push(graph);
        }
        page.commits = places.into_iter().filter_map(|place| Some((place, commits.remove(&id_at(&place)?)?))).collect();
        Ok(())
    }
}
