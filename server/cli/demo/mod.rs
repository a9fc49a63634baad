//! `optrack demo` measures and serves two small histories: one of the built-in optimizer, and one of the machine's C
//! compiler. They go through the poller, the queue, a worker and the database, like the history of any other compiler.

mod explanation;
mod history;
mod settings;
mod summary;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;

use self::history::{C_COMPILER, DemoHistory, OPTIMIZER};
use self::settings::LINKED_METRIC;
use self::summary::{LEGEND, summarize};
use super::running_server::{DEFAULT_ADDRESS, LocalWorkers, Server, listen, lock_folder};
use super::terminal::{interruption, print, progress_bar};
use crate::measure::MeterChoice;
use crate::model::{DEFAULT_NAME, RUN_TIME, Scope};
use crate::report::printable;
use crate::settings::Settings;
use crate::tracker::auth::{self, Principal};
use crate::tracker::{Tracker, TrackerOptions, operation, queue};

const HISTORIES: [&DemoHistory; 2] = [&OPTIMIZER, &C_COMPILER];
/// The heading and the metric of each column of the printed tables.
const OPTIMIZER_COLUMNS: [(&str, &str); 6] = [
    ("task-clock", "task-clock"),
    ("size-file", "size-file"),
    ("NumTransforms", "dfa-jump-threading.NumTransforms"),
    ("NumPaths", LINKED_METRIC),
    ("NumCopies", "structurizecfg.NumCopies"),
    ("NumVectorInstructions", "SLP.NumVectorInstructions"),
];
const C_COMPILER_COLUMNS: [(&str, &str); 4] =
    [("compile time", "task-clock"), ("memory", "max-rss"), ("code size", "run:size-text"), ("run time", RUN_TIME)];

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
    for history in HISTORIES {
        history.write(&folder).await?;
    }
    let settings = Settings::load(&settings::write(&folder)?)?;
    let database = format!("sqlite://{}", folder.join("demo.db").display());
    let tracker_options = TrackerOptions { mirrors: work.join("mirrors"), ..TrackerOptions::default() };
    let tracker = Arc::new(operation::open(&database, settings, tracker_options).await?);
    // The background poller would only log a failure, and the demo would wait for ever.
    for history in HISTORIES {
        queue::poll(&tracker, history.project).await?;
    }

    let local_workers = LocalWorkers { size: 1, machine: DEFAULT_NAME, meter: MeterChoice::quick() };
    eprintln!(
        "Meter: {}. The demo leaves out cachegrind, which would take minutes.",
        local_workers.meter.meter.as_str()
    );
    let server =
        Server::start(tracker.clone(), listener, &work, Some(local_workers), crate::web::HttpOptions::DEFAULT).await?;
    let token =
        auth::create_token(&tracker, Some(OPTIMIZER.project), Some("demo"), &[Scope::Triage, Scope::Queue]).await?;
    let show = async {
        let url = &server.url;
        print(format!("Serving {url}, where the results appear as they are measured.\n"))?;
        wait_for_jobs(&tracker).await?;
        let optimizer = summarize(&tracker, &OPTIMIZER, &OPTIMIZER_COLUMNS, LINKED_METRIC).await?;
        let c_compiler = summarize(&tracker, &C_COMPILER, &C_COMPILER_COLUMNS, "run:size-text").await?;
        let [project, cc_project] = HISTORIES.map(|history| format!("{url}/{}", history.project));
        print(format!(
            "\n{LEGEND}\n\nThe built-in optimizer, on LLVM IR:\n{}\n\n\
             This machine's cc, on C programs that are also linked and run:\n{}\n\n\
             History:    {project}\nComparison: {project}/compare{}\nChanges:    {project}/changes\n\
             cc:         {cc_project}/compare{}\nToken:      {token}\n\n\
             Sign in with the token to triage the optimizer's changes. The commands on a file's page run in {}.\n\n",
            optimizer.table,
            c_compiler.table,
            optimizer.query,
            c_compiler.query,
            folder.display()
        ))?;
        print(printable(&explanation::explain(&tracker, url).await?) + "\nServing until Ctrl-C.\n")?;
        std::future::pending().await
    };
    let outcome = tokio::select! {
        outcome = show => outcome,
        () = interrupted => Ok(()),
    };
    let revoked = auth::revoke_token(&tracker, Principal::OPERATOR, None, &token).await;
    outcome.and(server.stop().await).and(revoked.map(drop))
}

async fn wait_for_jobs(tracker: &Tracker) -> Result<()> {
    let commits: usize = HISTORIES.iter().map(|history| history.commit_count()).sum();
    let bar = progress_bar("Measuring commits".into())?;
    bar.set_length(commits as u64);
    if bar.is_hidden() {
        eprintln!("Measuring {commits} commits…");
    }
    loop {
        let mut unmeasured = 0;
        let mut is_idle = true;
        for history in HISTORIES {
            let queue = queue::list_jobs(tracker, history.project, 0, None).await?;
            unmeasured += queue.backlog as usize + queue.jobs.iter().filter(|listed| listed.position.is_none()).count();
            is_idle &= queue.jobs.is_empty() && queue.backlog == 0;
        }
        bar.set_position(commits.saturating_sub(unmeasured) as u64);
        if is_idle {
            bar.finish_and_clear();
            return Ok(());
        }
        tokio::time::sleep(Duration::from_millis(200)).await;
    }
}
