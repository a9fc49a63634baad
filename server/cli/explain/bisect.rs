//! `optrack bisect` finds the commit that caused a regression or a new failure.
//!
//! It compares the two ends to learn what to look for. From then on it measures only that config and benchmark, in
//! incremental builds. Clean builds must confirm the commit. If they do not, the search starts again with clean builds.

use anyhow::{Result, bail, ensure};

use super::workbench::{BuiltRevision, Workbench, WorkbenchFlags, until_interrupted};
use crate::analysis::bisection::{Bisection, NextStep};
use crate::analysis::worst::{Symptom, has_regressed, largest_change, size_of_change};
use crate::analysis::{Gate, Goal};
use crate::cli::local::CheckoutRole;
use crate::cli::sides;
use crate::cli::terminal::print;
use crate::measure::{BuildFailure, Harness};
use crate::model::{
    Basis, BenchmarkRow, Commit, CompareOptions, Comparison, DEFAULT_PRECISION_SECONDS, Percent, Table, literal_glob,
    short_hash,
};
use crate::report::{printable, words};

#[derive(clap::Args)]
pub(crate) struct BisectArgs {
    /// A revision before the regression
    good: String,
    /// A later revision that has it
    bad: String,
    /// The metric that has regressed [default: a new failure, or else the largest regression in the steadiest measure of
    /// any cost]
    #[arg(long = "stat", value_name = "METRIC")]
    metric_name: Option<String>,
    /// The commit must make a benchmark worse by more than this
    #[arg(long, value_name = "PERCENT", default_value = "1%")]
    above: Percent,
    /// Begin no further round of one comparison of times after this long
    #[arg(long, default_value_t = DEFAULT_PRECISION_SECONDS)]
    seconds: u64,
    #[command(flatten)]
    workbench: WorkbenchFlags,
}

/// What the search looks for.
struct Target {
    symptom: Symptom,
    /// It is 1 if the metric has risen, and -1 if it has fallen.
    direction: f64,
    /// The level of the bad commit.
    level: f64,
}

struct Search<'a> {
    workbench: Workbench<'a>,
    options: &'a BisectArgs,
    /// The good commit comes first, and the bad commit last.
    commits: Vec<Commit>,
}

pub(crate) async fn main(options: BisectArgs) -> Result<()> {
    print(printable(&until_interrupted(bisect(&options)).await?))
}

async fn bisect(options: &BisectArgs) -> Result<String> {
    let workbench = Workbench::open(&options.workbench).await?;
    let repository = &workbench.clone.repository;
    let good = workbench.clone.describe(&options.good).await?;
    let bad = repository.resolve(&options.bad).await?;
    let is_ancestor =
        good.hash != bad && repository.run(&["merge-base", "--is-ancestor", &good.hash, &bad]).await.is_ok();
    ensure!(is_ancestor, "{} is not an ancestor of {}; name the good revision first", options.good, options.bad);
    let range = format!("{}..{bad}", good.hash);
    let later = repository.first_parents(&range, i32::MAX as usize).await?;
    let search = Search { commits: [good].into_iter().chain(later.into_iter().rev()).collect(), workbench, options };
    let target = search.find_target().await?;
    for role in [CheckoutRole::Alone, CheckoutRole::New] {
        let (before, after) = match search.narrow(&target, role).await? {
            NextStep::Found { before, after } => (before, after),
            _ => bail!("no one commit is the cause: it grew little by little, and no commit adds more than --above"),
        };
        if let Some(comparison) = search.confirm(&target, before, after).await? {
            return search.conclude(&target, &comparison, &search.commits[before + 1..=after]);
        }
        search.say(&search.commits[after], "is not confirmed by clean builds");
    }
    bail!("clean builds confirm no commit; if the metric is a time, --seconds allows more rounds against noise")
}

fn is_worse(table: &Table, row: &BenchmarkRow, above: Percent) -> bool {
    let has_moved_unwanted = table.lower_is_better().is_none() && row.delta.verdict.moved();
    (has_regressed(table, row) || has_moved_unwanted) && size_of_change(row) > above.0
}

