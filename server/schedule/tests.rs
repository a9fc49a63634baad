//! The schedule, followed by one worker through made-up histories.

use super::*;

#[derive(Default)]
struct World {
    coverage: Vec<Coverage>,
    every: usize,
    /// The commits that change the watched metric, and those that do not build.
    causes: Vec<usize>,
    broken: Vec<usize>,
}

impl World {
    fn new(commits: usize, every: usize) -> World {
        World { coverage: vec![Coverage::Open; commits], every, ..World::default() }
    }

    fn measured(&self) -> Vec<usize> {
        (0..self.coverage.len())
            .filter(|at| self.coverage[*at] == Coverage::Closed && !self.broken.contains(at))
            .collect()
    }

    fn suspects(&self) -> Vec<Suspect> {
        let measured = self.measured();
        let changed =
            measured.windows(2).filter(|pair| self.causes.iter().any(|cause| (pair[0] + 1..=pair[1]).contains(cause)));
        changed.map(|pair| Suspect { from: pair[0], to: pair[1], is_unsettled: false }).collect()
    }

    fn choose(&self) -> Choice {
        let horizon = self.coverage.len().saturating_sub(500);
        let (suspects, unverified) = (&self.suspects(), &Default::default());
        choose(&Outlook { first: 0, coverage: &self.coverage, horizon, every: self.every, suspects, unverified })
    }

    fn work(&mut self) -> Option<usize> {
        let (position, _) = *self.choose().jobs.first()?;
        self.coverage[position] = Coverage::Closed;
        Some(position)
    }

    /// The number of jobs, and the ranges that they leave.
    fn finish(&mut self) -> (usize, Vec<(usize, usize)>) {
        let jobs = std::iter::from_fn(|| self.work()).count();
        assert_eq!(self.choose().bisections, 0);
        (jobs, self.suspects().iter().map(|suspect| (suspect.from, suspect.to)).collect())
    }
}

#[test]
fn the_head_comes_first_then_the_oldest_then_the_widest_gap() {
    let mut world = World::new(18, 4);
    assert_eq!(Vec::from_iter(std::iter::from_fn(|| world.work())), [17, 0, 8, 12, 4, 16]);
}

#[test]
fn any_one_cause_in_64_commits_is_found_in_nine_jobs() {
    for cause in 1..64 {
        let (jobs, ranges) = World { causes: vec![cause], ..World::new(64, 16) }.finish();
        assert!(jobs <= 9 && ranges == [(cause - 1, cause)], "{cause}: {jobs} jobs, {ranges:?}");
    }
}

#[test]
fn bisection_finds_both_causes_and_steps_around_broken_commits() {
    let mut world = World { causes: vec![19, 29], broken: vec![22, 23, 24, 25, 28], ..World::new(64, 16) };
    assert_eq!(world.finish().1, [(18, 19), (27, 29)]);
}

#[test]
fn a_bisection_waits_for_its_probe_and_ends_when_that_is_cancelled() {
    let mut world = World { causes: vec![5], ..World::new(17, 16) };
    (world.coverage[0], world.coverage[16]) = (Coverage::Closed, Coverage::Closed);
    assert_eq!(world.choose().jobs, [(8, Purpose::Bisect)]);
    for (coverage, bisections) in [(Coverage::Busy, 1), (Coverage::Stopped, 0)] {
        world.coverage[8] = coverage;
        assert_eq!((world.choose().jobs.len(), world.choose().bisections), (0, bisections));
    }
}

#[test]
fn at_twice_the_capacity_the_backlog_is_bounded_and_the_head_fresh() {
    let mut world = World::new(0, 1);
    for _ in 0..1000 {
        world.coverage.extend([Coverage::Open; 2]);
        let choice = world.choose();
        assert!(choice.jobs.len() <= 1 + QUEUED_PER_PURPOSE && choice.backlog <= 251, "{choice:?}");
        assert_eq!(world.work(), Some(world.coverage.len() - 1));
    }
}

#[test]
fn a_forecast_shares_the_queue_among_the_workers() {
    assert_eq!(forecast(100, 2, &[30], 3), [70, 100, 170, 200]);
    assert!(forecast(100, 0, &[], 2).is_empty());
}
