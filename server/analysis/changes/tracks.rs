//! Sorting the values of a history into series that can be compared with themselves.

use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use super::signal::{Reading, Signal};
use super::{Observation, Outlier};
use crate::analysis::counts;
use crate::analysis::likeness::bearing_parts;
use crate::model::{INSTRUCTIONS, Metric, RowName, Variance};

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

    pub(super) fn outliers(&self, stat: &str, metric: Metric, history: &[Observation]) -> Vec<Outlier> {
        let Some(signal) = self.signal.as_ref().filter(|_| self.benchmark.is_some()) else { return Vec::new() };
        let lower_is_better = metric.lower_is_better();
        let outliers = signal.outliers.iter().filter_map(|&index| {
            let change = self.values[index] / signal.value_of(signal.clean[index]) - 1.0;
            let commit = history[self.runs[index]].commit;
            (lower_is_better == Some(change > 0.0)).then(|| Outlier { commit, stat: stat.into(), size: change.abs() })
        });
        outliers.collect()
    }
}

/// A track is a benchmark with certain files under a certain setup. They are numbered once for all metrics.
pub(super) struct Tracks<'a> {
    history: &'a [Observation<'a>],
    benchmarks: Vec<&'a str>,
    /// For metered and for exact metrics, the track of each row of each run's totals.
    of_rows: [Vec<Rc<[usize]>>; 2],
}

impl<'a> Tracks<'a> {
    pub(super) fn of(history: &'a [Observation<'a>]) -> Tracks<'a> {
        let mut benchmarks = Vec::new();
        let of_rows = [false, true].map(|is_exact| {
            let mut numbers: HashMap<(Vec<_>, &[RowName]), usize> = HashMap::new();
            let mut known = HashMap::new();
            let tracks_of = |run: &'a Observation| {
                let setup = Vec::from_iter(bearing_parts(run.setup, is_exact));
                let number = |files: &'a [RowName]| {
                    *numbers.entry((setup.clone(), files)).or_insert_with(|| {
                        benchmarks.push(files[0].benchmark.as_str());
                        benchmarks.len() - 1
                    })
                };
                let groups = run.rows.chunk_by(|a, b| a.benchmark == b.benchmark);
                Rc::clone(
                    known.entry((setup.clone(), run.rows.as_ptr())).or_insert_with(|| groups.map(number).collect()),
                )
            };
            history.iter().map(tracks_of).collect()
        });
        Tracks { history, benchmarks, of_rows }
    }

    /// The metric as its values show it to be, and its series.
    pub(super) fn series(&self, stat: &str) -> (Metric, Vec<Series<'a>>) {
        let mut metric = self.history[0].totals.metric(stat);
        let mut tracks = self.readings(stat, metric);
        let given =
            |(_, readings): &(_, Vec<Reading>)| metric.given(&Vec::from_iter(readings.iter().map(|it| it.best)));
        if metric.is_presumed_exact()
            && let Some(noisy) = tracks.iter().map(given).find(|given| *given != metric)
        {
            metric = noisy;
            tracks = self.readings(stat, metric);
        }
        let tracks = tracks.into_iter().zip(&self.benchmarks).filter(|((runs, _), _)| runs.len() > 1);
        let mut series: Vec<Series> =
            tracks.map(|((runs, readings), &name)| self.read(stat, metric, Some(name), runs, &readings)).collect();
        if !metric.is_exact() {
            series.extend(self.geomeans(stat, metric, &series));
        }
        (metric, series)
    }

    /// For each track, the runs that have a value and their readings.
    fn readings(&self, stat: &str, metric: Metric) -> Vec<(Vec<usize>, Vec<Reading>)> {
        let mut tracks: Vec<(Vec<usize>, Vec<Reading>)> = vec![Default::default(); self.benchmarks.len()];
        for (index, run) in self.history.iter().enumerate() {
            let view = run.totals.view_as(stat, metric);
            let repeatability = run.totals.repeatability_of_files.as_ref().filter(|_| stat == INSTRUCTIONS);
            for (&track, row) in self.of_rows[usize::from(metric.is_exact())][index].iter().zip(0..) {
                let Some(best) = view.best(row) else { continue };
                let (runs, readings) = &mut tracks[track];
                if runs.pop_if(|last| self.history[*last].commit == run.commit).is_some() {
                    readings.pop();
                }
                runs.push(index);
                readings.push(Reading {
                    best,
                    is_steady: view.samples(row).iter().all(|&sample| sample == best),
                    is_confirmed: run.is_confirmed,
                    recount: repeatability.map(|repeatability| repeatability.variance(row as usize)),
                });
            }
        }
        tracks
    }

    fn read(
        &self,
        stat: &str,
        metric: Metric,
        benchmark: Option<&'a str>,
        runs: Vec<usize>,
        readings: &[Reading],
    ) -> Series<'a> {
        let meter_sigma = counts::assumed_sigma(stat, self.history[runs[0]].setup);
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
    fn geomeans(&self, stat: &str, metric: Metric, series: &[Series]) -> Vec<Series<'a>> {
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
            self.read(stat, metric, None, runs.to_vec(), &Vec::from_iter((0..runs.len()).map(reading)))
        };
        // A comparison judges the geomean of two counts as well, and the two must agree.
        groups
            .retain(|_, members| members.len() >= if members[0].0.recounts.is_empty() { POOLED_BENCHMARKS } else { 2 });
        groups.into_iter().map(geomean).collect()
    }
}