impl Target {
    fn row_in<'c>(&self, comparison: &'c Comparison) -> Option<(&'c Table, &'c BenchmarkRow)> {
        let table =
            comparison.tables.iter().find(|table| Some(&table.metric_name) == self.symptom.metric_name.as_ref())?;
        Some((table, table.rows.iter().find(|row| row.benchmark == self.symptom.benchmark)?))
    }

    /// Says how much worse the new side is. Returns `None` if a failure hides that.
    fn level_in(&self, comparison: &Comparison) -> Option<f64> {
        if self.symptom.metric_name.is_none() {
            return Some(f64::from(
                comparison.new_failures().any(|failure| failure.name.benchmark == self.symptom.benchmark),
            ));
        }
        let (_, row) = self.row_in(comparison).filter(|_| comparison.new_failures().next().is_none())?;
        // A counter that starts at zero has no ratio.
        Some(self.direction * row.delta.change.or(row.delta.to)?)
    }

    fn describe(&self, comparison: &Comparison) -> String {
        let Symptom { stream, benchmark, .. } = &self.symptom;
        match (self.row_in(comparison), comparison.new_failures().next()) {
            (_, Some(failure)) => format!("{} fails in {stream}", failure.name),
            (Some((table, row)), None) => {
                let change = match (row.delta.change, row.delta.to) {
                    (None, Some(to)) => format!("0 → {to}"),
                    (change, _) => words::signed_percent(&table.metric_name, change, row.delta.verdict),
                };
                format!("{} of {benchmark} in {stream}: {change}", table.metric_name)
            }
            (None, None) => format!("{benchmark} does not fail"),
        }
    }
}

