//! Gives one position to steps that noise has put a few runs apart in different benchmarks.

use std::collections::BTreeMap;

use super::steps::{Misfits, Split};
use super::tracks::MetricSeries;

/// How far a step may be moved, in runs, and by how much its log-likelihood may fall through the move.
const FARTHEST: usize = 32;
const PLAUSIBLE: f64 = 8.0;
/// A position whose log-likelihood is within this of the best position's may as well be the true position.
const RIVAL: f64 = 3.0;

/// A geomean is computed from cleaned values, in which an outlier can shift a step by `GEOMEAN_BLUR` runs. So the
/// geomean decides the position only if it shows the step `GEOMEAN_LEAD` times more clearly than any benchmark does.
const GEOMEAN_BLUR: usize = 2;
const GEOMEAN_LEAD: f64 = 1.2;

pub(super) struct StepPosition {
    /// The first run after the step.
    pub run: usize,
    /// Whether the two runs beside the step prove it by themselves.
    pub is_certain: bool,
    /// By how many runs the position may be wrong.
    pub uncertainty: usize,
}

/// A step that one series shows, and that may yet be moved.
struct MovableStep<'a> {
    series: &'a MetricSeries<'a>,
    series_index: usize,
    /// The index of the step among the steps of its series.
    step_index: usize,
    run: usize,
    score: f64,
    misfits: Misfits,
}

impl MovableStep<'_> {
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

    fn best_of(&self, positions: &BTreeMap<usize, StepPosition>) -> Option<usize> {
        let near = positions.range(self.run.saturating_sub(FARTHEST)..=self.run + FARTHEST).map(|(&run, _)| run);
        near.filter(|&run| self.may_lie_at(run)).min_by(|&a, &b| self.misfit(a).total_cmp(&self.misfit(b)))
    }
}

/// Returns the positions of the metric's steps, and moves the `steps` of each of `series` to those positions.
pub(super) fn positions(series: &[MetricSeries], steps: &mut [Vec<usize>]) -> Vec<StepPosition> {
    let mut positions = BTreeMap::new();
    let mut movable = Vec::new();
    for (series_index, (series, steps)) in series.iter().zip(&*steps).enumerate() {
        for (step_index, &at) in steps.iter().enumerate() {
            let run = series.runs[at];
            match series.signal.as_ref().filter(|signal| signal.certain.binary_search(&at).is_err()) {
                None => {
                    positions.insert(run, StepPosition { run, is_certain: true, uncertainty: 0 });
                }
                Some(signal) => {
                    let split = Split::clearest(signal, steps, at);
                    let handicap = if series.benchmark.is_none() { GEOMEAN_LEAD } else { 1.0 };
                    let score = split.score().abs() / handicap;
                    movable.push(MovableStep {
                        series,
                        series_index,
                        step_index,
                        run,
                        score,
                        misfits: split.misfits(),
                    });
                }
            }
        }
    }
    movable.sort_by_key(|step| step.run);
    let mut clearest_first: Vec<usize> = (0..movable.len()).collect();
    clearest_first.sort_by(|&a, &b| movable[b].score.total_cmp(&movable[a].score));
    let mut is_placed = vec![false; movable.len()];
    for seed in clearest_first {
        if is_placed[seed] {
            continue;
        }
        let (members, position) = gather(&movable, &is_placed, seed);
        let run = movable[seed].best_of(&positions).unwrap_or(position.run);
        positions.entry(run).or_insert(position);
        for member in members {
            is_placed[member] = movable[member].may_lie_at(run);
        }
    }
    for step in &movable {
        if let Some(index) = step.best_of(&positions).and_then(|run| step.series.index_at(run)) {
            steps[step.series_index][step.step_index] = index;
        }
    }
    for steps in steps {
        steps.sort_unstable();
        steps.dedup();
    }
    positions.into_values().collect()
}

/// Returns the steps that may be the same step as `seed`, and the position that suits them best together.
fn gather(movable: &[MovableStep], is_placed: &[bool], seed: usize) -> (Vec<usize>, StepPosition) {
    let own = &movable[seed];
    let [first, end] = [own.run.saturating_sub(2 * FARTHEST), own.run + 2 * FARTHEST]
        .map(|run| movable.partition_point(|step| step.run < run));
    let is_free =
        |&other: &usize| !is_placed[other] && (other == seed || movable[other].series_index != own.series_index);
    let near: Vec<usize> = (first..end).filter(is_free).collect();
    // A step that does not fit a position at all belongs to another change. Its misfit is capped, so that it cannot
    // pull the seed away.
    let voters = || near.iter().filter(|&&other| other == seed || !movable[other].is_geomean());
    let misfit = |run: usize| voters().map(|&other| movable[other].misfit(run).min(PLAUSIBLE)).sum::<f64>();
    let runs = own
        .misfits
        .positions()
        .map(|index| own.series.runs[index])
        .filter(|&run| own.may_lie_at(run) && own.misfit(run) < PLAUSIBLE / 2.0);
    let misfits: Vec<(usize, f64)> = runs.map(|run| (run, misfit(run))).collect();
    let (run, least) = misfits.iter().copied().min_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or((own.run, 0.0));
    let rivals = misfits.iter().filter(|(_, misfit)| *misfit < least + RIVAL);
    let uncertainty = rivals.map(|(rival, _)| rival.abs_diff(run)).max().unwrap_or(0);
    (near, StepPosition { run, is_certain: false, uncertainty })
}
