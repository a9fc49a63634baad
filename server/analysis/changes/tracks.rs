//! Sorting the values of a history into series that can be compared with themselves.

use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use super::signal::{Reading, Signal};
use super::{Observation, Outlier};
use crate::analysis::noise::{Spread, bearing_parts};
use crate::model::{Metric, RowName};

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
}

impl Series<'_> {
    /// The index of the first value from `run` on, if there are values on both sides of that place.
    pub(super) fn index_at(&self, run: usize) -> Option<usize> {
        Some(self.runs.partition_point(|&other| other < run)).filter(|index| (1..self.runs.len()).contains(index))
    }

    pub(super) fn outliers(&self, stat: &str, history: &[Observation]) -> Vec<Outlier> {
        let Some(signal) = self.signal.as_ref().filter(|_| self.benchmark.is_some()) else { return Vec::new() };
        let lower_is_better = Metric::named(stat).lower_is_better();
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

    pub(super) fn series(&self, stat: &str) -> Vec<Series<'a>> {
        let metric = Metric::named(stat);
        let mut tracks: Vec<(Vec<usize>, Vec<Reading>)> = vec![Default::default(); self.benchmarks.len()];
        for (index, run) in self.history.iter().enumerate() {
            let view = run.totals.view(stat);
            for (&track, row) in self.of_rows[usize::from(metric.is_exact())][index].iter().zip(0..) {
                let samples = view.samples(row);
                let Some((&least, &greatest)) = samples.first().zip(samples.last()) else { continue };
                let (runs, readings) = &mut tracks[track];
                if runs.pop_if(|last| self.history[*last].commit == run.commit).is_some() {
                    readings.pop();
                }
                runs.push(index);
                readings.push(Reading { least, greatest, is_confirmed: run.is_confirmed });
            }
        }
        let tracks = tracks.into_iter().zip(&self.benchmarks).filter(|((runs, _), _)| runs.len() > 1);
        let mut series: Vec<Series> =
            tracks.map(|((runs, readings), &name)| self.read(stat, Some(name), runs, &readings)).collect();
        series.extend(self.geomeans(stat, &series));
        series
    }

    fn read(&self, stat: &str, benchmark: Option<&'a str>, runs: Vec<usize>, readings: &[Reading]) -> Series<'a> {
        let (metric, meter) = (Metric::named(stat), Spread::of_meter(stat, self.history[runs[0]].setup));
        let is_exact = metric.is_exact() && readings.iter().all(Reading::is_steady);
        let signal = (!is_exact).then(|| Signal::of(metric, meter, readings));
        Series { benchmark, runs, values: readings.iter().map(|reading| reading.least).collect(), signal }
    }

    /// One for each set of benchmarks that have values in the same runs.
    fn geomeans(&self, stat: &str, series: &[Series]) -> Vec<Series<'a>> {
        let mut groups: BTreeMap<&[usize], Vec<&Signal>> = BTreeMap::new();
        for Series { runs, signal, .. } in series.iter().filter(|_| !Metric::named(stat).is_exact()) {
            groups.entry(runs).or_default().extend(signal.as_ref().filter(|signal| signal.is_logarithmic()));
        }
        let geomean = |(runs, signals): (&[usize], Vec<&Signal>)| {
            // Of cleaned values, or every benchmark's outliers would be the geomean's.
            let reading = |index: usize| {
                let logs = signals.iter().map(|signal| signal.clean[index] + signal.origin());
                Reading::of((logs.sum::<f64>() / signals.len() as f64).exp())
            };
            self.read(stat, None, runs.to_vec(), &Vec::from_iter((0..runs.len()).map(reading)))
        };
        groups.into_iter().filter(|(_, signals)| signals.len() >= POOLED_BENCHMARKS).map(geomean).collect()
    }
}
