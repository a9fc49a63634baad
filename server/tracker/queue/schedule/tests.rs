//! The schedule, followed by one worker through made-up histories.

use super::choice::QUEUED_PER_PURPOSE;
use super::coverage::Coverage;
use super::*;
use crate::model::Purpose;

#[derive(Default)]
struct Simulation {
    coverage: Vec<Coverage>,
    measure_every: usize,
    /// The commits that change the watched metric, and those that do not build.
    causes: Vec<usize>,
    broken: Vec<usize>,
}

impl Simulation {
    fn new(commits: usize, measure_every: usize) -> Simulation {
        Simulation { coverage: vec![Coverage::Open; commits], measure_every, ..Simulation::default() }
    }

    fn measured(&self) -> Vec<usize> {
        (0..self.coverage.len())
            .filter(|position| self.coverage[*position] == Coverage::Closed && !self.broken.contains(position))
            .collect()
    }

    fn suspects(&self) -> Vec<SuspectRange> {
        let measured = self.measured();
        let changed =
            measured.windows(2).filter(|pair| self.causes.iter().any(|cause| (pair[0] + 1..=pair[1]).contains(cause)));
        changed.map(|pair| SuspectRange { from: pair[0], to: pair[1], is_unsettled: false }).collect()
    }

    fn choose(&self) -> Choice {
        let horizon = self.coverage.len().saturating_sub(500);
        let suspects = &self.suspects();
        let unverified = &Default::default();
        choose(&PoolState {
            first: 0,
            coverage: &self.coverage,
            horizon,
            measure_every: self.measure_every,
            suspects,
            unverified,
        })
    }

    fn work(&mut self) -> Option<usize> {
        let (position, _) = *self.choose().jobs.first()?;
        self.coverage[position] = Coverage::Closed;
        Some(position)
    }

    /// Works until no job is left. Returns the number of jobs, and the suspect ranges that they leave.
    fn finish(&mut self) -> (usize, Vec<(usize, usize)>) {
        let jobs = std::iter::from_fn(|| self.work()).count();
        assert_eq!(self.choose().bisections, 0);
        (jobs, self.suspects().iter().map(|suspect| (suspect.from, suspect.to)).collect())
    }
}

#[test]
fn the_tip_comes_first_then_the_oldest_then_the_widest_gap() {
    let mut simulation = Simulation::new(18, 4);
    assert_eq!(Vec::from_iter(std::iter::from_fn(|| simulation.work())), [17, 0, 8, 12, 4, 16]);
}

#[test]
fn any_one_cause_in_64_commits_is_found_in_nine_jobs() {
    for cause in 1..64 {
        let (jobs, ranges) = Simulation { causes: vec![cause], ..Simulation::new(64, 16) }.finish();
        assert!(jobs <= 9 && ranges == [(cause - 1, cause)], "{cause}: {jobs} jobs, {ranges:?}");
    }
}

#[test]
fn bisection_finds_both_causes_and_steps_around_broken_commits() {
    let mut simulation =
        Simulation { causes: vec![19, 29], broken: vec![22, 23, 24, 25, 28], ..Simulation::new(64, 16) };
    assert_eq!(simulation.finish().1, [(18, 19), (27, 29)]);
}

#[test]
fn a_bisection_waits_for_its_job_and_ends_when_that_is_cancelled() {
    let mut simulation = Simulation { causes: vec![5], ..Simulation::new(17, 16) };
    (simulation.coverage[0], simulation.coverage[16]) = (Coverage::Closed, Coverage::Closed);
    assert_eq!(simulation.choose().jobs, [(8, Purpose::Bisect)]);
    for (coverage, bisections) in [(Coverage::Busy, 1), (Coverage::Stopped, 0)] {
        simulation.coverage[8] = coverage;
        assert_eq!((simulation.choose().jobs.len(), simulation.choose().bisections), (0, bisections));
    }
}

#[test]
fn at_twice_the_capacity_the_backlog_is_bounded_and_the_head_fresh() {
    let mut simulation = Simulation::new(0, 1);
    for _ in 0..1000 {
        simulation.coverage.extend([Coverage::Open; 2]);
        let choice = simulation.choose();
        assert!(choice.jobs.len() <= 1 + QUEUED_PER_PURPOSE && choice.backlog <= 251, "{choice:?}");
        assert_eq!(simulation.work(), Some(simulation.coverage.len() - 1));
    }
}

#[test]
fn a_forecast_shares_the_queue_among_the_workers() {
    assert_eq!(forecast(100, 2, &[30], 3), [70, 100, 170, 200]);
    assert!(forecast(100, 0, &[], 2).is_empty());
}
