//! The release binary on a database of its own, and requests to it.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use serde_json::Value;
use sqlx::{AssertSqlSafe, Connection, PgConnection};

pub struct Database(pub String);

impl Database {
    pub fn sqlite(folder: &Path, name: &str) -> Database {
        Database(format!("sqlite://{}/{name}.db", folder.display()))
    }

    /// A schema in the database that `server` names, emptied unless it is `kept`.
    pub async fn postgres(server: &str, name: &str, kept: bool) -> Result<Database> {
        let emptying = if kept { String::new() } else { format!("DROP SCHEMA IF EXISTS scale_{name} CASCADE;") };
        let sql = AssertSqlSafe(format!("{emptying} CREATE SCHEMA IF NOT EXISTS scale_{name}"));
        sqlx::raw_sql(sql).execute(&mut PgConnection::connect(server).await?).await?;
        let mut url = url::Url::parse(server)?;
        url.query_pairs_mut().append_pair("options[search_path]", &format!("scale_{name}"));
        Ok(Database(url.into()))
    }

    /// With indexes, and for SQLite with its log.
    pub async fn bytes(&self) -> Result<u64> {
        if let Some(file) = self.0.strip_prefix("sqlite://") {
            return Ok(["", "-wal"]
                .iter()
                .flat_map(|end| std::fs::metadata(format!("{file}{end}")))
                .map(|it| it.len())
                .sum());
        }
        let sum = sqlx::query_scalar::<_, i64>(
            "SELECT CAST(SUM(pg_total_relation_size(oid)) AS BIGINT) FROM pg_class
             WHERE relkind = 'r' AND relnamespace = current_schema()::regnamespace",
        );
        Ok(sum.fetch_one(&mut PgConnection::connect(&self.0).await?).await? as u64)
    }
}

/// A process that ends with its owner.
pub struct Process(pub Child);

impl Drop for Process {
    fn drop(&mut self) {
        _ = (self.0.kill(), self.0.wait());
    }
}

pub fn optrack(folder: &Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_optrack"));
    command.current_dir(folder);
    command
}

pub fn http() -> Result<reqwest::Client> {
    Ok(reqwest::Client::builder().no_proxy().tls_certs_only([]).build()?)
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

    /// With the settings that `folder` holds.
    pub fn start_in(folder: &Path, database: &Database) -> Result<Server> {
        let optrack = |args: &[&str]| {
            let mut command = optrack(folder);
            command.args(args).args(["--database", &database.0]).stdout(Stdio::piped());
            command
        };
        let token = String::from_utf8(
            optrack(&["token", "create", "--project", "p", "--scope", "submit,queue,triage,work"]).output()?.stdout,
        )?;
        let mut process =
            Process(optrack(&["serve", "--listen", "127.0.0.1:0", "--log-level", "warn", "--workers", "0"]).spawn()?);
        let line = BufReader::new(process.0.stdout.take().context("no output")?).lines().next();
        let url = line.context("the server did not start")??.trim_start_matches("Listening on ").into();
        Ok(Server { process, url, token: token.trim().into(), http: http()? })
    }

    pub async fn submit(&self, body: String) -> Result<()> {
        self.post("projects/p/runs", body).await.map(drop)
    }

    /// Like our own clients, it tries again while the server is busy, which may hang up on a body that it refuses.
    pub async fn post(&self, route: &str, body: String) -> Result<String> {
        let request = self.http.post(format!("{}/api/v1/{route}", self.url)).bearer_auth(&self.token).body(body);
        loop {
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

    /// The time until the last byte, and the reply. As a browser does, it accepts gzip.
    pub async fn get(&self, path: &str) -> Result<(Duration, Vec<u8>)> {
        let start = Instant::now();
        let response = self.http.get(format!("{}{path}", self.url)).send().await?;
        let (status, body) = (response.status(), response.bytes().await?);
        ensure!(status == 200, "{path} got {status}: {:.300}", String::from_utf8_lossy(&body));
        Ok((start.elapsed(), body.into()))
    }

    /// The status, the time until the last byte, and the reply's length.
    pub async fn try_get(&self, path: &str) -> Result<(u16, Duration, usize)> {
        let start = Instant::now();
        let response = self.http.get(format!("{}{path}", self.url)).send().await?;
        let (status, bytes) = (response.status().as_u16(), response.bytes().await?.len());
        Ok((status, start.elapsed(), bytes))
    }

    pub async fn json(&self, route: &str) -> Result<Value> {
        Ok(serde_json::from_slice(&self.get(&format!("/api/v1/projects/p/{route}")).await?.1)?)
    }

    pub async fn wait_for_analysis(&self) -> Result<()> {
        while self.json("changes?limit=0").await?["pending"] != 0 {
            tokio::time::sleep(Duration::from_millis(100)).await;
        }
        Ok(())
    }

    pub fn processor_seconds(&self) -> Result<f64> {
        let stat = std::fs::read_to_string(format!("/proc/{}/stat", self.process.0.id()))?;
        // In user mode, and in the kernel.
        let ticks: u64 = stat.split(' ').skip(13).take(2).map(str::parse::<u64>).sum::<Result<_, _>>()?;
        Ok(ticks as f64 / rustix::param::clock_ticks_per_second() as f64)
    }

    pub fn peak_mib(&self) -> Result<u64> {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.process.0.id()))?;
        let kib = status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.trim().strip_suffix(" kB"));
        Ok(kib.context("no VmHWM")?.parse::<u64>()? >> 10)
    }
}
