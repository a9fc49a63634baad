//! Sorts the values of a history into series, within each of which all values are comparable.

use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::point::SeriesPoint;
use super::signal::Signal;
use super::types::{Observation, Outlier};
use crate::analysis::comparable::SetupGroups;
use crate::analysis::counts;
use crate::model::{Metric, RowName, Setup, Variance};

/// From this many benchmarks on, their geomean can show what none of them does alone.
const POOLED_BENCHMARKS: usize = 3;
/// A comparison judges the geomean of only two counts as well, and change detection must agree with it.
const POOLED_COUNTS: usize = 2;

/// One benchmark's values of one metric, in runs with comparable setups and the same files.
pub(super) struct MetricSeries<'a> {
    /// `None` for a geomean.
    pub benchmark: Option<&'a str>,
    /// For each value, the position of its run in the history.
    pub runs: Vec<usize>,
    pub values: Vec<f64>,
    /// `None` if the values are exact.
    pub signal: Option<Signal>,
    /// For a count of instructions, the noise that repeated counts showed in each run.
    recounts: Vec<Option<Variance>>,
}

impl MetricSeries<'_> {
    /// The index of the first value from `run` on, if the series has values on both sides of that position.
    pub(super) fn index_at(&self, run: usize) -> Option<usize> {
        Some(self.runs.partition_point(|&other| other < run)).filter(|index| (1..self.runs.len()).contains(index))
    }

    pub(super) fn outliers(&self, metric_name: &str, metric: Metric, history: &[Observation]) -> Vec<Outlier> {
        let (Some(signal), Some(_)) = (&self.signal, self.benchmark) else { return Vec::new() };
        let mut outliers = Vec::new();
        for &index in &signal.outliers {
            let change = self.values[index] / signal.value_of(signal.clean[index]) - 1.0;
            let is_worse = metric.lower_is_better() == Some(change > 0.0);
            if is_worse {
                let commit = history[self.runs[index]].commit;
                outliers.push(Outlier { commit, metric_name: metric_name.into(), size: change.abs() });
            }
        }
        outliers
    }
}

/// A benchmark with certain files under a certain setup.
struct BenchmarkTrack<'a> {
    benchmark: &'a str,
    /// The runs that have this benchmark, each with the benchmark's row in its totals.
    rows: Vec<(usize, u32)>,
}

/// The values of one metric along one track.
struct TrackPoints<'a> {
    benchmark: &'a str,
    /// The runs that have a value.
    runs: Vec<usize>,
    points: Vec<SeriesPoint>,
}

/// All the tracks of a history. They are numbered once, for all metrics.
pub(super) struct BenchmarkTracks<'a> {
    history: &'a [Observation<'a>],
    tracks: Vec<BenchmarkTrack<'a>>,
    /// The track of each row of each run's totals: first for noisy metrics, and then for exact metrics.
    of_rows: [Vec<Rc<[usize]>>; 2],
}

/// For each run, returns the track of each row of its totals, and adds the new tracks to `tracks`. `is_exact` says
/// whether the tracks are for exact metrics.
fn assign_tracks<'a>(
    history: &'a [Observation<'a>],
    is_exact: bool,
    tracks: &mut Vec<BenchmarkTrack<'a>>,
) -> Vec<Rc<[usize]>> {
    let mut groups = SetupGroups::new(is_exact);
    let mut track_of: HashMap<(usize, &[RowName]), usize> = HashMap::new();
    // Most runs share their setup and their rows with other runs, so these two maps cache by address.
    let mut group_of: HashMap<*const Setup, usize> = HashMap::new();
    let mut tracks_of: HashMap<(usize, *const RowName), Rc<[usize]>> = HashMap::new();
    let mut of_runs = Vec::with_capacity(history.len());
    for run in history {
        let group = *group_of.entry(run.setup).or_insert_with(|| groups.number(run.setup));
        let track = |files: &'a [RowName]| {
            *track_of.entry((group, files)).or_insert_with(|| {
                tracks.push(BenchmarkTrack { benchmark: &files[0].benchmark, rows: Vec::new() });
                tracks.len() - 1
            })
        };
        let benchmarks = run.rows.chunk_by(|a, b| a.benchmark == b.benchmark);
        let of_run = tracks_of.entry((group, run.rows.as_ptr())).or_insert_with(|| benchmarks.map(track).collect());
        of_runs.push(Rc::clone(of_run));
    }
    of_runs
}

