//! Explains one regression: builds both commits, profiles the file, and then reduces it. Each result is reported as soon as
//! it is known, because the job may have to give way to an urgent job at any time.

use anyhow::{Context, Result};

use super::job::JobRunner;
use super::reduction_state::ReductionState;
use super::retry;
use super::workspace::CheckoutSpec;
use crate::analysis::worst::metric_of_files;
use crate::client::Client;
use crate::explain::reduce::{ReduceRequest, Reduced, count_lines, reduce};
use crate::explain::{NO_REDUCING_IN_WHOLE_BUILDS, Unexplainable, profile_files};
use crate::formats::write_profile;
use crate::git::Repository;
use crate::measure::{BuiltCompiler, Harness, Toolchain, cannot_run_compiler, remove};
use crate::model::{Commit, Cost, Explanation, INSTRUCTIONS, Percent, Reproducer, content_digest, digest};
use crate::protocol::LeasedExplanation;
use crate::secrets;

/// A reduction keeps most of the effect anyway, so this bound only keeps it from following next to nothing.
const LEAST_EFFECT: Percent = Percent(0.001);
const MAX_PROBLEM_CHARS: usize = 2000;

pub(super) struct ExplainJob<'a> {
    pub runner: &'a JobRunner<'a>,
    pub client: &'a Client,
    pub task: &'a LeasedExplanation,
}

/// Notes an error that would come again in the explanation, and passes any other error on.
fn note_problem(outcome: Result<()>, explanation: &mut Explanation) -> Result<()> {
    match outcome {
        Err(error) if error.is::<Unexplainable>() || cannot_run_compiler(&error) => {
            let text = secrets::mask(&format!("{error:#}")).replace('\0', "");
            explanation.problems.push(format!("{text:.MAX_PROBLEM_CHARS$}"));
            Ok(())
        }
        other => other,
    }
}

impl ExplainJob<'_> {
    pub(super) async fn run(&self) -> Result<()> {
        let lease = self.runner.lease;
        let subject = &self.task.subject;
        let scratch = self.runner.workspace.scratch(&lease.project).join("explaining");
        remove(&scratch)?;
        let toolchain = Toolchain::find(&lease.plan, None).await?;
        let progress = |activity: &str, done, all| self.runner.status.set(activity, done, all);
        let harness = self.runner.harness(&scratch, &toolchain, &progress);
        let specs = CheckoutSpec::of_explanation(lease, self.task);
        let checkouts = [self.build(&harness, &specs[0]).await?, self.build(&harness, &specs[1]).await?];
        let commits = specs.each_ref().map(|spec| Commit { hash: spec.commit.into(), ..Commit::default() });
        let side = |side: usize| {
            let name = subject.configs()[side];
            let config =
                lease.plan.configs.get(name).with_context(|| format!("the config {name} has left the settings"))?;
            anyhow::Ok(BuiltCompiler {
                checkout: checkouts[side].folder(),
                commit: &commits[side],
                name,
                config,
                arguments: &[],
            })
        };
        let sides = [side(0)?, side(1)?];
        let mut explanation = Explanation { problems: Vec::new(), ..self.task.known.clone() };
        if subject.metric_name.is_some() && explanation.profile.is_none() {
            checkouts[1].fetch_from(&checkouts[0]).await?;
            let profiled = self.profile(&harness, sides.each_ref(), &checkouts[1], &mut explanation).await;
            note_problem(profiled, &mut explanation)?;
            self.report(&explanation, true).await?;
        }
        if self.task.seconds > 0 {
            let reduced = self.reduce(&harness, sides.each_ref(), &mut explanation).await;
            note_problem(reduced, &mut explanation)?;
        }
        self.runner.status.set_reporting();
        self.report(&explanation, false).await
    }

    async fn build(&self, harness: &Harness<'_>, spec: &CheckoutSpec<'_>) -> Result<Repository> {
        let checkout = self.runner.check_out(spec).await?;
        harness.build_in_background(&self.runner.lease.plan, &checkout, spec.commit).await?;
        Ok(checkout)
    }

    async fn profile(
        &self,
        harness: &Harness<'_>,
        sides: [&BuiltCompiler<'_>; 2],
        repository: &Repository,
        explanation: &mut Explanation,
    ) -> Result<()> {
        let lease = self.runner.lease;
        let profiled = profile_files(harness, &lease.plan, sides, &[self.task.subject.row_name()], repository).await?;
        if lease.keeps_outputs {
            let [old, new] = [write_profile(&profiled.profiles[0])?, write_profile(&profiled.profiles[1])?];
            explanation.profile_digests =
                Some([self.upload(old.as_bytes()).await?, self.upload(new.as_bytes()).await?]);
        }
        explanation.profile = Some(profiled.difference);
        Ok(())
    }

    /// Instructions stand in for any other measure of work, if they show the regression too. They need no quiet host.
    fn metrics_to_keep_worse(&self) -> Vec<String> {
        let Some(name) = self.task.subject.metric_name.as_deref().and_then(metric_of_files) else { return Vec::new() };
        let is_work = matches!(self.runner.lease.metrics.metric(name).cost, Cost::Work { .. });
        if is_work && name != INSTRUCTIONS { vec![INSTRUCTIONS.into(), name.into()] } else { vec![name.into()] }
    }

    async fn reduce(
        &self,
        harness: &Harness<'_>,
        sides: [&BuiltCompiler<'_>; 2],
        explanation: &mut Explanation,
    ) -> Result<()> {
        if sides[1].config.build.is_some() {
            return Err(Unexplainable(NO_REDUCING_IN_WHOLE_BUILDS.into()).into());
        }
        let lease = self.runner.lease;
        let file = harness.trials(sides, &self.task.subject.row_name())?;
        let name = digest([lease.attempt.job.to_string(), lease.commit.clone()]);
        let state =
            ReductionState::open(self.runner.workspace.scratch(&lease.project).join(format!("reduction-{name:.16}")))?;
        let save = |best: &Reduced| if *best.input == file.original { Ok(()) } else { state.save_best(&best.input) };
        let request = ReduceRequest {
            metric_names: &self.metrics_to_keep_worse(),
            above: LEAST_EFFECT,
            seconds: state.seconds_left(self.task.seconds),
            head_start: state.best(),
            on_better: &save,
        };
        let reduction = reduce(harness, &file, request, std::future::pending()).await;
        state.discard()?;
        let best = reduction?.best;
        let digest = self.upload(&best.input).await?;
        explanation.reproducer = Some(Reproducer {
            digest,
            lines: best.lines,
            original_lines: count_lines(&file.original),
            effect: best.effect,
        });
        Ok(())
    }

    /// Returns the content's digest.
    async fn upload(&self, content: &[u8]) -> Result<String> {
        let digest = content_digest(content);
        let body = zstd::bulk::compress(content, zstd::DEFAULT_COMPRESSION_LEVEL)?;
        retry::report_until_answered(|| self.client.upload_artifact(self.runner.lease.attempt, &digest, body.clone()))
            .await?;
        Ok(digest)
    }

    async fn report(&self, explanation: &Explanation, has_more: bool) -> Result<()> {
        retry::report_until_answered(|| {
            self.client.report_explanation(self.runner.lease.attempt, explanation, has_more)
        })
        .await
    }
}
