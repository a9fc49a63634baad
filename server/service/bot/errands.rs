//! An errand's steps: from an order, over its job, to the result.

use std::time::Duration;

use anyhow::{Result, ensure};

use super::Setbacks;
use crate::analysis::Gate;
use crate::forge::{Forge, ForgeError, MARKER_ROOM};
use crate::git::is_hash;
use crate::model::{ApiError, BotAction, BotCommand, BotReply, BotTask, JobState, PULL_PREFIX};
use crate::report::bot::{self, Outcome};
use crate::service::{CompareQuery, Service};
use crate::store::{OpenErrand, Project, Request};

/// For how long an order that cannot be carried out is tried again, before its author is told.
const PATIENCE_SECONDS: i64 = 10 * 60;
const MOVED: &str = "The pull request may have been pushed to since that comment, so nothing is built. \
                     Look at its head, and comment `@optrack run` again.";

/// The errand's next step, if it has one, and what to say.
type Progress = (Option<BotTask>, Vec<BotReply>);

/// Whether an announcement that has failed so, `age` seconds after it was taken on, is no longer worth a try.
fn is_hopeless(errand: &BotTask, error: &anyhow::Error, age: i64) -> bool {
    const WEEK_SECONDS: i64 = 7 * 24 * 3600;
    matches!(errand, BotTask::Announcing { .. })
        && (error.downcast_ref().is_some_and(ForgeError::is_final) || age > WEEK_SECONDS)
}

impl Service {
    pub(crate) async fn run_errands(&self, project: &str, setbacks: &mut Setbacks) -> Result<()> {
        let project = self.project(project).await?;
        if self.ready_errand(&project, setbacks).await?.is_none() {
            return Ok(());
        }
        let run_all = async {
            while let Some(open) = self.ready_errand(&project, setbacks).await? {
                let outcome = self.advance(&project, &open).await;
                setbacks.note(&open.name, &outcome);
            }
            Ok(())
        };
        self.on_duty(&format!("bot {}", project.name), Duration::ZERO, run_all).await
    }

    /// New orders go first, so that their heads are noted before anything slow is done.
    async fn ready_errand(&self, project: &Project, setbacks: &Setbacks) -> Result<Option<OpenErrand>> {
        let mut errands = self.store.open_errands(project.id).await?;
        errands.retain(|open| setbacks.is_due(&open.name));
        if errands.is_empty() {
            return Ok(None);
        }
        let pending = self.store.queue(project.id, 0, None).await?;
        for index in (0..errands.len()).rev() {
            if let BotTask::Measuring { job, base, .. } = &errands[index].errand {
                let pool = self.store.job(project.id, *job).await?.and_then(|job| job.machine);
                if pending.iter().any(|it| it.id == *job || (Some(&it.commit) == base.as_ref() && it.machine == pool)) {
                    errands.remove(index);
                }
            }
        }
        Ok(errands.into_iter().min_by_key(|open| !matches!(open.errand, BotTask::Received(_))))
    }

    async fn advance(&self, project: &Project, open: &OpenErrand) -> Result<()> {
        let (order, progress) = match &open.errand {
            BotTask::Received(order) => (Some(order), self.consider(project, order).await),
            BotTask::Granted { order, head, onto } => (Some(order), self.start(project, order, head, onto).await),
            BotTask::Announcing { commit, text } => {
                let comment = |pull| BotReply::Comment { pull, id: format!("regression {commit}"), text: text.clone() };
                (None, Ok((None, Vec::from_iter(self.hub(&project.name)?.merged_by(commit).await?.map(comment)))))
            }
            BotTask::Measuring { pull, job, head, base } => {
                (None, self.conclude(project, Outcome { pull: *pull, job: *job, head, link: None }, base).await)
            }
        };
        let age = jiff::Timestamp::now().as_second() - open.created;
        let is_overdue = age > PATIENCE_SECONDS;
        let (next, replies) = match (order, progress) {
            (Some(order), Err(error)) if is_overdue || error.is::<ApiError>() => {
                (None, vec![bot::trouble(order, &error)])
            }
            (None, Err(error)) if is_hopeless(&open.errand, &error, age) => {
                tracing::error!("the bot gives up `{}`: {error:#}", open.name);
                (None, Vec::new())
            }
            (_, progress) => progress?,
        };
        self.store.advance_errand(project.id, &open.name, next.as_ref(), &replies).await
    }

