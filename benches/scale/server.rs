//! The release binary on a database of its own, and requests to it.

use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use serde_json::Value;
use sqlx::{AssertSqlSafe, Connection, PgConnection};
use tokio::time::timeout;

use crate::deadline::{OutputLines, output_within, wait_within};

/// The limit on one request, query or command.
pub const STEP_TIMEOUT: Duration = Duration::from_secs(600);
/// The limit on waiting for a whole phase, such as the analysis of a long history.
const PHASE_TIMEOUT: Duration = Duration::from_secs(3600);

/// Fails if a phase of the benchmark does not end in time.
pub async fn with_deadline<T>(what: &str, phase: impl Future<Output = Result<T>>) -> Result<T> {
    timeout(PHASE_TIMEOUT, phase).await.with_context(|| format!("gave up waiting for {what}"))?
}

/// Runs a command that must succeed, and returns what it has printed.
pub fn execute(command: &mut Command, stdin: Stdio) -> Result<String> {
    let output = output_within(command, stdin, STEP_TIMEOUT)?;
    ensure!(output.status.success(), "{:?} failed: {}", command.get_program(), String::from_utf8_lossy(&output.stderr));
    Ok(String::from_utf8(output.stdout)?)
}

async fn connect_to_postgres(url: &str) -> Result<PgConnection> {
    Ok(timeout(STEP_TIMEOUT, PgConnection::connect(url)).await??)
}

pub struct Database(pub String);

impl Database {
    pub fn sqlite(folder: &Path, name: &str) -> Database {
        Database(format!("sqlite://{}/{name}.db", folder.display()))
    }

    /// A schema in the database that `server` names, emptied unless it is `kept`.
    pub async fn postgres(server: &str, name: &str, kept: bool) -> Result<Database> {
        let emptying = if kept { String::new() } else { format!("DROP SCHEMA IF EXISTS scale_{name} CASCADE;") };
        let sql = AssertSqlSafe(format!("{emptying} CREATE SCHEMA IF NOT EXISTS scale_{name}"));
        timeout(STEP_TIMEOUT, sqlx::raw_sql(sql).execute(&mut connect_to_postgres(server).await?)).await??;
        let mut url = url::Url::parse(server)?;
        url.query_pairs_mut().append_pair("options[search_path]", &format!("scale_{name}"));
        Ok(Database(url.into()))
    }

    /// Returns the size on disk, including the indexes and SQLite's log.
    pub async fn bytes(&self) -> Result<u64> {
        if let Some(file) = self.0.strip_prefix("sqlite://") {
            return Ok(["", "-wal"]
                .iter()
                .flat_map(|end| std::fs::metadata(format!("{file}{end}")))
                .map(|metadata| metadata.len())
                .sum());
        }
        let sum = sqlx::query_scalar::<_, i64>(
            "SELECT CAST(SUM(pg_total_relation_size(oid)) AS BIGINT) FROM pg_class
             WHERE relkind = 'r' AND relnamespace = current_schema()::regnamespace",
        );
        Ok(timeout(STEP_TIMEOUT, sum.fetch_one(&mut connect_to_postgres(&self.0).await?)).await?? as u64)
    }
}

/// A process that ends with its owner.
pub struct Process(pub Child);

impl Drop for Process {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = wait_within(&mut self.0, STEP_TIMEOUT);
    }
}

pub fn optrack(folder: &Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_optrack"));
    command.current_dir(folder);
    command
}

pub fn http() -> Result<reqwest::Client> {
    #[expect(deprecated, reason = "the program uses this provider too")]
    let provider = rustls::crypto::ring::default_provider();
    _ = provider.install_default();
    Ok(reqwest::Client::builder().no_proxy().tls_certs_only([]).timeout(STEP_TIMEOUT).build()?)
}

pub struct Server {
    process: Process,
    pub url: String,
    pub token: String,
    http: reqwest::Client,
}

impl Server {
    pub fn start(database: &Database) -> Result<Server> {
        Server::start_in(Path::new("/"), database)
    }

