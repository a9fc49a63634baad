//! A release clang with statistics, which has about 1,500 counters, and histories whose names never stay the same.

use std::fmt::Write;
use std::path::Path;
use std::process::Stdio;
use std::time::{Duration, Instant};

use anyhow::Result;
use serde_json::{Value, json};

use crate::history::hash;
use crate::report;
use crate::server::{Database, Server, execute, optrack, with_deadline};

const FILES: usize = 642;
const COUNTERS: usize = 1500;

fn run(commit: usize, config: usize, results: &[String]) -> String {
    let about = json!({"hash": hash(commit), "parent": hash(commit - 1), "branch": "main"});
    format!(r#"{{"commit":{about},"config":"config{config}","results":[{}]}}"#, results.join(","))
}

/// Every file has every counter, and each commit moves five counters.
fn with_counters(commit: usize, name: impl Fn(usize) -> String) -> Vec<String> {
    let result = |file: usize| {
        let mut metrics = format!(r#""instructions:u":{}"#, 1_000_000 + file);
        for counter in 0..COUNTERS {
            let value = (file * 31 + counter * 17) % 1000 + usize::from(counter / 5 < commit);
            _ = write!(metrics, r#","some-pass{}.NumThingsThatWereDone{counter}":{value}"#, counter / 10);
        }
        format!(r#"{{{},"metrics":{{{metrics}}}}}"#, name(file))
    };
    (0..FILES).map(result).collect()
}

/// Reports the time and the peak memory that a newly started server needs for one request.
async fn one_request(database: &Database, what: &str, path: &str) -> Result<()> {
    let server = Server::start(database)?;
    let (status, time, bytes) = server.try_get(path).await?;
    report(what, format!("{status}, {} KiB in {} ms, {} MiB", bytes >> 10, time.as_millis(), server.peak_mib()?));
    Ok(())
}

/// Ten benchmarks of many files in eight configs.
pub async fn counters(database: &Database, copy: &Database, folder: &Path) -> Result<()> {
    let server = Server::start(database)?;
    let start = Instant::now();
    for commit in 1..=2 {
        let results = with_counters(commit, |file| format!(r#""benchmark":"b{}","file":"f{file}.c""#, file % 10));
        for config in 0..8 {
            server.submit(run(commit, config, &results)).await?;
        }
    }
    server.wait_for_analysis().await?;
    report("taking in a commit", format!("{:.1} s, {} MiB", start.elapsed().as_secs_f64() / 2.0, server.peak_mib()?));
    drop(server);
    let runs = format!("/api/v1/projects/p/runs?commit={}&config=config0", hash(2));
    for (what, path) in [
        ("comparison page", "/p/compare"),
        ("the same with stat=*", "/p/compare?stat=*"),
        ("the same with all files", "/p/compare?stat=*&details=1"),
        ("110 counters of one config with all files", "/p/compare?stat=some-pass14*&details=1&config=config0"),
        ("the whole comparison as JSON", "/api/v1/projects/p/compare"),
        ("the same as text", "/api/v1/projects/p/compare?format=text"),
        ("one run as JSON", &runs),
    ] {
        one_request(database, what, path).await?;
    }
    let file = folder.join("export").display().to_string();
    let start = Instant::now();
    let [from, to] = [Server::start(database)?, Server::start(copy)?];
    for (server, arguments) in [(&from, ["export", "-o", &file]), (&to, ["import", "--", &file])] {
        let mut command = optrack(folder);
        command.env("OPTRACK_SERVER", &server.url).env("OPTRACK_TOKEN", &server.token).env("OPTRACK_PROJECT", "p");
        execute(command.args(arguments), Stdio::null())?;
    }
    let peaks = [from.peak_mib()?, to.peak_mib()?];
    report("export and import through the API", format!("{:.1} s, {peaks:?} MiB", start.elapsed().as_secs_f64()));
    Ok(())
}

/// Sends a history of `commits`, and reports on the last: how long its analysis takes, and how long a write waits.
async fn last_commit(
    database: &Database,
    what: &str,
    commits: usize,
    results: impl Fn(usize) -> Vec<String>,
) -> Result<()> {
    let server = Server::start(database)?;
    for commit in 1..commits {
        server.submit(run(commit, 0, &results(commit))).await?;
    }
    server.wait_for_analysis().await?;
    drop(server);
    let server = Server::start(database)?;
    let body = run(commits, 0, &results(commits));
    let processor = server.processor_seconds()?;
    server.submit(body).await?;
    let longest_write = async {
        let mut longest = Duration::ZERO;
        while server.json("changes?limit=0").await?["pending"] != 0 {
            let start = Instant::now();
            server.post("projects/p/triage", json!({"commits": [hash(1)], "note": "n"}).to_string()).await?;
            longest = longest.max(start.elapsed());
            tokio::time::sleep(Duration::from_millis(200)).await;
        }
        Ok(longest)
    };
    let longest = with_deadline("the analysis", longest_write).await?;
    let seconds = server.processor_seconds()? - processor;
    report(
        what,
        format!("{seconds:.1} s of a core, {} MiB; writes wait {} ms", server.peak_mib()?, longest.as_millis()),
    );
    Ok(())
}

pub async fn changing_names(folders: &Database, new_names: &Database, own_counters: &Database) -> Result<()> {
    let folder = |commit| with_counters(commit, |file| format!(r#""benchmark":"f{file}.c""#));
    last_commit(folders, "642 files of statistics, at 16 commits", 16, folder).await?;
    let of_new_names = |commit: usize| {
        let metrics = Value::from_iter((0..13).map(|metric| (format!("metric{metric}"), json!(100 + metric))));
        (0..100)
            .map(|index| json!({"benchmark": format!("b{commit}-{index}"), "metrics": metrics}).to_string())
            .collect()
    };
    last_commit(new_names, "100 new benchmarks a commit, at 1,000 commits", 1000, of_new_names).await?;
    let of_own_counters = |_| {
        let result =
            |index| json!({"benchmark": format!("b{index}"), "metrics": {format!("p.Num{index}"): 1}}).to_string();
        (0..4000).map(result).collect()
    };
    last_commit(own_counters, "4,000 benchmarks with a counter each", 50, of_own_counters).await
}
