//! The history's cells: each run against the one before it in its stream. Where the runs are of one kind, the series
//! hold all that is needed. The other cells are whole comparisons, which take some twenty times as long.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use anyhow::Result;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::ancestry::{HISTORY_COMMITS, noise_window};
use super::compare::{measured, prefer_like};
use super::{Service, compute};
use crate::analysis::{self, HISTORY_RUNS, LEAST_HISTORY_RUNS, NoiseHistory, Pair, UniformRuns};
use crate::model::{Catalog, CompareOptions, Geomean, Metric, Results, RunStatus, Setup, Stream};
use crate::store::{Fingerprint, Part, RunHeader};

/// Listed commits this close together share the runs that their noise is taken from.
const NEAR_COMMITS: usize = 32;

pub(crate) struct Cell {
    pub has_base: bool,
    pub geomean: Option<Geomean>,
    pub failed_benchmarks: usize,
}

/// The runs of one stream along some neighbouring commits, and before them those that give them their noise.
pub(super) struct Track {
    pub stream: Stream,
    id: i64,
    /// Each run's place on the line, its commit and its kind.
    runs: Vec<(usize, i64, Fingerprint)>,
    first_shown: usize,
}

/// What a page lists.
pub(super) struct Listing<'a> {
    pub line: &'a [i64],
    /// Ascending.
    pub positions: &'a [usize],
    pub tracks: Vec<Track>,
    /// Among them is a run of every kind that is listed.
    pub samples: Vec<RunHeader>,
}

/// By stream and place on the line.
pub(super) type Cells = BTreeMap<Stream, FxHashMap<usize, Cell>>;

fn stretches(positions: &[usize]) -> impl Iterator<Item = (usize, usize)> + Send {
    Vec::from_iter(positions.chunk_by(|a, b| b - a <= NEAR_COMMITS).map(|near| (near[0], near[near.len() - 1])))
        .into_iter()
}

impl Track {
    fn shown(&self) -> &[(usize, i64, Fingerprint)] {
        &self.runs[self.first_shown..]
    }

    /// `values` are each benchmark's, for every run.
    fn cells(
        &self,
        metric_name: &str,
        metric: Metric,
        values: &[Vec<f64>],
        setups: &HashMap<i64, Setup>,
    ) -> Vec<(usize, Option<Geomean>)> {
        let (mut cells, mut start) = (Vec::new(), 0);
        for same in self.runs.chunk_by(|a, b| a.2 == b.2) {
            let (range, first) = (start..start + same.len(), self.first_shown.saturating_sub(start).min(same.len()));
            // Runs of an earlier kind may be part of the noise.
            let steady = if start == 0 { first } else { first.max(HISTORY_RUNS).min(same.len()) };
            let setup = setups.get(&same[same.len() - 1].1).filter(|_| same[0].2.is_plain());
            let own = values.iter().map(|values| values[range.clone()].to_vec());
            let own = Vec::from_iter(own.filter(|values| !values.iter().all(|value| value.is_nan())));
            let stretch = setup.map(|setup| UniformRuns {
                setup,
                has_steady_counts: same[0].2.has_steady_counts(),
                benchmarks: &own,
            });
            let geomeans =
                stretch.map(|it| analysis::consecutive_geomeans(metric_name, metric, &it, steady)).unwrap_or_default();
            let geomean = |index: usize| *geomeans.get(index.checked_sub(steady)?)?;
            cells.extend((first..same.len()).map(|index| (same[index].0, geomean(index))));
            start = range.end;
        }
        cells
    }
}

