//! Whether runs of two setups can be compared in a metric.

use crate::model::{Metric, Setup, setup_key};

/// The keys in which two setups differ and that bear on `metric`.
pub(super) fn unlike_keys<'a>(metric: Metric, a: &'a Setup, b: &'a Setup) -> impl Iterator<Item = &'a String> {
    let keys = a.keys().chain(b.keys().filter(|key| !a.contains_key(*key)));
    keys.filter(|key| a.get(*key) != b.get(*key)).filter(move |key| bears_on(key, metric.is_exact()))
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

pub(crate) fn are_alike(metric: Metric, a: &Setup, b: &Setup) -> bool {
    a == b || unlike_keys(metric, a, b).next().is_none()
}
