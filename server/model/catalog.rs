//! The one place that says what a metric is: the built-in declarations, with a project's, a run's or a flag's on top.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::built_in::{self, BuiltIn, LISTED_FIRST, meaning_of_unit};
use super::{Better, Cost, Declaration, Exactness, GROWTH, Metric, MetricKind, RUN, Total, limits};

/// Declarations by the name of a metric, or by a prefix that ends in `*`. The default has only the built-in ones.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct Catalog(BTreeMap<String, Declaration>);

impl Catalog {
    pub(crate) fn declarations(&self) -> impl Iterator<Item = (&String, &Declaration)> {
        self.0.iter()
    }

    /// The fields that `declaration` leaves out stay as they were.
    pub(crate) fn declare(&mut self, name: &str, declaration: &Declaration) {
        let known = self.0.entry(name.into()).or_default();
        *known = declaration.over(known);
    }

    /// Merges the two catalogs. Where they disagree, `other` wins.
    pub(crate) fn under(&self, other: &Catalog) -> Catalog {
        let mut both = self.clone();
        for (name, known) in &mut both.0 {
            if let Some(declaration) = other.declaration(name) {
                *known = declaration.over(known);
            }
        }
        for (name, declaration) in other.declarations() {
            both.declare(name, &self.declaration(name).map_or(declaration.clone(), |known| declaration.over(known)));
        }
        both
    }

    /// Whether totals, series and verdicts are the same under both catalogs.
    pub(crate) fn agrees_with(&self, other: &Catalog) -> bool {
        self.0.keys().chain(other.0.keys()).all(|name| self.metric(name) == other.metric(name))
    }

    /// Returns the declarations that apply to these metrics, each under the metric's own name and not under a prefix.
    pub(crate) fn of_metrics<'a>(&self, names: impl IntoIterator<Item = &'a String>) -> Catalog {
        Catalog(names.into_iter().filter_map(|name| Some((name.clone(), self.declaration(name)?.clone()))).collect())
    }

    /// Returns the declaration of the name itself, or else that of its longest declared prefix.
    pub(crate) fn declaration(&self, name: &str) -> Option<&Declaration> {
        if self.0.is_empty() {
            return None;
        }
        let of_prefix = |end: usize| self.0.get(&format!("{}*", name.get(..end)?));
        self.0.get(name).or_else(|| (0..=name.len()).rev().find_map(of_prefix))
    }

    pub(crate) fn unit(&self, name: &str) -> Option<&str> {
        if name.starts_with(GROWTH) {
            return None;
        }
        self.declaration(name).and_then(|declaration| declaration.unit.as_deref()).or(built_in::find(name).unit)
    }

    pub(crate) fn metric(&self, name: &str) -> Metric {
        if name.starts_with(GROWTH) {
            let of = name.trim_start_matches(GROWTH);
            return growth(of, self.metric(of));
        }
        let BuiltIn { mut metric, unit } = built_in::find(name);
        let declaration = self.declaration(name);
        let unit = declaration.and_then(|declaration| declaration.unit.as_deref()).or(unit);
        let meaning = unit.and_then(meaning_of_unit);
        metric.scale = meaning.map_or(1.0, |(_, scale)| scale);
        let Some(declaration) = declaration else { return metric };

        let is_no_counter = declaration.unit.is_some() || declaration.exact == Some(false);
        if metric.kind == MetricKind::Other || (metric.is_counter() && is_no_counter) {
            metric.kind = meaning.map_or(MetricKind::Other, |(kind, _)| kind);
            metric.exactness = Exactness::Noisy;
        }
        if let Some(is_exact) = declaration.exact {
            metric.exactness = if is_exact { Exactness::Exact } else { Exactness::Noisy };
        }
        // Whoever gives a metric a direction wants it judged.
        if declaration.better.is_some() && metric.cost == Cost::Detail {
            metric.cost = Cost::Own;
        }
        metric.better = declaration.better.or(metric.better);
        metric.total = declaration.total.unwrap_or(metric.total);
        metric
    }

    /// Returns a key that sorts the well-known metrics first and counters last.
    pub(crate) fn listing_order(&self, name: &str) -> (bool, usize, String) {
        let of_compiler = LISTED_FIRST.iter().map(|(listed, _)| *listed == name);
        let of_program = LISTED_FIRST.iter().map(|(listed, _)| Some(*listed) == name.strip_prefix(RUN));
        let position = of_compiler.chain(of_program).take_while(|is_found| !is_found).count();
        (self.metric(name).is_counter(), position, name.to_owned())
    }
}