impl Search<'_> {
    fn say(&self, commit: &Commit, text: &str) {
        self.workbench.session.say(&format!("{} {text}", short_hash(&commit.hash)));
    }

    async fn build_both(&self, before: usize, after: usize) -> Result<[BuiltRevision; 2]> {
        self.workbench.build_both([before, after].map(|position| self.commits[position].hash.as_str())).await
    }

    /// With a target, only its config and its benchmark are measured.
    async fn compare(
        &self,
        built: [&BuiltRevision; 2],
        target: Option<&Target>,
        seconds: u64,
    ) -> Result<(Comparison, Goal)> {
        let mut config_pairs = self.workbench.project.config_pairs.clone();
        let mut harness = self.workbench.harness();
        let gate = Gate { geomean: Some(self.options.above), ..Gate::default() };
        let mut goal =
            Goal { seconds, gate, metric_names: Vec::from_iter(self.options.metric_name.clone()), ..Goal::default() };
        let benchmarks = Vec::from_iter(target.map(|target| literal_glob(&target.symptom.benchmark)));
        if let Some(Target { symptom, level, .. }) = target {
            config_pairs.retain(|[_, name]| *name == symptom.stream.config);
            harness = Harness { benchmarks: &benchmarks, ..harness };
            goal.metric_names = Vec::from_iter(symptom.metric_name.clone());
            // A step is found if it stands out clearly from the noise.
            goal.precision = Some(Percent(level.min(1.0) / 4.0));
        }
        let runs = self.workbench.measure(&harness, built, &config_pairs, &goal).await?;
        let (old, new) = runs.into_iter().map(<(_, _)>::from).unzip();
        let is_across_configs = config_pairs.iter().any(|[old, new]| old != new);
        let options = CompareOptions { metric_names: goal.metric_names.clone(), ..CompareOptions::default() };
        Ok((sides::of_runs(old, new, is_across_configs, &options)?, goal))
    }

    async fn find_target(&self) -> Result<Target> {
        let built = self.build_both(0, self.commits.len() - 1).await?;
        // A failure, a size or a count shows in the first round, so times are refined only if none of those does.
        let (mut comparison, goal) = self.compare(built.each_ref(), None, 0).await?;
        let mut target =
            self.target_in(&comparison, |row| matches!(row.delta.basis, Some(Basis::Exact | Basis::Meter)));
        if target.is_none() {
            if goal.unreached(&comparison).next().is_some() {
                comparison = self.compare(built.each_ref(), None, self.options.seconds).await?.0;
            }
            target = self.target_in(&comparison, |_| true);
        }
        let Some(target) = target else {
            let what = self.options.metric_name.as_deref().unwrap_or("any cost");
            let [good, bad] = comparison.side_names();
            let above = self.options.above.0 * 100.0;
            bail!(
                "from {good} to {bad}, nothing newly fails, and no benchmark is known to be worse in {what} by more than {above}%"
            );
        };
        self.workbench.session.say(&format!(
            "Looking among {} for this: {}",
            words::count(self.commits.len() - 1, "commit"),
            target.describe(&comparison)
        ));
        Ok(target)
    }

    fn target_in(&self, comparison: &Comparison, is_reliable: impl Fn(&BenchmarkRow) -> bool) -> Option<Target> {
        let failure =
            Symptom::of_first_failure(comparison).map(|symptom| Target { symptom, direction: 1.0, level: 1.0 });
        let regression =
            largest_change(comparison, |table, row| is_reliable(row) && is_worse(table, row, self.options.above));
        let regression = regression.and_then(|(table, row)| {
            let change = row.delta.change.or(row.delta.to)?;
            Some(Target { symptom: Symptom::of_row((table, row)), direction: change.signum(), level: change.abs() })
        });
        if self.options.metric_name.is_some() { regression.or(failure) } else { failure.or(regression) }
    }

    fn seconds_for(&self, target: &Target) -> u64 {
        if target.symptom.metric_name.is_some() { self.options.seconds } else { 0 }
    }

    /// Measures commits against the good commit until the step is found. They are built in the checkout for `role`.
    async fn narrow(&self, target: &Target, role: CheckoutRole) -> Result<NextStep> {
        let least_rise = if target.symptom.metric_name.is_some() { self.options.above.0 } else { 0.0 };
        let mut bisection = Bisection::new(self.commits.len() - 1, target.level, least_rise);
        while let NextStep::Measure(position) = bisection.next_step() {
            let commit = &self.commits[position];
            let built = match self.workbench.build(commit, role).await {
                Err(error) if error.is::<BuildFailure>() => {
                    self.say(commit, "does not build, and is stepped around");
                    bisection.record(position, None);
                    continue;
                }
                built => built?,
            };
            let good = self.workbench.build(&self.commits[0], CheckoutRole::Base).await?;
            let (comparison, _) = self.compare([&good, &built], Some(target), self.seconds_for(target)).await?;
            self.say(commit, &target.describe(&comparison));
            bisection.record(position, target.level_in(&comparison));
        }
        Ok(bisection.next_step())
    }

    /// Returns the comparison of clean builds, if it shows the step.
    async fn confirm(&self, target: &Target, before: usize, after: usize) -> Result<Option<Comparison>> {
        let built = match self.build_both(before, after).await {
            Err(error) if error.is::<BuildFailure>() => return Ok(None),
            built => built?,
        };
        let (comparison, _) = self.compare(built.each_ref(), Some(target), self.seconds_for(target)).await?;
        let has_risen = target.level_in(&comparison).is_some_and(|level| level > 0.0);
        let is_large = target.row_in(&comparison).is_none_or(|(table, row)| is_worse(table, row, self.options.above));
        Ok(if has_risen && is_large { Some(comparison) } else { None })
    }

    fn conclude(&self, target: &Target, comparison: &Comparison, suspects: &[Commit]) -> Result<String> {
        let line = |commit: &Commit| format!("{} {}", commit.hash, commit.subject.as_deref().unwrap_or_default());
        let [culprit] = suspects else {
            bail!(
                "one of these commits is the cause, and all but the last do not build or cannot be measured ({}):\n{}",
                target.describe(comparison),
                Vec::from_iter(suspects.iter().map(line)).join("\n")
            );
        };
        let mut lines =
            vec![format!("Clean builds of the commit and its parent confirm it: {}", target.describe(comparison))];
        lines.extend(
            comparison
                .cause
                .iter()
                .filter_map(|cause| cause.command.as_ref())
                .map(|command| format!("To look into it: {command}")),
        );
        lines.push(line(culprit));
        Ok(lines.join("\n") + "\n")
    }
}
