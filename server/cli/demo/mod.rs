//! `optrack demo` measures a small history of the built-in optimizer and then serves it. The history goes through the
//! poller, the queue, a worker and the database, like the history of any other compiler.

mod history;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, bail};

use super::running_server::{DEFAULT_ADDRESS, LocalWorkers, Server, listen, lock_folder};
use super::terminal::{interruption, print, progress_bar};
use crate::measure::MeterChoice;
use crate::model::{Comparison, DEFAULT_NAME, Scope, Table, short_hash};
use crate::report::{grid, words};
use crate::settings::Settings;
use crate::tracker::auth::{self, Principal};
use crate::tracker::comparisons::{self, CompareQuery};
use crate::tracker::history::list_commits;
use crate::tracker::{Tracker, TrackerOptions, operation, queue};

const PROJECT: &str = "demo";
const REPOSITORY: &str = "demo-compiler";
/// The metric that the pages and the printed link open on.
const LINKED_METRIC: &str = "dfa-jump-threading.NumPaths";
/// The columns of the printed table.
const METRICS: [&str; 6] = [
    "task-clock",
    "size-file",
    "dfa-jump-threading.NumTransforms",
    LINKED_METRIC,
    "structurizecfg.NumCopies",
    "SLP.NumVectorInstructions",
];

#[derive(clap::Args)]
pub(super) struct DemoArgs {
    /// The address to listen on; port 0 takes a free one
    #[arg(long, value_name = "ADDR", default_value = DEFAULT_ADDRESS)]
    listen: String,
    /// Where to keep the repository and the results for the next time [default: a temporary folder]
    #[arg(long)]
    dir: Option<PathBuf>,
}

pub(super) async fn main(options: DemoArgs) -> Result<()> {
    let interrupted = interruption()?;
    let listener = listen(&options.listen).await?;
    let temporary = tempfile::Builder::new().prefix("optrack-demo-").tempdir()?;
    let folder = std::path::absolute(options.dir.as_deref().unwrap_or(temporary.path()))?;
    let work = folder.join("demo-work");
    let _lock = lock_folder(&work)?;
    history::write(&folder.join(REPOSITORY)).await?;
    let settings = Settings::load(&write_settings(&folder)?)?;
    let database = format!("sqlite://{}", folder.join("demo.db").display());
    let tracker_options = TrackerOptions { mirrors: work.join("mirrors"), ..TrackerOptions::default() };
    let tracker = Arc::new(operation::open(&database, settings, tracker_options).await?);
    // The background poller would only log a failure, and the demo would wait for ever.
    queue::poll(&tracker, PROJECT).await?;

    let local_workers = LocalWorkers { size: 1, machine: DEFAULT_NAME, meter: MeterChoice::quick() };
    eprintln!(
        "Meter: {}. The demo leaves out cachegrind, which would take minutes.",
        local_workers.meter.meter.as_str()
    );
    let server =
        Server::start(tracker.clone(), listener, &work, Some(local_workers), crate::web::HttpOptions::DEFAULT).await?;
    let token = auth::create_token(&tracker, Some(PROJECT), Some("demo"), &[Scope::Triage, Scope::Queue]).await?;
    let show = async {
        wait_for_jobs(&tracker).await?;
        print(summary(&tracker, &server.url).await?)?;
        let url = &server.url;
        let folder = folder.display();
        print(format!(
            "Changes:    {url}/{PROJECT}/changes\nToken:      {token}\n\n\
             Sign in with the token to triage changes. The commands on a file's page run in {folder}.\n\
             Serving until Ctrl-C.\n"
        ))?;
        std::future::pending().await
    };
    let outcome = tokio::select! {
        outcome = show => outcome,
        () = interrupted => Ok(()),
    };
    let revoked = auth::revoke_token(&tracker, Principal::OPERATOR, None, &token).await;
    outcome.and(server.stop().await).and(revoked.map(drop))
}

