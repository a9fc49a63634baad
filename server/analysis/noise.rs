//! How much a value moves when nothing changed, and whether a difference is more than that.
//!
//! All spreads are of the logarithm of the ratio between two runs, so they are relative and symmetric.

use rustc_hash::FxHashMap;
use statrs::distribution::{ContinuousCDF, StudentsT};

use crate::model::{Kind, Meter, Metric, Results, RowName, Setup, setup_key};

/// How many earlier runs the noise is taken from.
pub(crate) const HISTORY_RUNS: usize = 40;
/// With fewer, history says nothing of the noise.
pub(crate) const LEAST_HISTORY_RUNS: usize = 8;
/// A step between runs of more than this many robust deviations is taken for a real change, not noise.
const TRIM: f64 = 6.0;
/// In a history of at least so many steps, one or two that lie this many deviations of the others out are dropped too.
const SECOND_TRIM: (usize, f64) = (20, 4.5);
/// Even our own counts of instructions differ by about this much, whatever a short history shows.
pub(super) const LEAST_SIGMA: f64 = 1e-4;
/// What rounding, and a change in the cost of starting up, do to a probe's exponent.
pub(super) const GROWTH_SIGMA: f64 = 0.003;
/// The chance that pure noise is flagged, for one value and for all that are shown together.
const FALSE_ALARMS_PER_VALUE: f64 = 0.001;
const FALSE_ALARMS_IN_ALL: f64 = 0.03;

#[derive(Clone, Copy, Debug)]
pub(super) struct Spread {
    pub sigma: f64,
    /// The degrees of freedom behind `sigma`.
    pub freedom: f64,
}

impl Spread {
    /// What to assume of the instructions that our own meters count, until history or samples show more.
    pub(super) fn of_meter(stat: &str, setup: &Setup) -> Option<Spread> {
        let (prefix, stat) = Metric::split_growth(stat);
        let sigma = match (stat, Meter::of_label(setup.get(setup_key::METER)?)?) {
            ("instructions:u", Meter::Cachegrind) => LEAST_SIGMA,
            ("instructions:u", Meter::Hardware) => 5.0 * LEAST_SIGMA,
            _ => return None,
        };
        let sigma = if prefix.is_empty() { sigma } else { GROWTH_SIGMA };
        Some(Spread { sigma, freedom: LEAST_HISTORY_RUNS as f64 })
    }

    pub(super) fn at_least(self, sigma: f64) -> Spread {
        Spread { sigma: self.sigma.max(sigma), ..self }
    }

    /// Whether `log_ratio` stands out, as one of `shown` values that a reader looks through.
    pub(super) fn is_exceeded_by(self, log_ratio: f64, shown: usize) -> bool {
        let t = log_ratio.abs() / self.sigma;
        // No level in use is reached below 3, which spares most rows the distribution function.
        t > 3.0 && StudentsT::new(0.0, 1.0, self.freedom).is_ok_and(|student| 2.0 * student.sf(t) < false_alarms(shown))
    }

    /// The least that [`Spread::is_exceeded_by`].
    pub(super) fn margin(self, shown: usize) -> Option<f64> {
        Some(self.sigma * StudentsT::new(0.0, 1.0, self.freedom).ok()?.inverse_cdf(1.0 - false_alarms(shown) / 2.0))
    }

    pub(super) fn of_steps(mut steps: Vec<f64>, metric: Metric) -> Option<Spread> {
        // As against the reading of a meter, which may be coarse.
        let is_counted = metric.is_exact() || matches!(metric.kind, Kind::Events | Kind::Growth);
        if steps.len() + 1 < LEAST_HISTORY_RUNS {
            return None;
        }
        steps.iter_mut().for_each(|step| *step = step.abs());
        // Without their signs, floats are ordered as their bits are.
        steps.sort_unstable_by_key(|step| step.to_bits());
        let mut robust_sigma = 1.4826 * steps[steps.len() / 2];
        if robust_sigma == 0.0 && !is_counted {
            // A coarse meter mostly repeats itself, and its noise is its smallest steps. One such step may as well be a
            // real change, so it takes one there and one back to know.
            robust_sigma = *steps.iter().filter(|&&step| step > 0.0).nth(1)?;
        }
        steps.retain(|&step| step <= TRIM * robust_sigma);
        let deviation = |steps: &[f64]| (steps.iter().map(|step| step * step).sum::<f64>() / steps.len() as f64).sqrt();
        if steps.len() >= SECOND_TRIM.0 {
            // An outlier makes two steps, which would hide each other.
            let of_others = deviation(&steps[..steps.len() - 2]);
            steps.retain(|&step| step <= SECOND_TRIM.1 * of_others || of_others == 0.0);
        }
        let (sigma, count) = (deviation(&steps), steps.len() as f64);
        // Neighbouring steps share a run, which costs a third of the degrees of freedom.
        Some(Spread { sigma, freedom: count * 2.0 / 3.0 })
    }
}