    /// The server uses the settings in `folder`.
    pub fn start_in(folder: &Path, database: &Database) -> Result<Server> {
        let optrack = |args: &[&str]| {
            let mut command = optrack(folder);
            command.args(args).args(["--database", &database.0]).stdout(Stdio::piped());
            command
        };
        let mut create_token = optrack(&["token", "create", "--project", "p", "--scope", "submit,queue,triage,work"]);
        let token = execute(&mut create_token, Stdio::null())?;
        let mut process =
            Process(optrack(&["serve", "--listen", "127.0.0.1:0", "--log-level", "warn", "--workers", "0"]).spawn()?);
        let line = OutputLines::new(process.0.stdout.take().context("no output")?)
            .next_before(Instant::now() + STEP_TIMEOUT)?;
        let url = line.context("the server did not start")?.trim_start_matches("Listening on ").into();
        Ok(Server { process, url, token: token.trim().into(), http: http()? })
    }

    pub async fn submit(&self, body: String) -> Result<()> {
        self.post("projects/p/runs", body).await.map(drop)
    }

    /// Tries again while the server is busy, as optrack's own clients do. A busy server may also hang up on a body.
    pub async fn post(&self, route: &str, body: String) -> Result<String> {
        let request = self.http.post(format!("{}/api/v1/{route}", self.url)).bearer_auth(&self.token).body(body);
        let start = Instant::now();
        loop {
            ensure!(start.elapsed() < STEP_TIMEOUT, "the server never accepted {route}");
            let response = match request.try_clone().context("a streamed body")?.send().await {
                Err(error) if !error.is_connect() => continue,
                response => response?,
            };
            if response.status() != 429 {
                ensure!(response.status().is_success(), "{route} got {}", response.text().await?);
                return Ok(response.text().await?);
            }
        }
    }

    /// Returns the time until the last byte, and the reply. The request accepts gzip, as a browser does.
    pub async fn get(&self, path: &str) -> Result<(Duration, Vec<u8>)> {
        let start = Instant::now();
        let response = self.http.get(format!("{}{path}", self.url)).send().await?;
        let status = response.status();
        let body = response.bytes().await?;
        ensure!(status == 200, "{path} got {status}: {:.300}", String::from_utf8_lossy(&body));
        Ok((start.elapsed(), body.into()))
    }

    /// Returns the status, the time until the last byte, and the reply's length.
    pub async fn try_get(&self, path: &str) -> Result<(u16, Duration, usize)> {
        let start = Instant::now();
        let response = self.http.get(format!("{}{path}", self.url)).send().await?;
        let status = response.status().as_u16();
        let bytes = response.bytes().await?.len();
        Ok((status, start.elapsed(), bytes))
    }

    pub async fn json(&self, route: &str) -> Result<Value> {
        Ok(serde_json::from_slice(&self.get(&format!("/api/v1/projects/p/{route}")).await?.1)?)
    }

    pub async fn wait_for_analysis(&self) -> Result<()> {
        let analysis = async {
            while self.json("changes?limit=0").await?["pending"] != 0 {
                tokio::time::sleep(Duration::from_millis(100)).await;
            }
            Ok(())
        };
        with_deadline("the analysis", analysis).await
    }

    pub fn processor_seconds(&self) -> Result<f64> {
        let fields = std::fs::read_to_string(format!("/proc/{}/stat", self.process.0.id()))?;
        // The ticks in user mode are followed by the ticks in the kernel.
        const USER_TICKS_FIELD: usize = 13;
        let ticks: u64 =
            fields.split(' ').skip(USER_TICKS_FIELD).take(2).map(str::parse::<u64>).sum::<Result<_, _>>()?;
        Ok(ticks as f64 / rustix::param::clock_ticks_per_second() as f64)
    }

    pub fn peak_mib(&self) -> Result<u64> {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.process.0.id()))?;
        let kib = status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.trim().strip_suffix(" kB"));
        Ok(kib.context("no VmHWM")?.parse::<u64>()? >> 10)
    }
}
