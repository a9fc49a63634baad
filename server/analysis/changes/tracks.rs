//! Sorting the values of a history into series that can be compared with themselves.

use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::signal::{Reading, Signal};
use super::{Observation, Outlier};
use crate::analysis::counts;
use crate::analysis::likeness::SetupGroups;
use crate::model::{INSTRUCTIONS, Metric, RowName, Setup, Variance};

/// From this many benchmarks on, their geomean can show what none of them does alone.
const POOLED_BENCHMARKS: usize = 3;

/// One benchmark's values of one metric, in runs of a like setup and with the same files.
pub(super) struct Series<'a> {
    /// None for a geomean.
    pub benchmark: Option<&'a str>,
    /// Where in the history each value is from.
    pub runs: Vec<usize>,
    pub values: Vec<f64>,
    /// None if the values are exact.
    pub signal: Option<Signal>,
    /// For a count of instructions, what each run has measured of its noise.
    recounts: Vec<Option<Variance>>,
}

impl Series<'_> {
    /// The index of the first value from `run` on, if there are values on both sides of that place.
    pub(super) fn index_at(&self, run: usize) -> Option<usize> {
        Some(self.runs.partition_point(|&other| other < run)).filter(|index| (1..self.runs.len()).contains(index))
    }

    pub(super) fn outliers(&self, metric_name: &str, metric: Metric, history: &[Observation]) -> Vec<Outlier> {
        let Some(signal) = self.signal.as_ref().filter(|_| self.benchmark.is_some()) else { return Vec::new() };
        let lower_is_better = metric.lower_is_better();
        let outliers = signal.outliers.iter().filter_map(|&index| {
            let change = self.values[index] / signal.value_of(signal.clean[index]) - 1.0;
            let commit = history[self.runs[index]].commit;
            (lower_is_better == Some(change > 0.0)).then(|| Outlier {
                commit,
                metric_name: metric_name.into(),
                size: change.abs(),
            })
        });
        outliers.collect()
    }
}

/// A benchmark with certain files under a certain setup.
struct Track<'a> {
    benchmark: &'a str,
    /// The runs that have it, each with its row in their totals.
    places: Vec<(usize, u32)>,
}

/// One metric along one track.
struct Readings<'a> {
    benchmark: &'a str,
    /// Those that have a value.
    runs: Vec<usize>,
    readings: Vec<Reading>,
}

/// They are numbered once for all metrics.
pub(super) struct Tracks<'a> {
    history: &'a [Observation<'a>],
    tracks: Vec<Track<'a>>,
    /// For metered and for exact metrics, the track of each row of each run's totals.
    of_rows: [Vec<Rc<[usize]>>; 2],
}

