//! How much a value moves when nothing changed, and whether a difference is more than that.
//!
//! All spreads are of the logarithm of the ratio between two runs, so they are relative and symmetric.

use statrs::distribution::{ContinuousCDF, StudentsT};

use crate::model::{Meter, Metric, MetricKind, Setup};

/// No deviation is believed to be smaller, whatever a few samples show.
pub(super) const LEAST_SIGMA: f64 = 1e-4;
/// What rounding, and a change in the cost of starting up, do to a probe's exponent.
pub(super) const GROWTH_SIGMA: f64 = 0.003;
/// A difference of this many deviations is more likely real than not, even where too few samples keep it from a verdict.
pub(super) const LIKELY_SIGMAS: f64 = 4.0;
/// The chance that pure noise is flagged, for one value and for all that are shown together.
const FALSE_ALARMS_PER_VALUE: f64 = 0.001;
const FALSE_ALARMS_IN_ALL: f64 = 0.03;
/// The kernel counts resident pages in batches, so it does not resolve less than this share, nor this many bytes.
const MEMORY_RESOLUTION: f64 = 0.005;
const MEMORY_RESOLUTION_BYTES: f64 = 512.0 * 1024.0;

#[derive(Clone, Copy, Debug)]
pub(super) struct Spread {
    pub sigma: f64,
    /// The degrees of freedom behind `sigma`.
    pub freedom: f64,
    /// No smaller difference is real, however small `sigma` is.
    pub least_margin: f64,
}

impl Spread {
    pub(super) fn new(sigma: f64, freedom: f64) -> Spread {
        Spread { sigma, freedom, least_margin: 0.0 }
    }

    /// One whose margin does not depend on how many values are shown.
    pub(super) fn with_margin(sigma: f64, margin: f64) -> Spread {
        Spread { sigma, freedom: f64::INFINITY, least_margin: margin }
    }

    pub(super) fn at_least(self, sigma: f64) -> Spread {
        Spread { sigma: self.sigma.max(sigma), ..self }
    }

    pub(super) fn with_least_margin(self, margin: f64) -> Spread {
        Spread { least_margin: self.least_margin.max(margin), ..self }
    }

    /// Whether `log_ratio` stands out, as one of `shown` values that a reader looks through.
    pub(super) fn is_exceeded_by(self, log_ratio: f64, shown: usize) -> bool {
        let t = log_ratio.abs() / self.sigma;
        // No level in use is reached below 3, which spares most rows the distribution function.
        log_ratio.abs() > self.least_margin
            && t > 3.0
            && StudentsT::new(0.0, 1.0, self.freedom).is_ok_and(|student| 2.0 * student.sf(t) < false_alarms(shown))
    }

    /// The least that [`Spread::is_exceeded_by`].
    pub(super) fn margin(self, shown: usize) -> f64 {
        // The quantile is slow to find, and far below any fixed margin.
        if self.freedom.is_infinite() {
            return self.least_margin;
        }
        let student = StudentsT::new(0.0, 1.0, self.freedom);
        let quantile = student.map_or(f64::INFINITY, |student| student.inverse_cdf(1.0 - false_alarms(shown) / 2.0));
        (self.sigma * quantile).max(self.least_margin)
    }

    pub(super) fn tighter(self, other: Spread, shown: usize) -> Spread {
        if other.margin(shown) < self.margin(shown) { other } else { self }
    }
}

fn false_alarms(shown: usize) -> f64 {
    FALSE_ALARMS_PER_VALUE.min(FALSE_ALARMS_IN_ALL / shown as f64)
}

/// Whether `metric` is the peak memory that one of our own meters has read.
pub(super) fn is_our_memory(metric: Metric, setup: &Setup) -> bool {
    metric.kind == MetricKind::Memory && !metric.is_exact() && Meter::of_setup(setup).is_some()
}

/// The least relative difference from `value` that our meters can tell in peak memory.
pub(super) fn memory_resolution(metric: Metric, value: f64) -> f64 {
    MEMORY_RESOLUTION.max((MEMORY_RESOLUTION_BYTES / (value * metric.scale)).ln_1p())
}
