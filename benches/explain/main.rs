//! Plants ten slowdowns in the optimizer, pushes them one by one to a server, and prints what the server finds unasked.
//!
//! It needs valgrind, `llvm-reduce` and the real suite. `OPTRACK_BENCH_PROGRAM` may name another build of optrack.

#[path = "../../tests/service/deadline.rs"]
#[expect(dead_code, reason = "the tests use more of it")]
mod deadline;
mod project;
mod slowdowns;

use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use crate::deadline::OutputLines;
use crate::project::{Project, execute};
use crate::slowdowns::{SLOWDOWNS, Slowdown};

const PHASE_TIMEOUT: Duration = Duration::from_secs(1800);

struct Server {
    process: Child,
    api: String,
    token: String,
    http: reqwest::Client,
}

impl Drop for Server {
    fn drop(&mut self) {
        _ = self.process.kill();
    }
}

impl Server {
    fn start(program: &Path, folder: &Path) -> Result<Server> {
        let token = execute(Command::new(program).current_dir(folder).args([
            "token",
            "create",
            "--project",
            "p",
            "--scope",
            "queue",
        ]))?;
        let serve = ["serve", "--listen", "127.0.0.1:0", "--meter", "cachegrind", "--log-level", "warn"];
        let mut process = Command::new(program).current_dir(folder).args(serve).stdout(Stdio::piped()).spawn()?;
        let line = OutputLines::new(process.stdout.take().context("no output")?)
            .next_before(Instant::now() + PHASE_TIMEOUT)?;
        let api = format!(
            "{}/api/v1/projects/p",
            line.context("the server did not start")?.trim_start_matches("Listening on ")
        );
        #[expect(deprecated, reason = "the program uses this provider too")]
        let provider = rustls::crypto::ring::default_provider();
        _ = provider.install_default();
        Ok(Server { process, api, token, http: reqwest::Client::builder().no_proxy().tls_certs_only([]).build()? })
    }

    /// Polls a list of the API until one of its entries is wanted, and returns that entry.
    async fn wait_for(&self, list: &str, is_wanted: impl Fn(&Value) -> bool) -> Result<Value> {
        let started = Instant::now();
        loop {
            let reply: Value = self.http.get(format!("{}/{list}", self.api)).send().await?.json().await?;
            if let Some(entry) = reply[list].as_array().into_iter().flatten().find(|entry| is_wanted(entry)) {
                return Ok(entry.clone());
            }
            ensure!(started.elapsed() < PHASE_TIMEOUT, "gave up waiting for the {list}: {reply}");
            tokio::time::sleep(Duration::from_millis(500)).await;
        }
    }
}

/// Returns the position of the function, counted from 1. It may have been inlined into the function that is listed.
fn rank(functions: &Value, function: &str) -> Option<usize> {
    let is_it = |listed: &Value| {
        listed["touched_inlined"] == function
            || listed["name"].as_str().is_some_and(|name| name.ends_with(&format!("::{function}")))
    };
    Some(functions.as_array()?.iter().position(is_it)? + 1)
}

/// Returns the slowdown's row of the table.
async fn explain(server: &Server, project: &Project, slowdown: &Slowdown) -> Result<String> {
    let hash = project.commit(slowdown)?;
    let pushed = Instant::now();
    let is_of_commit = |change: &Value| change["to"] == hash && change["stat"] == "instructions:u";
    let change =
        server.wait_for("changes", |change| is_of_commit(change) && change["cause"]["functions"].is_array()).await?;
    let profiled = pushed.elapsed();
    let is_its_job = |job: &Value| job["commit"] == hash && job["purpose"] == "explain";
    let file = format!(
        "{}/{}",
        change["cause"]["benchmark"].as_str().unwrap_or_default(),
        change["cause"]["file"].as_str().unwrap_or_default()
    );
    let mut reduction = "| | |".to_owned();
    if let Some(trigger) = slowdown.trigger {
        server.wait_for("jobs", |job| is_its_job(job) && !job["finished"].is_null()).await?;
        let seconds = (pushed.elapsed() - profiled).as_secs();
        let cause = server.wait_for("changes", is_of_commit).await?["cause"].take();
        let url =
            cause["reproducer"].as_str().with_context(|| format!("there is no reproducer: {}", cause["problems"]))?;
        let reproducer = server.http.get(url).send().await?.text().await?;
        ensure!(reproducer.contains(trigger), "the reproducer has lost its {trigger}:\n{reproducer}");
        let [lines, all_lines] =
            [reproducer, std::fs::read_to_string(project.suite().join(&file))?].map(|text| text.lines().count());
        reduction = format!("{lines} of {all_lines} | {:.2}% | {seconds} s |", 100.0 * lines as f64 / all_lines as f64);
    } else {
        // Most of the file is needed to keep such a slowdown, so the reduction would only use up its time.
        let job = server.wait_for("jobs", is_its_job).await?;
        server.http.delete(format!("{}/jobs/{}", server.api, job["id"])).bearer_auth(&server.token).send().await?;
    }
    Ok(format!(
        "| `{}` | {} | {:+.1}% | {file} | {} | {} s | {reduction}",
        slowdown.function,
        slowdown.trigger.map_or("any input".into(), |trigger| format!("`{trigger}`")),
        100.0 * change["benchmarks"][0]["change"].as_f64().unwrap_or_default(),
        rank(&change["cause"]["functions"], slowdown.function).map_or("none".into(), |rank| rank.to_string()),
        profiled.as_secs(),
    ))
}

#[tokio::main]
async fn main() -> Result<()> {
    let program = std::env::var_os("OPTRACK_BENCH_PROGRAM").map_or(env!("CARGO_BIN_EXE_optrack").into(), PathBuf::from);
    let real_suite = execute(Command::new(&program).args(["suite", "build", "real"]))?;
    let project = Project::create(&Path::new(env!("CARGO_TARGET_TMPDIR")).join("explain"), real_suite.as_ref())?;
    let server = Server::start(&program, &project.folder)?;
    server.wait_for("commits", |commit| commit["measured"] == true).await?;
    println!(
        "| Function | Trigger | Slowdown | Worst file | Rank | Push to profile | Reproducer's lines | Share | Reduced in |"
    );
    println!("|:--|:--|--:|:--|--:|--:|--:|--:|--:|");
    for slowdown in &SLOWDOWNS {
        println!("{}", explain(&server, &project, slowdown).await?);
    }
    Ok(())
}