impl<'a> Tracks<'a> {
    pub(super) fn of(history: &'a [Observation<'a>]) -> Tracks<'a> {
        let mut tracks = Vec::new();
        let of_rows: [Vec<Rc<[usize]>>; 2] = [false, true].map(|is_exact| {
            let mut numbers: HashMap<(usize, &[RowName]), usize> = HashMap::new();
            let mut known = HashMap::new();
            let mut groups = SetupGroups::new(is_exact);
            let mut group_of: HashMap<*const Setup, usize> = HashMap::new();
            let tracks_of = |run: &'a Observation| {
                let setup = *group_of.entry(run.setup).or_insert_with(|| groups.number(run.setup));
                let number = |files: &'a [RowName]| {
                    *numbers.entry((setup, files)).or_insert_with(|| {
                        tracks.push(Track { benchmark: &files[0].benchmark, places: Vec::new() });
                        tracks.len() - 1
                    })
                };
                let groups = run.rows.chunk_by(|a, b| a.benchmark == b.benchmark);
                Rc::clone(known.entry((setup, run.rows.as_ptr())).or_insert_with(|| groups.map(number).collect()))
            };
            history.iter().map(tracks_of).collect()
        });
        for (index, of_run) in of_rows.iter().flat_map(|of_runs| of_runs.iter().enumerate()) {
            of_run.iter().zip(0..).for_each(|(&track, row)| tracks[track].places.push((index, row)));
        }
        Tracks { history, tracks, of_rows }
    }

    /// The metric as its values show it to be, and its series.
    pub(super) fn series(&self, metric_name: &str) -> (Metric, Vec<Series<'a>>) {
        let mut metric = self.history[0].totals.metric(metric_name);
        let mut tracks = self.readings(metric_name, metric);
        let given = |track: &Readings| metric.given(&Vec::from_iter(track.readings.iter().map(|it| it.best)));
        if metric.is_presumed_exact()
            && let Some(noisy) = tracks.iter().map(given).find(|given| *given != metric)
        {
            metric = noisy;
            tracks = self.readings(metric_name, metric);
        }
        let tracks = tracks.into_iter().filter(|track| track.runs.len() > 1);
        let mut series: Vec<Series> = tracks
            .map(|track| self.read(metric_name, metric, Some(track.benchmark), track.runs, &track.readings))
            .collect();
        if !metric.is_exact() {
            series.extend(self.geomeans(metric_name, metric, &series));
        }
        (metric, series)
    }

    /// Of each track in which any run records the metric. A counter is zero all along the others, which may be most.
    fn readings(&self, metric_name: &str, metric: Metric) -> Vec<Readings<'a>> {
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
            let Track { benchmark, places } = &self.tracks[track];
            let (mut runs, mut readings) = (Vec::with_capacity(places.len()), Vec::with_capacity(places.len()));
            for &(index, row) in places {
                let (run, samples) = (&self.history[index], views[index].samples(row));
                let Some(best) = metric.best(samples) else { continue };
                if runs.pop_if(|last: &mut usize| self.history[*last].commit == run.commit).is_some() {
                    readings.pop();
                }
                let repeatability = run.totals.repeatability_of_files.as_ref().filter(|_| metric_name == INSTRUCTIONS);
                runs.push(index);
                readings.push(Reading {
                    best,
                    is_steady: samples.iter().all(|&sample| sample == best),
                    is_confirmed: run.is_confirmed,
                    recount: repeatability.map(|repeatability| repeatability.variance(row as usize)),
                });
            }
            Readings { benchmark, runs, readings }
        };
        recorded.into_iter().map(read).collect()
    }

    fn read(
        &self,
        metric_name: &str,
        metric: Metric,
        benchmark: Option<&'a str>,
        runs: Vec<usize>,
        readings: &[Reading],
    ) -> Series<'a> {
        let meter_sigma = counts::assumed_sigma(metric_name, self.history[runs[0]].setup);
        let is_exact = metric.is_exact() && readings.iter().all(|reading| reading.is_steady);
        Series {
            benchmark,
            runs,
            values: readings.iter().map(|reading| reading.best).collect(),
            signal: (!is_exact).then(|| Signal::of(metric, meter_sigma, readings)),
            recounts: meter_sigma.map_or(Vec::new(), |_| readings.iter().map(|reading| reading.recount).collect()),
        }
    }

    /// One for each set of benchmarks that have values in the same runs.
    fn geomeans(&self, metric_name: &str, metric: Metric, series: &[Series]) -> Vec<Series<'a>> {
        let mut groups: BTreeMap<&[usize], Vec<(&Series, &Signal)>> = BTreeMap::new();
        for series in series {
            if let Some(signal) = series.signal.as_ref().filter(|signal| signal.is_logarithmic()) {
                groups.entry(&series.runs).or_default().push((series, signal));
            }
        }
        let geomean = |(runs, members): (&[usize], Vec<(&Series, &Signal)>)| {
            let is_count = !members[0].0.recounts.is_empty();
            let reading = |index: usize| {
                // Of cleaned values, or every benchmark's outliers would be the geomean's. A count has no outliers.
                let levels = |signal: &Signal| if is_count { signal.raw[index] } else { signal.clean[index] };
                let logs = members.iter().map(|(_, signal)| levels(signal) + signal.origin());
                let recounts = members.iter().map(|(series, _)| Some((1.0, (*series.recounts.get(index)?)?)));
                let recount = recounts.collect::<Option<Vec<_>>>().map(Variance::of_mean);
                Reading { recount, ..Reading::of((logs.sum::<f64>() / members.len() as f64).exp()) }
            };
            self.read(metric_name, metric, None, runs.to_vec(), &Vec::from_iter((0..runs.len()).map(reading)))
        };
        // A comparison judges the geomean of two counts as well, and the two must agree.
        groups
            .retain(|_, members| members.len() >= if members[0].0.recounts.is_empty() { POOLED_BENCHMARKS } else { 2 });
        groups.into_iter().map(geomean).collect()
    }
}
