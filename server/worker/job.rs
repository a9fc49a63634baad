//! Measuring one job: its commit alone, or for a request in turns with its base.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;
use tokio::time::sleep;

use super::workspace::Source;
use super::{RETRY_WAIT, Status, Worker};
use crate::analysis::Goal;
use crate::git::Repository;
use crate::measure::{Bench, BuildFailure, Keeper, Side, Toolchain};
use crate::model::{Commit, INSTRUCTIONS, Meter, Metric, Percent, Repeatability, Run};
use crate::protocol::{Lease, LeasedBase};

/// How long one try waits for a repository that does not answer.
const OUTAGE_WAIT: Duration = Duration::from_secs(600);

pub(super) struct Job<'a> {
    pub worker: &'a Worker,
    pub lease: &'a Lease,
    pub status: &'a Status,
    pub keeper: Option<&'a Keeper>,
}

/// A commit that has been built.
struct Built {
    checkout: Repository,
    commit: Commit,
    is_clean: bool,
}

pub(super) struct Measured {
    /// The runs of the job's commit, each after that of its base if the two took turns.
    pub runs: Vec<Run>,
    /// Whether the job's commit was built from a clean checkout.
    pub is_clean: bool,
}

impl Job<'_> {
    pub(super) async fn measure(&self) -> Result<Measured> {
        let bench = Bench {
            scratch: &self.worker.workspace.scratch(&self.lease.project),
            machine: &self.worker.machine,
            meter: self.worker.meter,
            toolchain: &Toolchain::find(&self.lease.plan, None).await?,
            benchmarks: &[],
            files: &[],
            catalog: Arc::new(self.lease.metrics.clone()),
            keeper: self.keeper,
            progress: &|doing, done, all| self.status.set(doing, done, all),
            log: &self.status.log,
        };
        let new = self.build(&bench, &Source::of_job(self.lease)).await?;
        Ok(Measured { runs: self.measure_built(&bench, &new).await?, is_clean: new.is_clean })
    }

    async fn measure_built(&self, bench: &Bench<'_>, new: &Built) -> Result<Vec<Run>> {
        let Some(base) = &self.lease.base else { return self.measure_sides(bench, None, new).await };

        // Counts that repeat can be compared with the base's stored ones, which spares building and counting it.
        let mut alone = None;
        if self.may_counts_decide(base) {
            let runs = self.measure_sides(bench, None, new).await?;
            if !runs.iter().any(|run| self.needs_its_base(run)) {
                return Ok(runs);
            }
            alone = Some(runs);
        }
        match (self.build(bench, &Source::of_base(self.lease, base)).await, alone) {
            (Ok(old), _) => self.measure_sides(bench, Some((&old, base)), new).await,
            // That is no fault of the job's commit, and the base's own job will report it.
            (Err(error), Some(runs)) if error.is::<BuildFailure>() => Ok(runs),
            (Err(error), None) if error.is::<BuildFailure>() => self.measure_sides(bench, None, new).await,
            (Err(error), _) => Err(error),
        }
    }

    /// Whether its counts vary, or valgrind could not take them.
    fn needs_its_base(&self, run: &Run) -> bool {
        let has_fallen_back = Meter::of_setup(&run.setup).is_some_and(|(meter, _)| meter != self.worker.meter.meter);
        has_fallen_back || matches!(run.results.repeatability(), Some(Repeatability::Varying(_)))
    }

    fn may_counts_decide(&self, base: &LeasedBase) -> bool {
        let is_counted = |pattern: &String| {
            Metric::split_growth(pattern).1 == INSTRUCTIONS || self.lease.metrics.metric(pattern).is_exact()
        };
        let has_regular_config = self.lease.plan.configs.values().any(|config| !config.on_request);
        !has_regular_config || (self.worker.meter.meter.counts_instructions() && base.watch.keys().all(is_counted))
    }

    async fn build(&self, bench: &Bench<'_>, source: &Source<'_>) -> Result<Built> {
        let checkout = self.check_out(source).await?;
        let is_clean = bench.build_commit(&self.lease.plan, &checkout, source.commit, source.reuse).await?;
        Ok(Built { checkout, commit: Commit { hash: source.commit.into(), ..Commit::default() }, is_clean })
    }

    /// While the repository as a whole does not answer, the job waits, so that an outage does not use up its tries.
    async fn check_out(&self, source: &Source<'_>) -> Result<Repository> {
        let (start, mut pause) = (Instant::now(), RETRY_WAIT);
        let workspace = &self.worker.workspace;
        loop {
            match workspace.check_out(source).await {
                Err(error) if start.elapsed() < OUTAGE_WAIT && workspace.is_remote_away(source).await => {
                    tracing::warn!("the repository does not answer: {error:#}");
                    self.status.set("waiting for the repository, which does not answer", 0, 0);
                }
                outcome => return outcome,
            }
            sleep(pause).await;
            pause = (2 * pause).min(OUTAGE_WAIT / 20);
        }
    }

    async fn measure_sides(
        &self,
        bench: &Bench<'_>,
        base: Option<(&Built, &LeasedBase)>,
        new: &Built,
    ) -> Result<Vec<Run>> {
        let mut groups = Vec::new();
        for (name, config) in &self.lease.plan.configs {
            // An experiment is compared with another config of the same commit, not with the base.
            let old = base.map(|(old, _)| old).filter(|_| !config.on_request);
            let sides = old.into_iter().chain([new]);
            let sides = sides.map(|it| Side {
                checkout: it.checkout.folder(),
                commit: &it.commit,
                name,
                config,
                arguments: &[],
            });
            groups.push(Vec::from_iter(sides));
            // What an earlier measurement of this job has kept is replaced.
            if let Some(keeper) = self.keeper {
                keeper.take(name);
            }
        }
        bench.measure(&self.lease.plan, &groups, &base.map(|(_, base)| goal(base)).unwrap_or_default()).await
    }
}

fn goal(base: &LeasedBase) -> Goal {
    Goal {
        precision: base.precision.map(Percent),
        seconds: base.seconds,
        watch: base.watch.iter().map(|(pattern, &minimum)| (pattern.clone(), Percent(minimum))).collect(),
        ..Goal::default()
    }
}
