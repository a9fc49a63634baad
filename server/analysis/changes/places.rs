//! Giving one place to steps that noise has put a few runs apart in different benchmarks.

use std::collections::BTreeMap;

use super::steps::{Misfits, Split};
use super::tracks::Series;

/// How far a step may be moved, in runs, and by how much its log-likelihood may fall for that.
const FARTHEST: usize = 32;
const PLAUSIBLE: f64 = 8.0;
/// A place whose log-likelihood is within this of the best one's may as well be the true one.
const RIVAL: f64 = 3.0;

/// A geomean is of cleaned values, in which an outlier can shift a step by so many runs. So it has a say in the place
/// only where it shows the step this many times more clearly than any benchmark.
const GEOMEAN_BLUR: usize = 2;
const GEOMEAN_LEAD: f64 = 1.2;

pub(super) struct Place {
    /// The first run after the step.
    pub run: usize,
    /// Whether its two runs alone prove it.
    pub is_certain: bool,
    /// By how many runs it may be off.
    pub uncertainty: usize,
}

/// A step that one series shows, and that may yet be moved.
struct Loose<'a> {
    series: &'a Series<'a>,
    /// The number of the series, and that of the step within it.
    numbers: (usize, usize),
    run: usize,
    score: f64,
    misfits: Misfits,
}

impl Loose<'_> {
    fn misfit(&self, run: usize) -> f64 {
        self.series.index_at(run).map_or(f64::INFINITY, |index| self.misfits.at(index))
    }

    fn may_lie_at(&self, run: usize) -> bool {
        let distance = self.run.abs_diff(run);
        (distance <= FARTHEST && self.misfit(run) < PLAUSIBLE) || (self.is_geomean() && distance <= GEOMEAN_BLUR)
    }

    fn is_geomean(&self) -> bool {
        self.series.benchmark.is_none()
    }

    fn best_of(&self, places: &BTreeMap<usize, Place>) -> Option<usize> {
        let near = places.range(self.run.saturating_sub(FARTHEST)..=self.run + FARTHEST).map(|(&run, _)| run);
        near.filter(|&run| self.may_lie_at(run)).min_by(|&a, &b| self.misfit(a).total_cmp(&self.misfit(b)))
    }
}

/// Moves the `steps` of each of `series` to the places that it returns.
pub(super) fn places(series: &[Series], steps: &mut [Vec<usize>]) -> Vec<Place> {
    let mut places = BTreeMap::new();
    let mut loose = Vec::new();
    for (number, (series, steps)) in series.iter().zip(&*steps).enumerate() {
        for (order, &at) in steps.iter().enumerate() {
            let run = series.runs[at];
            match series.signal.as_ref().filter(|signal| signal.certain.binary_search(&at).is_err()) {
                None => drop(places.insert(run, Place { run, is_certain: true, uncertainty: 0 })),
                Some(signal) => {
                    let split = Split::clearest(signal, steps, at);
                    let handicap = if series.benchmark.is_none() { GEOMEAN_LEAD } else { 1.0 };
                    let (score, misfits) = (split.score().abs() / handicap, split.misfits());
                    loose.push(Loose { series, numbers: (number, order), run, score, misfits });
                }
            }
        }
    }
    loose.sort_by_key(|step| step.run);
    let mut clearest_first: Vec<usize> = (0..loose.len()).collect();
    clearest_first.sort_by(|&a, &b| loose[b].score.total_cmp(&loose[a].score));
    let mut is_placed = vec![false; loose.len()];
    for seed in clearest_first {
        if is_placed[seed] {
            continue;
        }
        let (members, place) = gather(&loose, &is_placed, seed);
        let run = loose[seed].best_of(&places).unwrap_or(place.run);
        places.entry(run).or_insert(place);
        members.into_iter().for_each(|member| is_placed[member] = loose[member].may_lie_at(run));
    }
    for step @ &Loose { series, numbers: (number, order), .. } in &loose {
        let index = step.best_of(&places).and_then(|run| series.index_at(run));
        steps[number][order] = index.unwrap_or(steps[number][order]);
    }
    for steps in steps {
        steps.sort_unstable();
        steps.dedup();
    }
    places.into_values().collect()
}

/// The steps that may be the same as `seed`, and the place that suits them best together.
fn gather(loose: &[Loose], is_placed: &[bool], seed: usize) -> (Vec<usize>, Place) {
    let own = &loose[seed];
    let [first, end] = [own.run.saturating_sub(2 * FARTHEST), own.run + 2 * FARTHEST]
        .map(|run| loose.partition_point(|step| step.run < run));
    let is_free = |&other: &usize| !is_placed[other] && (other == seed || loose[other].numbers.0 != own.numbers.0);
    let near: Vec<usize> = (first..end).filter(is_free).collect();
    // A step that does not fit a place at all is another's, and must not pull this one away.
    let voters = || near.iter().filter(|&&other| other == seed || !loose[other].is_geomean());
    let misfit = |run: usize| voters().map(|&other| loose[other].misfit(run).min(PLAUSIBLE)).sum::<f64>();
    let runs = own
        .misfits
        .places()
        .map(|index| own.series.runs[index])
        .filter(|&run| own.may_lie_at(run) && own.misfit(run) < PLAUSIBLE / 2.0);
    let misfits: Vec<(usize, f64)> = runs.map(|run| (run, misfit(run))).collect();
    let (run, least) = misfits.iter().copied().min_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or((own.run, 0.0));
    let rivals = misfits.iter().filter(|(_, misfit)| *misfit < least + RIVAL);
    let uncertainty = rivals.map(|(rival, _)| rival.abs_diff(run)).max().unwrap_or(0);
    (near, Place { run, is_certain: false, uncertainty })
}