fn false_alarms(shown: usize) -> f64 {
    FALSE_ALARMS_PER_VALUE.min(FALSE_ALARMS_IN_ALL / shown as f64)
}

/// All that noise needs of a run.
pub(crate) trait Earlier: Sync {
    fn names(&self) -> &[RowName];

    /// Sets `values`, which has one for each name, to the least samples of those that have any.
    fn fill(&self, stat: &str, values: &mut [f64]);
}

impl Earlier for Results {
    fn names(&self) -> &[RowName] {
        &self.names
    }

    fn fill(&self, stat: &str, values: &mut [f64]) {
        self.columns.get(stat).into_iter().for_each(|column| column.fill_least(values));
        self.failures.keys().for_each(|&row| values[row as usize] = 0.0);
    }
}

/// Like runs that came before a comparison, oldest first.
#[derive(Default)]
pub(crate) struct History<'a> {
    pub totals: Vec<&'a dyn Earlier>,
    /// The same runs with their files; needed only to judge files.
    pub files: Vec<&'a dyn Earlier>,
}

#[derive(Default)]
pub(super) struct Noise<'a> {
    pub rows: FxHashMap<&'a RowName, Spread>,
    /// Taken from the geomean's own steps, because a machine slows all benchmarks at once.
    pub geomean: Option<Spread>,
}

impl<'a> Noise<'a> {
    pub(super) fn estimate(stat: &str, runs: &[&'a dyn Earlier]) -> Noise<'a> {
        // Each name's last level and its steps. Most runs share their names with the one before, and so their slots.
        let (mut slot_of, mut slots) = (FxHashMap::default(), Vec::<(Option<f64>, Vec<f64>)>::new());
        let (mut names, mut rows, mut geomean_steps): (&[RowName], _, _) = (&[], Vec::new(), Vec::new());
        let mut values = Vec::new();
        for run in runs {
            if !std::ptr::eq(names, run.names()) {
                let mut slot = |name| {
                    let next = slot_of.len();
                    *slot_of.entry(name).or_insert(next)
                };
                (names, rows) = (run.names(), run.names().iter().map(&mut slot).collect());
                slots.resize_with(slot_of.len(), || (None, Vec::with_capacity(runs.len())));
            }
            values.clear();
            values.resize(names.len(), 0.0);
            run.fill(stat, &mut values);
            let (mut sum, mut count) = (0.0, 0.0);
            for (&slot, value) in rows.iter().zip(&values).filter(|(_, value)| **value > 0.0) {
                let level = value.ln();
                if let Some(last) = slots[slot].0.replace(level) {
                    slots[slot].1.push(level - last);
                    (sum, count) = (sum + level - last, count + 1.0);
                }
            }
            if count > 0.0 {
                geomean_steps.push(sum / count);
            }
        }
        let metric = Metric::named(stat);
        let spread =
            |(name, slot): (_, usize)| Some((name, Spread::of_steps(std::mem::take(&mut slots[slot].1), metric)?));
        Noise {
            rows: slot_of.into_iter().filter_map(spread).collect(),
            geomean: Spread::of_steps(geomean_steps, metric),
        }
    }
}

/// The keys in which two setups differ and that bear on `stat`.
pub(super) fn unlike_keys<'a>(stat: &str, a: &'a Setup, b: &'a Setup) -> impl Iterator<Item = &'a String> {
    let is_exact = Metric::named(stat).is_exact();
    let keys = a.keys().chain(b.keys().filter(|key| !a.contains_key(*key)));
    keys.filter(|key| a.get(*key) != b.get(*key)).filter(move |key| bears_on(key, is_exact))
}

fn bears_on(key: &str, is_exact: bool) -> bool {
    !(is_exact && [setup_key::METER, setup_key::CPU].contains(&key))
}

/// The parts of a setup that bear on exact metrics, or on the others.
pub(super) fn bearing_parts(setup: &Setup, is_exact: bool) -> impl Iterator<Item = (&String, &String)> {
    setup.iter().filter(move |(key, _)| bears_on(key, is_exact))
}

pub(super) fn describe_unlike(key: &str, old: &Setup, new: &Setup) -> String {
    let [old, new] = [old, new].map(|setup| setup.get(key).map_or("not recorded", String::as_str));
    format!("{key} ({old} → {new})")
}

/// Whether `stat` can be compared between runs of these setups.
pub(crate) fn are_alike(stat: &str, a: &Setup, b: &Setup) -> bool {
    a == b || unlike_keys(stat, a, b).next().is_none()
}
