//! How much a value moves when nothing changed, and whether a difference is more than that.
//!
//! All spreads are of the logarithm of the ratio between two runs, so they are relative and symmetric.

use statrs::distribution::{ContinuousCDF, StudentsT};

use crate::model::{Meter, Metric, MetricKind, Setup};

/// No deviation is believed to be smaller, whatever a few samples show.
pub(super) const MIN_SIGMA: f64 = 1e-4;
/// The deviation of a probe's exponent that rounding and changes in the cost of starting up can cause.
pub(super) const GROWTH_SIGMA: f64 = 0.003;
/// A difference of this many deviations is more likely real than not, even if there are too few samples for a verdict.
pub(super) const LIKELY_SIGMAS: f64 = 4.0;
/// The chance that pure noise is flagged, for one value and for all that are shown together.
const FALSE_ALARMS_PER_VALUE: f64 = 0.001;
const FALSE_ALARMS_IN_ALL: f64 = 0.03;
/// The kernel counts resident pages in batches, so it cannot resolve a difference below this share or this many bytes.
const MEMORY_RESOLUTION: f64 = 0.005;
const MEMORY_RESOLUTION_BYTES: f64 = 512.0 * 1024.0;
/// No false alarm rate in use is reached below this many deviations. Checking that first spares most rows the
/// distribution function.
const MIN_T: f64 = 3.0;

/// The noise of a difference.
#[derive(Clone, Copy, Debug)]
pub(super) struct Spread {
    pub sigma: f64,
    /// The degrees of freedom behind `sigma`.
    pub freedom: f64,
    /// No smaller difference is real, however small `sigma` is.
    pub min_margin: f64,
}

impl Spread {
    pub(super) fn new(sigma: f64, freedom: f64) -> Spread {
        Spread { sigma, freedom, min_margin: 0.0 }
    }

    /// A spread whose margin does not depend on how many values are shown.
    pub(super) fn with_margin(sigma: f64, margin: f64) -> Spread {
        Spread { sigma, freedom: f64::INFINITY, min_margin: margin }
    }

    pub(super) fn at_least(self, sigma: f64) -> Spread {
        Spread { sigma: self.sigma.max(sigma), ..self }
    }

    pub(super) fn with_min_margin(self, margin: f64) -> Spread {
        Spread { min_margin: self.min_margin.max(margin), ..self }
    }

    /// Whether `log_ratio` stands out, as one of `shown` values that a reader looks through.
    pub(super) fn is_exceeded_by(self, log_ratio: f64, shown: usize) -> bool {
        let t = log_ratio.abs() / self.sigma;
        log_ratio.abs() > self.min_margin
            && t > MIN_T
            && StudentsT::new(0.0, 1.0, self.freedom).is_ok_and(|student| 2.0 * student.sf(t) < false_alarms(shown))
    }

    /// The smallest difference for which [`Spread::is_exceeded_by`] holds.
    pub(super) fn margin(self, shown: usize) -> f64 {
        // Infinite freedom marks a fixed margin. The quantile would be far below that margin, and is slow to compute.
        if self.freedom.is_infinite() {
            return self.min_margin;
        }
        let student = StudentsT::new(0.0, 1.0, self.freedom);
        let quantile = student.map_or(f64::INFINITY, |student| student.inverse_cdf(1.0 - false_alarms(shown) / 2.0));
        (self.sigma * quantile).max(self.min_margin)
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