fn write_settings(folder: &Path) -> Result<PathBuf> {
    const FILES: &str = r#""{input}", "-o", "{output}", "-stats-json", "-info-output-file={stats}""#;
    let program = toml::Value::from(std::env::current_exe()?.to_string_lossy().into_owned());
    let commits = history::COMMITS;
    let arguments = history::ARGUMENTS_FILE;
    let text = format!(
        r#"# Written anew by each `optrack demo`.
[projects.{PROJECT}]
repository = "{REPOSITORY}"
backfill = {commits}
poll_seconds = 5
watch = {{ "{LINKED_METRIC}" = "1%" }}

[projects.{PROJECT}.configs.opt]
suite = "bundled"
inputs = "*.ll"
timings = ["-time-passes"]
remarks = ["-pass-remarks-output={{remarks}}"]
command = [{program}, "opt", "@{{checkout}}/{arguments}", {FILES}]

[projects.{PROJECT}.configs.aarch64]
suite = "bundled"
inputs = "{{geometry,integer,kernels,trace}}.ll"
repeats = 2
remarks = ["-pass-remarks-output={{remarks}}"]
command = [{program}, "opt", "@{{checkout}}/{arguments}", "-mtriple=aarch64-linux-gnu", {FILES}]

[projects.{PROJECT}.configs.structurize]
suite = "bundled"
inputs = "{{digest,lanes,march,search,tiles,unpack}}.ll"
repeats = 2
command = [{program}, "opt", "@{{checkout}}/{arguments}", "-passes=structurizecfg", {FILES}]

[projects.{PROJECT}.configs.valu]
suite = "bundled"
inputs = "*.mir"
repeats = 2
command = [{program}, "opt", "-run-pass=si-fix-sgpr-copies", {FILES}]
"#
    );
    let file = folder.join("demo.toml");
    std::fs::write(&file, text).with_context(|| format!("cannot write {}", file.display()))?;
    Ok(file)
}

async fn wait_for_jobs(tracker: &Tracker) -> Result<()> {
    let bar = progress_bar("Measuring commits".into())?;
    if bar.is_hidden() {
        eprintln!("Measuring {} commits…", history::COMMITS);
    }
    loop {
        let queue = queue::list_jobs(tracker, PROJECT, 0, None).await?;
        let running = queue.jobs.iter().filter(|listed| listed.position.is_none()).count() as u64;
        bar.set_length(history::COMMITS as u64);
        bar.set_position((history::COMMITS as u64).saturating_sub(queue.backlog as u64 + running));
        if queue.jobs.is_empty() && queue.backlog == 0 {
            bar.finish_and_clear();
            return Ok(());
        }
        tokio::time::sleep(Duration::from_millis(200)).await;
    }
}

/// Returns a table with a row for each commit after the first, and a link to the comparison in which [`LINKED_METRIC`]
/// changed in the most rows.
async fn summary(tracker: &Tracker, url: &str) -> Result<String> {
    let headings = METRICS.map(|metric_name| metric_name.rsplit('.').next().unwrap_or(metric_name));
    let mut rows = vec![["Commit", "Subject"].into_iter().chain(headings).map(String::from).collect()];
    let mut link = (0, format!("{url}/{PROJECT}/compare"));
    for commit in list_commits(tracker, PROJECT, history::COMMITS, None).await?.commits.into_iter().rev().skip(1) {
        let query = CompareQuery { to: Some(commit.hash.clone()), ..CompareQuery::default() };
        let comparison = comparisons::compare(tracker, PROJECT, &query).await?;
        if let Some(failure) = comparison.failures.first() {
            bail!("{}\n{}", words::failure_title(failure), failure.error);
        }

        let from = short_hash(&comparison.from);
        let to = short_hash(&comparison.to);
        let cells = METRICS.map(|metric_name| table(&comparison, metric_name).map_or("n/a".into(), cell));
        rows.push([to.into(), commit.subject.unwrap_or_default()].into_iter().chain(cells).collect());
        let moved = table(&comparison, LINKED_METRIC)
            .map_or(0, |table| table.rows.iter().filter(|row| row.delta.verdict.moved()).count());
        if moved > link.0 {
            link = (moved, format!("{url}/{PROJECT}/compare?from={from}&to={to}&stat={LINKED_METRIC}"));
        }
    }
    Ok(format!(
        "Geomean difference from the commit before; * is more than noise, and (…) a counter's total.\n\n{}\n\n\
         History:    {url}/{PROJECT}\nComparison: {}\n",
        grid(rows, 2..2 + METRICS.len()),
        link.1
    ))
}

/// Returns the metric's table, and prefers the table of the config `opt`.
fn table<'a>(comparison: &'a Comparison, metric_name: &str) -> Option<&'a Table> {
    comparison.tables.iter().filter(|table| table.metric_name == metric_name).min_by_key(|table| table.config != "opt")
}

fn cell(table: &Table) -> String {
    let mark = if table.geomean.verdict.moved() { '*' } else { ' ' };
    let total = table.totals.as_ref().map(|totals| format!(" ({})", totals.to)).unwrap_or_default();
    format!("{}{mark}{total}", words::geomean(table))
}
