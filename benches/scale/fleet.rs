//! Workers whose builds and measurements take no time, so that only the server's share of a job is left.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};
use std::rc::Rc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use crate::history::{FULL, History, Values};
use crate::server::{Database, Server};

const WORKERS: usize = 100;
const COMMITS: usize = 300;
/// A real worker's, between asking for work and between the heartbeats of a default lease.
const IDLE_PAUSE: Duration = Duration::from_millis(500);
const HEARTBEAT_PAUSE: Duration = Duration::from_secs(5);
const IDLE_TIME: Duration = Duration::from_secs(10);

struct Fleet {
    server: Server,
    history: History,
    /// By hash, for the commits that nobody has taken yet.
    values: RefCell<HashMap<String, Values>>,
    slowest_heartbeat: Cell<Duration>,
}

/// Makes the repository and its settings, and gives its commits, oldest first.
fn project(folder: &Path) -> Result<Vec<String>> {
    let git = |args: &[&str], input: &str| {
        let mut git = Command::new("git");
        let mut git = git.args(args).current_dir(folder).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        git.stdin.take().context("no input")?.write_all(input.as_bytes())?;
        let output = git.wait_with_output()?;
        ensure!(output.status.success(), "git {args:?} failed");
        Ok(String::from_utf8(output.stdout)?)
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
    async fn take_turn(&self, worker: usize) -> Result<()> {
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
        let (runs, heartbeat) = (format!("{attempt}/runs"), format!("{attempt}/heartbeat"));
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

/// Has all workers take turns for as long as `goes_on`.
async fn work(fleet: &Rc<Fleet>, goes_on: impl Fn(&Fleet) -> bool + Copy + 'static) -> Result<()> {
    let mut workers = tokio::task::JoinSet::new();
    for (worker, fleet) in std::iter::repeat_n(fleet.clone(), WORKERS).enumerate() {
        workers.spawn_local(async move {
            while goes_on(&fleet) {
                fleet.take_turn(worker).await?;
            }
            Ok(())
        });
    }
    workers.join_all().await.into_iter().collect()
}

pub async fn run(database: &Database) -> Result<()> {
    let (folder, mut history) = (tempfile::tempdir()?, History::new(FULL));
    let values = RefCell::new(project(folder.path())?.into_iter().map(|hash| (hash, history.advance())).collect());
    let server = Server::start_in(folder.path(), database)?;
    let (fleet, start) =
        (Rc::new(Fleet { server, history, values, slowest_heartbeat: Cell::default() }), Instant::now());
    work(&fleet, |fleet| !fleet.values.borrow().is_empty()).await?;
    fleet.server.wait_for_analysis().await?;
    let (rate, slowest) = (COMMITS as f64 / start.elapsed().as_secs_f64(), fleet.slowest_heartbeat.get().as_millis());
    let memory = fleet.server.peak_mib()?;
    crate::report("all busy", format!("{rate:.1} jobs/s, {memory} MiB; the slowest heartbeat took {slowest} ms"));

    let (start, used) = (Instant::now(), fleet.server.processor_seconds()?);
    work(&fleet, move |_| start.elapsed() < IDLE_TIME).await?;
    let share = (fleet.server.processor_seconds()? - used) / start.elapsed().as_secs_f64();
    crate::report("all idle", format!("{:.0}% of a core", share * 100.0));
    Ok(())
}