impl Service {
    pub(super) async fn listing<'a>(
        &self,
        project: i64,
        line: &'a [i64],
        positions: &'a [usize],
    ) -> Result<Listing<'a>> {
        let (mut tracks, streams) = (Vec::new(), self.store.streams(project).await?);
        for (first, last) in stretches(positions) {
            let start = first.saturating_sub(HISTORY_COMMITS);
            for ((stream, id), kinds) in streams.iter().zip(self.store.kinds(&streams, &line[start..=last]).await?) {
                let runs = kinds.into_iter().zip(start..).filter_map(|(kind, place)| Some((place, line[place], kind?)));
                let mut runs = Vec::from_iter(runs);
                let earlier = runs.partition_point(|run| run.0 < first);
                if earlier < runs.len() {
                    runs.drain(..earlier.saturating_sub(HISTORY_RUNS));
                    tracks.push(Track {
                        stream: stream.clone(),
                        id: *id,
                        runs,
                        first_shown: earlier.min(HISTORY_RUNS),
                    });
                }
            }
        }
        let ends = tracks.iter().flat_map(|track| track.shown().chunk_by(|a, b| a.2 == b.2 && a.2.is_plain()));
        let samples = Vec::from_iter(BTreeSet::from_iter(ends.map(|same| same[same.len() - 1].1)));
        Ok(Listing { samples: self.store.heads(&samples).await?, line, positions, tracks })
    }

    pub(super) async fn cells(&self, listing: Listing<'_>, metric_name: &str, catalog: &Catalog) -> Result<Cells> {
        let (mut cells, mut left) = (Cells::new(), BTreeSet::new());
        let mut work = Vec::new();
        for track in listing.tracks {
            let commits = Vec::from_iter(track.runs.iter().map(|run| run.1));
            let own = listing.samples.iter().filter(|head| *head.stream == track.stream);
            let setups = HashMap::from_iter(own.map(|head| (head.commit, Setup::clone(&head.setup))));
            work.push((self.store.all_series((track.id, metric_name), commits, catalog).await?, setups, track));
        }
        let (name, metric) = (metric_name.to_owned(), catalog.metric(metric_name));
        let steady = compute(move || {
            let cells = work.into_par_iter().map(|(series, setups, track)| {
                Ok((track.cells(&name, metric, &series.unpack()?, &setups), track.stream))
            });
            cells.collect::<Result<Vec<_>>>()
        });
        for (geomeans, stream) in steady.await? {
            let own = cells.entry(stream).or_default();
            own.reserve(geomeans.len());
            for (place, geomean) in
                geomeans.into_iter().filter(|(place, _)| listing.positions.binary_search(place).is_ok())
            {
                match geomean {
                    Some(_) => _ = own.insert(place, Cell { has_base: true, geomean, failed_benchmarks: 0 }),
                    None => _ = left.insert(place),
                }
            }
        }
        for (first, last) in stretches(&Vec::from_iter(left)) {
            let places: HashMap<i64, usize> = listing.line[first..=last].iter().copied().zip(first..).collect();
            for (run, cell) in self.compared_cells(&listing.line[..=last], first, metric_name).await? {
                cells.entry(Stream::clone(&run.stream)).or_default().entry(places[&run.commit]).or_insert(cell);
            }
        }
        Ok(cells)
    }

    /// The cells of the commits of `line` from `first` on.
    async fn compared_cells(&self, line: &[i64], first: usize, metric_name: &str) -> Result<Vec<(RunHeader, Cell)>> {
        let shown = self.store.heads(&line[first..]).await?;
        let oldest: BTreeMap<&Stream, &RunHeader> = shown.iter().rev().map(|head| (&*head.stream, head)).collect();
        let mut heads = self.recent_heads(&line[..first], &Vec::from_iter(oldest.into_values())).await?;
        let (first_shown, options) =
            (heads.len(), CompareOptions { metric_names: vec![metric_name.into()], ..CompareOptions::default() });
        heads.extend(shown);
        let commits = BTreeSet::from_iter(heads.iter().map(|head| head.commit));
        let aside = self.store.heads_in(RunStatus::Aside, &Vec::from_iter(commits)).await?;
        let totals = self.store.readable(&ids(heads.iter().chain(&aside)), Part::Totals, &options.metric_names).await?;
        let mut steps = Vec::new();
        let mut need_files = BTreeSet::new();
        for (index, to) in heads.iter().enumerate().skip(first_shown) {
            let pair = heads[..index].iter().rfind(|head| head.can_be_base_of(to)).map(|from| {
                let (mut from, mut to) = ([from.clone()], [to.clone()]);
                prefer_like(&mut from, &to, &aside);
                prefer_like(&mut to, &from, &aside);
                let ([from], [to]) = (from, to);
                (from, to)
            });
            let window = pair.as_ref().map(|(from, _)| ids(noise_window(&heads[..index], from))).unwrap_or_default();
            // Totals cannot tell which files two runs have in common, nor how their samples are spread.
            if let Some((from, to)) = &pair {
                let [old, new]: [&Results; 2] = [from, to].map(|head| &totals[&head.id]);
                let is_doubtful =
                    old.layout != new.layout || (old.layout.is_none() && window.len() < LEAST_HISTORY_RUNS);
                if from.shape != to.shape || is_doubtful || !old.failures.is_empty() || !new.failures.is_empty() {
                    need_files.insert((from.id, to.id));
                }
            }
            steps.push((pair, index, window));
        }
        let with_files: Vec<i64> = need_files.iter().flat_map(|&(from, to)| [from, to]).collect();
        let files = self.store.readable(&with_files, Part::Files, &options.metric_names).await?;

        compute(move || {
            let cell = |(pair, index, window): (Option<(RunHeader, RunHeader)>, usize, Vec<i64>)| {
                let geomean = pair.as_ref().and_then(|(from, to)| {
                    let source = if need_files.contains(&(from.id, to.id)) { &files } else { &totals };
                    let history =
                        NoiseHistory { totals: window.iter().map(|id| &totals[id] as _).collect(), files: Vec::new() };
                    let pair =
                        Pair { from: measured(from, source), to: measured(to, source), history, listed: Vec::new() };
                    analysis::geomean(&options.metric_names[0], &pair)
                });
                let failed_benchmarks = totals[&heads[index].id].failures.len();
                (heads[index].clone(), Cell { has_base: pair.is_some(), geomean, failed_benchmarks })
            };
            Ok(steps.into_iter().map(cell).collect())
        })
        .await
    }
}

fn ids<'a>(heads: impl IntoIterator<Item = &'a RunHeader>) -> Vec<i64> {
    heads.into_iter().map(|head| head.id).collect()
}