    async fn consider(&self, project: &Project, order: &BotCommand) -> Result<Progress> {
        let hub = self.hub(&project.name)?;
        Ok(match order.verb {
            BotAction::Help => (None, vec![bot::help(order)]),
            _ if !hub.may_write(&order.login).await? => (None, vec![bot::refusal(order)]),
            BotAction::Cancel => (None, vec![bot::answer(order, self.call_off(project, order).await?)]),
            BotAction::Run => match hub.pull(order.pull).await? {
                pull if pull.is_as_of(order) => {
                    ensure!(is_hash(&pull.head.sha), "GitHub gives no hash for the head");
                    (
                        Some(BotTask::Granted { order: order.clone(), head: pull.head.sha, onto: pull.base.branch }),
                        vec![],
                    )
                }
                _ => (None, vec![bot::answer(order, MOVED)]),
            },
        })
    }

    /// Ends the pull request's earlier orders to run, and returns what to answer.
    async fn call_off(&self, project: &Project, cancel: &BotCommand) -> Result<&'static str> {
        let mut answer = "Nothing is being measured for this pull request.";
        for open in self.store.open_errands(project.id).await? {
            let replies = match &open.errand {
                BotTask::Received(order) | BotTask::Granted { order, .. }
                    if order.pull == cancel.pull && order.verb == BotAction::Run && order.comment < cancel.comment =>
                {
                    vec![]
                }
                BotTask::Measuring { pull, job, head, .. } if *pull == cancel.pull => {
                    self.store.cancel(project.id, *job).await?;
                    vec![bot::cancelled(head)]
                }
                _ => continue,
            };
            self.store.advance_errand(project.id, &open.name, None, &replies).await?;
            answer = "Cancelled.";
        }
        Ok(answer)
    }

    async fn start(&self, project: &Project, order: &BotCommand, head: &str, onto: &str) -> Result<Progress> {
        let mirror = self.mirror(&project.name).await?;
        let regular = mirror.settings.plan.regular_configs();
        let offshoot = mirror.pull_request(head, &format!("{PULL_PREFIX}{}", order.pull), onto).await?;
        drop(mirror);
        let (commit, base) = self.store.save_offshoot(project.id, &offshoot).await?;
        let alive_since = self.options.answering_since();
        let request = Request { commit, base, config: None, machine: None, regular: &regular, alive_since };
        let listed = self.job(&project.name, self.store.request(project.id, &request).await?.job).await?;
        let base = offshoot.base.map(|base| base.hash);
        let next = BotTask::Measuring { pull: order.pull, job: listed.job.id, head: head.into(), base };
        Ok((Some(next), bot::queued(order, &listed, self.public_link(&format!("/{}/queue", project.name)))))
    }

    async fn conclude(&self, project: &Project, mut outcome: Outcome<'_>, base: &Option<String>) -> Result<Progress> {
        let job = self.job(&project.name, outcome.job).await?.job;
        outcome.link = self.public_link(&format!("/{}/job?id={}", project.name, job.id));
        if job.state != JobState::Done {
            return Ok((None, outcome.unmeasured(job.state)));
        }
        let Some(base) = base else { return Ok((None, outcome.uncompared("the pull request has no merge base"))) };
        let (from, to) = (Some(base.clone()), Some(job.commit.clone()));
        let query = CompareQuery { from, to, machine: job.machine, ..CompareQuery::default() };
        let comparison = match self.compare(&project.name, &query).await {
            Ok(comparison) => comparison,
            Err(error) => return Ok((None, outcome.uncompared(&error.downcast::<ApiError>()?.message))),
        };
        if self.verify_base(project, &comparison).await? {
            let waiting = BotTask::Measuring {
                pull: outcome.pull,
                job: job.id,
                head: outcome.head.into(),
                base: Some(base.clone()),
            };
            return Ok((Some(waiting), Vec::new()));
        }
        outcome.link = self.public_link(&format!("/{}/compare?from={base}&to={}", project.name, job.commit));
        let gate = Gate::judge_watched(&comparison, &self.settings_of(&project.name)?.watch, &project.catalog);
        Ok((None, outcome.compared(&comparison, &gate, Forge::Github.comment_limit() - MARKER_ROOM)))
    }
}