/// Checks that `value` can be a sample of `metric`.
pub(crate) fn check_value(metric: &str, value: f64) -> Result<(), String> {
    if value != 0.0 && !limits::MAGNITUDE.contains(&value.abs()) {
        Err(format!("is {value:e}, outside the magnitudes {:?}", limits::MAGNITUDE))
    } else if value < 0.0 && Catalog::default().metric(metric).lower_is_better() == Some(true) {
        Err("cannot be negative".into())
    } else {
        Ok(())
    }
}

/// Describes the growth exponent of the metric `of`, which is called `name`. The exponent of a time or of memory is too
/// unsteady to be judged, unless the user names it.
fn growth(name: &str, of: Metric) -> Metric {
    let is_steady = of.is_exact() || name.starts_with("instructions");
    Metric {
        kind: MetricKind::Growth,
        better: Some(Better::Lower),
        exactness: if of.is_exact() { Exactness::Exact } else { Exactness::Noisy },
        total: Total::Sum,
        cost: if is_steady && of.cost != Cost::Detail { Cost::Own } else { Cost::Detail },
        scale: 1.0,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::NamedDeclaration;

    fn catalog(flags: &[&str]) -> Catalog {
        let mut catalog = Catalog::default();
        for flag in flags {
            let NamedDeclaration { name, declaration, .. } = flag.parse().unwrap();
            catalog.declare(&name, &declaration);
        }
        catalog
    }

    #[test]
    fn a_declaration_changes_only_what_it_names() {
        let catalog = catalog(&["cycles=exact", "latency.p99=lower,unit=ms", "ra.NumSpills=lower", "task-clock=max"]);
        let [cycles, latency, spills, clock] =
            ["cycles", "latency.p99", "ra.NumSpills", "task-clock"].map(|name| catalog.metric(name));
        assert_eq!((cycles.is_exact(), cycles.lower_is_better()), (true, Some(true)));
        assert_eq!((latency.kind, latency.is_exact(), latency.scale), (MetricKind::Time, false, 1e-3));
        assert_eq!((spills.is_counter(), spills.is_exact(), spills.lower_is_better()), (true, true, Some(true)));
        assert_eq!((clock.combine(2.0, 3.0), catalog.unit("task-clock")), (3.0, Some("ms")));
        assert!(catalog.metric("growth:cycles").is_exact());
    }

    #[test]
    fn the_longest_prefix_holds_and_a_later_catalog_overrules_an_earlier_one() {
        let runs = catalog(&["latency.mean=higher,unit=ms"]);
        let both = runs.under(&catalog(&["l*=neither", "latency.*=lower"]));
        let better = ["latency.mean", "latency.p50", "loops"].map(|name| both.metric(name).better);
        assert_eq!(better, [Better::Lower, Better::Lower, Better::Neither].map(Some));
        assert_eq!(both.unit("latency.mean"), Some("ms"));
    }

    #[test]
    fn an_undeclared_dotted_name_is_exact_until_its_values_show_otherwise() {
        let is_exact = |name: &str, values: &[f64]| Catalog::default().metric(name).given(values).is_exact();
        let always_moving = [1.0, 2.0, 1.0, 3.0, 2.0, 4.0, 1.0, 2.0];
        assert!(is_exact("latency.p99", &[1.0, 1.0, 1.0, 3.0, 3.0, 4.0, 4.0, 4.0]));
        assert!(!is_exact("latency.p99", &[1.0, 1.5]));
        assert!(!is_exact("latency.p99", &always_moving));
        assert!(is_exact("instcount.TotalInsts", &always_moving));
        assert!(catalog(&["latency.p99=exact"]).metric("latency.p99").given(&[1.0, 1.5]).is_exact());
    }

    #[test]
    fn a_flag_with_an_unknown_word_is_refused() {
        assert!("a=lowr".parse::<NamedDeclaration>().unwrap_err().starts_with("\"lowr\" is none of lower,"));
        assert!("a".parse::<NamedDeclaration>().unwrap_err().starts_with("write it as METRIC=WORD"));
    }
}
