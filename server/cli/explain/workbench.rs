//! What the three commands share: their flags, the project, and its revisions in cached checkouts.

use anyhow::{Result, bail};

use crate::analysis::Goal;
use crate::cli::flags::MeterFlag;
use crate::cli::local::{CachedCheckout, CheckoutRole, LocalClone, LocalProject, ProjectFlags, Session, SuiteFlags};
use crate::cli::terminal::interruption;
use crate::measure::{BuiltCompiler, ChosenMeter, Harness};
use crate::model::{Commit, Plan, Run};

#[derive(clap::Args)]
pub(crate) struct WorkbenchFlags {
    #[command(flatten)]
    project: ProjectFlags,
    #[command(flatten)]
    pub suite: SuiteFlags,
    #[command(flatten)]
    meter: MeterFlag,
}

pub(super) struct Workbench<'a> {
    pub project: LocalProject,
    pub clone: LocalClone,
    pub session: Session,
    suite: &'a SuiteFlags,
    meter: ChosenMeter,
}

pub(super) struct BuiltRevision {
    pub commit: Commit,
    checkout: CachedCheckout,
}

impl<'a> Workbench<'a> {
    pub(super) async fn open(flags: &'a WorkbenchFlags) -> Result<Workbench<'a>> {
        let project = flags.project.load()?;
        flags.suite.check()?;
        let clone = LocalClone::find(&project.settings).await?;
        let session = Session::start(&project.settings.plan, Some(clone.repository.folder())).await?;
        Ok(Workbench { project, clone, session, suite: &flags.suite, meter: flags.meter.choice.resolve()?.0 })
    }

    pub(super) fn plan(&self) -> &Plan {
        &self.project.settings.plan
    }

    pub(super) fn harness(&self) -> Harness<'_> {
        Harness {
            benchmarks: &self.suite.benchmarks,
            files: &self.suite.files,
            catalog: self.project.catalog.clone(),
            ..self.session.harness(self.meter)
        }
    }

    pub(super) async fn build(&self, commit: &Commit, role: CheckoutRole) -> Result<BuiltRevision> {
        let checkout = self.clone.build(&self.harness(), self.plan(), role, commit, false).await?;
        Ok(BuiltRevision { commit: commit.clone(), checkout })
    }

    /// Builds the old and the new revision, each without any file of another commit.
    pub(super) async fn build_both(&self, [old, new]: [&str; 2]) -> Result<[BuiltRevision; 2]> {
        let old = self.clone.describe(old).await?;
        let new = self.clone.describe(new).await?;
        // Every command takes the checkouts' locks in this order.
        let new = self.build(&new, CheckoutRole::New).await?;
        Ok([self.build(&old, CheckoutRole::Base).await?, new])
    }

    pub(super) fn sides<'s>(
        &'s self,
        built: [&'s BuiltRevision; 2],
        configs: &'s [String; 2],
    ) -> [BuiltCompiler<'s>; 2] {
        [0, 1].map(|side| BuiltCompiler {
            checkout: &built[side].checkout.folder,
            commit: &built[side].commit,
            name: &configs[side],
            config: &self.plan().configs[&configs[side]],
            arguments: &[],
        })
    }

    /// Returns the old and the new run for each of the `config_pairs`.
    pub(super) async fn measure(
        &self,
        harness: &Harness<'_>,
        built: [&BuiltRevision; 2],
        config_pairs: &[[String; 2]],
        goal: &Goal,
    ) -> Result<Vec<[Run; 2]>> {
        let groups = Vec::from_iter(config_pairs.iter().map(|configs| self.sides(built, configs).into()));
        let mut runs = harness.measure(self.plan(), &groups, goal).await?.into_iter();
        Ok(std::iter::from_fn(|| Some([runs.next()?, runs.next()?])).collect())
    }
}

/// Drops the work at Ctrl-C, which kills its processes and removes its folders.
pub(super) async fn until_interrupted<T>(work: impl Future<Output = Result<T>>) -> Result<T> {
    let interrupted = interruption()?;
    tokio::select! {
        outcome = work => outcome,
        () = interrupted => bail!("interrupted"),
    }
}
