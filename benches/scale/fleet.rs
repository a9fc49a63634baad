//! Workers whose builds and measurements take no time, so that only the server's share of a job is left.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::io::{Seek, Write};
use std::path::Path;
use std::process::Command;
use std::rc::Rc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use serde_json::{Value, json};

use crate::history::{FULL, History, Values};
use crate::server::{Database, Server, execute, with_deadline};

const WORKERS: usize = 100;
const COMMITS: usize = 300;
/// A real worker pauses this long when there is no job.
const IDLE_PAUSE: Duration = Duration::from_millis(500);
/// A real worker pauses this long between the heartbeats of a default lease.
const HEARTBEAT_PAUSE: Duration = Duration::from_secs(5);
const IDLE_TIME: Duration = Duration::from_secs(10);

struct Fleet {
    server: Server,
    history: History,
    /// The values of the commits that no worker has taken yet, by hash.
    values: RefCell<HashMap<String, Values>>,
    slowest_heartbeat: Cell<Duration>,
}

/// Makes the repository and its settings, and gives its commits, oldest first.
fn project(folder: &Path) -> Result<Vec<String>> {
    let git = |args: &[&str], input: &str| {
        let mut stdin = tempfile::tempfile()?;
        stdin.write_all(input.as_bytes())?;
        stdin.rewind()?;
        execute(Command::new("git").args(args).current_dir(folder), stdin.into())
    };
    let commit = |number| format!("commit refs/heads/main\ncommitter A <a@example.org> {number} +0000\ndata 0\n");
    git(&["init", "--quiet"], "")?;
    git(&["fast-import", "--quiet"], &String::from_iter((1..=COMMITS).map(commit)))?;
    let config = |number| format!("configs.config{number} = {{ suite = 'bundled', command = ['cc', '{{input}}'] }}\n");
    let configs = String::from_iter((0..FULL.configs).map(config));
    std::fs::write(
        folder.join("optrack.toml"),
        format!("[projects.p]\nrepository = '.'\nbackfill = {COMMITS}\n{configs}"),
    )?;
    Ok(git(&["rev-list", "--reverse", "main"], "")?.lines().map(String::from).collect())
}

impl Fleet {
    /// Does a job, if there is one.
    async fn do_next_job(&self, worker: usize) -> Result<()> {
        let request = json!({"machine": "default", "worker": format!("worker{worker}")});
        let lease = self.server.post("leases", request.to_string()).await?;
        if lease.is_empty() {
            tokio::time::sleep(IDLE_PAUSE).await;
            return Ok(());
        }
        let lease: Value = serde_json::from_str(&lease)?;
        let attempt = format!("leases/{}/{}", lease["attempt"]["job"], lease["attempt"]["number"]);
        let values = self.values.borrow_mut().remove(lease["commit"].as_str().context("no commit")?);
        let commit = json!({"hash": lease["commit"]}).to_string();
        let body = format!("[{}]", self.history.runs(&commit, &values.context("a job was handed out twice")?));
        let runs = format!("{attempt}/runs");
        let heartbeat = format!("{attempt}/heartbeat");
        let beat = async {
            loop {
                let start = Instant::now();
                self.server.post(&heartbeat, "{}".into()).await?;
                self.slowest_heartbeat.update(|slowest| slowest.max(start.elapsed()));
                tokio::time::sleep(HEARTBEAT_PAUSE).await;
            }
        };
        let report = self.server.post(&runs, body);
        tokio::pin!(report);
        tokio::select! {
            reported = &mut report => reported.map(drop),
            // A heartbeat that the report has overtaken is refused.
            Err::<(), anyhow::Error>(_) = beat => report.await.map(drop),
        }
    }
}

/// Keeps all workers asking for jobs while `should_continue` holds.
async fn work(fleet: &Rc<Fleet>, should_continue: impl Fn(&Fleet) -> bool + Copy + 'static) -> Result<()> {
    let mut workers = tokio::task::JoinSet::new();
    for (worker, fleet) in std::iter::repeat_n(fleet.clone(), WORKERS).enumerate() {
        workers.spawn_local(async move {
            while should_continue(&fleet) {
                fleet.do_next_job(worker).await?;
            }
            Ok(())
        });
    }
    with_deadline("the workers", async { workers.join_all().await.into_iter().collect() }).await
}

pub async fn run(database: &Database) -> Result<()> {
    let folder = tempfile::tempdir()?;
    let mut history = History::new(FULL);
    let values = RefCell::new(project(folder.path())?.into_iter().map(|hash| (hash, history.advance())).collect());
    let server = Server::start_in(folder.path(), database)?;
    let fleet = Rc::new(Fleet { server, history, values, slowest_heartbeat: Cell::default() });
    let start = Instant::now();
    work(&fleet, |fleet| !fleet.values.borrow().is_empty()).await?;
    fleet.server.wait_for_analysis().await?;
    let rate = COMMITS as f64 / start.elapsed().as_secs_f64();
    let slowest = fleet.slowest_heartbeat.get().as_millis();
    let memory = fleet.server.peak_mib()?;
    crate::report("all busy", format!("{rate:.1} jobs/s, {memory} MiB; the slowest heartbeat took {slowest} ms"));

    let start = Instant::now();
    let used = fleet.server.processor_seconds()?;
    work(&fleet, move |_| start.elapsed() < IDLE_TIME).await?;
    let share = (fleet.server.processor_seconds()? - used) / start.elapsed().as_secs_f64();
    crate::report("all idle", format!("{:.0}% of a core", share * 100.0));
    Ok(())
}