impl<'a> BenchmarkTracks<'a> {
    pub(super) fn of(history: &'a [Observation<'a>]) -> BenchmarkTracks<'a> {
        let mut tracks = Vec::new();
        let of_rows = [false, true].map(|is_exact| assign_tracks(history, is_exact, &mut tracks));
        for (index, of_run) in of_rows.iter().flat_map(|of_runs| of_runs.iter().enumerate()) {
            for (&track, row) in of_run.iter().zip(0..) {
                tracks[track].rows.push((index, row));
            }
        }
        BenchmarkTracks { history, tracks, of_rows }
    }

    /// Returns the metric, with the exactness that its values show, and its series.
    pub(super) fn series(&self, metric_name: &str) -> (Metric, Vec<MetricSeries<'a>>) {
        let mut metric = self.history[0].totals.metric(metric_name);
        let mut tracks = self.points(metric_name, metric);
        let given = |track: &TrackPoints| metric.given(&Vec::from_iter(track.points.iter().map(|point| point.best)));
        if metric.is_presumed_exact()
            && let Some(noisy) = tracks.iter().map(given).find(|given| *given != metric)
        {
            metric = noisy;
            tracks = self.points(metric_name, metric);
        }
        let tracks = tracks.into_iter().filter(|track| track.runs.len() > 1);
        let mut series: Vec<MetricSeries> = tracks
            .map(|track| self.read(metric_name, metric, Some(track.benchmark), track.runs, &track.points))
            .collect();
        if !metric.is_exact() {
            series.extend(self.geomeans(metric_name, metric, &series));
        }
        (metric, series)
    }

    /// Reads each track in which any run records the metric. A counter is zero along all the other tracks, which may be
    /// most of them.
    fn points(&self, metric_name: &str, metric: Metric) -> Vec<TrackPoints<'a>> {
        let of_rows = &self.of_rows[usize::from(metric.is_exact())];
        let mut recorded = FxHashSet::default();
        for (run, tracks) in self.history.iter().zip(of_rows) {
            let rows = run.totals.columns.get(metric_name).into_iter().flat_map(|column| &column.rows);
            recorded.extend(rows.map(|&row| tracks[row as usize]));
        }
        let mut recorded = Vec::from_iter(recorded);
        recorded.sort_unstable();
        let views = Vec::from_iter(self.history.iter().map(|run| run.totals.view_as(metric_name, metric)));
        let read = |track: usize| {
            let BenchmarkTrack { benchmark, rows } = &self.tracks[track];
            let mut runs = Vec::with_capacity(rows.len());
            let mut points = Vec::with_capacity(rows.len());
            for &(index, row) in rows {
                let run = &self.history[index];
                let samples = views[index].samples(row);
                let Some(best) = metric.best(samples) else { continue };
                if runs.pop_if(|last: &mut usize| self.history[*last].commit == run.commit).is_some() {
                    points.pop();
                }
                let repeatability = run.totals.repeatability_of_files.get(metric_name);
                runs.push(index);
                points.push(SeriesPoint {
                    best,
                    is_steady: samples.iter().all(|&sample| sample == best),
                    is_confirmed: run.is_confirmed,
                    recount: repeatability.map(|repeatability| repeatability.variance(row as usize)),
                });
            }
            TrackPoints { benchmark, runs, points }
        };
        recorded.into_iter().map(read).collect()
    }

    fn read(
        &self,
        metric_name: &str,
        metric: Metric,
        benchmark: Option<&'a str>,
        runs: Vec<usize>,
        points: &[SeriesPoint],
    ) -> MetricSeries<'a> {
        let meter_sigma = counts::assumed_sigma(metric_name, self.history[runs[0]].setup);
        let is_exact = metric.is_exact() && points.iter().all(|point| point.is_steady);
        MetricSeries {
            benchmark,
            runs,
            values: points.iter().map(|point| point.best).collect(),
            signal: if is_exact { None } else { Some(Signal::of(metric, meter_sigma, points)) },
            recounts: if meter_sigma.is_some() {
                points.iter().map(|point| point.recount).collect()
            } else {
                Vec::new()
            },
        }
    }

    /// Makes a geomean for each set of benchmarks that have values in the same runs.
    fn geomeans(&self, metric_name: &str, metric: Metric, series: &[MetricSeries]) -> Vec<MetricSeries<'a>> {
        let mut groups: BTreeMap<&[usize], Vec<(&MetricSeries, &Signal)>> = BTreeMap::new();
        for series in series {
            if let Some(signal) = series.signal.as_ref().filter(|signal| signal.is_logarithmic()) {
                groups.entry(&series.runs).or_default().push((series, signal));
            }
        }
        let geomean = |(runs, members): (&[usize], Vec<(&MetricSeries, &Signal)>)| {
            let is_count = !members[0].0.recounts.is_empty();
            let point = |index: usize| {
                // The geomean takes cleaned values, or it would inherit every benchmark's outliers. A count has no
                // outliers.
                let levels = |signal: &Signal| if is_count { signal.raw[index] } else { signal.clean[index] };
                let logs = members.iter().map(|(_, signal)| levels(signal) + signal.origin());
                let recounts = members.iter().map(|(series, _)| Some((1.0, (*series.recounts.get(index)?)?)));
                let recount = recounts.collect::<Option<Vec<_>>>().map(Variance::of_mean);
                SeriesPoint { recount, ..SeriesPoint::of((logs.sum::<f64>() / members.len() as f64).exp()) }
            };
            self.read(metric_name, metric, None, runs.to_vec(), &Vec::from_iter((0..runs.len()).map(point)))
        };
        groups.retain(|_, members| {
            let is_count = !members[0].0.recounts.is_empty();
            members.len() >= if is_count { POOLED_COUNTS } else { POOLED_BENCHMARKS }
        });
        groups.into_iter().map(geomean).collect()
    }
}
