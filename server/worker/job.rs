//! Measures one job: its commit alone, or for a request, its commit and the base in interleaved rounds.

use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

use anyhow::Result;
use backon::Retryable;

use super::retry;
use super::status::JobStatus;
use super::workspace::{CheckoutSpec, Workspace};
use crate::analysis::Goal;
use crate::git::Repository;
use crate::measure::{ArtifactCollector, BuildFailure, BuiltCompiler, ChosenMeter, Harness, Toolchain};
use crate::model::{Commit, INSTRUCTIONS, Meter, Metric, Percent, Run};
use crate::protocol::{Lease, LeasedBase};

pub(super) struct JobRunner<'a> {
    pub workspace: &'a Workspace,
    pub machine: &'a str,
    pub meter: ChosenMeter,
    pub lease: &'a Lease,
    pub status: &'a JobStatus,
    pub collector: Option<&'a ArtifactCollector>,
}

/// A commit that has been built.
struct BuiltCommit {
    checkout: Repository,
    commit: Commit,
    is_clean: bool,
}

pub(super) struct MeasuredJob {
    /// The runs of the job's commit. If the base was measured too, each run follows the base's run of the same config.
    pub runs: Vec<Run>,
    /// Whether the job's commit was built from a clean checkout.
    pub is_clean: bool,
}

impl JobRunner<'_> {
    pub(super) fn harness<'h>(
        &'h self,
        scratch: &'h Path,
        toolchain: &'h Toolchain,
        progress: &'h (dyn Fn(&str, u64, u64) + Sync),
    ) -> Harness<'h> {
        Harness {
            scratch,
            machine: self.machine,
            meter: self.meter,
            toolchain,
            benchmarks: &[],
            files: &[],
            catalog: Arc::new(self.lease.metrics.clone()),
            collector: self.collector,
            progress,
            log: &self.status.log,
        }
    }

    pub(super) async fn measure(&self) -> Result<MeasuredJob> {
        let scratch = self.workspace.scratch(&self.lease.project);
        let toolchain = Toolchain::find(&self.lease.plan, None).await?;
        let progress = |activity: &str, done, all| self.status.set(activity, done, all);
        let harness = self.harness(&scratch, &toolchain, &progress);
        let new = self.build(&harness, &CheckoutSpec::of_job(self.lease)).await?;
        Ok(MeasuredJob { runs: self.measure_built(&harness, &new).await?, is_clean: new.is_clean })
    }

    async fn measure_built(&self, harness: &Harness<'_>, new: &BuiltCommit) -> Result<Vec<Run>> {
        let Some(base) = &self.lease.base else { return self.measure_sides(harness, None, new).await };

        // Repeatable counts can be compared with the base's stored counts, so the base need not be built and counted.
        let mut alone = None;
        if self.may_counts_decide(base) {
            let runs = self.measure_sides(harness, None, new).await?;
            if !runs.iter().any(|run| self.needs_its_base(run)) {
                return Ok(runs);
            }
            alone = Some(runs);
        }
        match (self.build(harness, &CheckoutSpec::of_base(self.lease, base)).await, alone) {
            (Ok(old), _) => self.measure_sides(harness, Some((&old, base)), new).await,
            // A base that does not build is no fault of the job's commit. The base's own job will report the failure.
            (Err(error), Some(runs)) if error.is::<BuildFailure>() => Ok(runs),
            (Err(error), None) if error.is::<BuildFailure>() => self.measure_sides(harness, None, new).await,
            (Err(error), _) => Err(error),
        }
    }

    /// A run needs its base measured beside it if its counts vary, or if valgrind could not count it.
    fn needs_its_base(&self, run: &Run) -> bool {
        let has_fallen_back = Meter::of_setup(&run.setup).is_some_and(|(meter, _)| meter != self.meter.meter);
        has_fallen_back || run.results.has_varying_counts()
    }

    fn may_counts_decide(&self, base: &LeasedBase) -> bool {
        let is_counted = |pattern: &String| {
            Metric::split_prefix(pattern).1 == INSTRUCTIONS || self.lease.metrics.metric(pattern).is_exact()
        };
        let has_regular_config = self.lease.plan.configs.values().any(|config| !config.on_request);
        !has_regular_config || (self.meter.meter.counts_instructions() && base.watch.keys().all(is_counted))
    }

    async fn build(&self, harness: &Harness<'_>, spec: &CheckoutSpec<'_>) -> Result<BuiltCommit> {
        let checkout = self.check_out(spec).await?;
        let is_clean = harness.build_commit(&self.lease.plan, &checkout, spec.commit, spec.reuse).await?;
        Ok(BuiltCommit { checkout, commit: Commit { hash: spec.commit.into(), ..Commit::default() }, is_clean })
    }

    /// While the whole repository does not answer, the job waits, so that an outage does not use up its attempts.
    pub(super) async fn check_out(&self, spec: &CheckoutSpec<'_>) -> Result<Repository> {
        let start = Instant::now();
        // The outer error is an outage, which is retried. The inner result is final.
        let try_once = || async {
            let may_wait = || start.elapsed() < retry::REPOSITORY_OUTAGE_LIMIT;
            match self.workspace.check_out(spec).await {
                Err(error) if may_wait() && self.workspace.is_remote_down(spec).await => Err(error),
                result => Ok(result),
            }
        };
        let note_outage = |error: &anyhow::Error, _| {
            tracing::warn!("the repository does not answer: {error:#}");
            self.status.set("waiting for the repository, which does not answer", 0, 0);
        };
        try_once.retry(retry::REPOSITORY_OUTAGE).notify(note_outage).await?
    }

    async fn measure_sides(
        &self,
        harness: &Harness<'_>,
        base: Option<(&BuiltCommit, &LeasedBase)>,
        new: &BuiltCommit,
    ) -> Result<Vec<Run>> {
        let mut groups = Vec::new();
        for (name, config) in &self.lease.plan.configs {
            let mut commits = Vec::new();
            // An experiment is compared with another config of the same commit, not with the base.
            if let Some((old, _)) = base
                && !config.on_request
            {
                commits.push(old);
            }
            commits.push(new);
            let sides = commits.into_iter().map(|built| BuiltCompiler {
                checkout: built.checkout.folder(),
                commit: &built.commit,
                name,
                config,
                arguments: &[],
            });
            groups.push(Vec::from_iter(sides));
            // This measurement replaces the artifacts of an earlier measurement in the same job.
            if let Some(collector) = self.collector {
                collector.take(name);
            }
        }
        harness.measure(&self.lease.plan, &groups, &base.map(|(_, base)| goal(base)).unwrap_or_default()).await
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
