//! Sends the same values to LNT, on SQLite, for comparison.

use std::fmt::Write;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};

use crate::history::{History, METRIC_COUNT, METRICS, Shape, write_metrics};
use crate::server::{Process, STEP_TIMEOUT, execute, http};

/// LNT would need hours for the whole history, and a longer history does not make LNT faster.
const SENDING_TIME: Duration = Duration::from_secs(20);

fn spell(name: &str) -> std::borrow::Cow<'_, str> {
    name.replace([':', '-'], "_").into()
}

/// Returns how many values LNT ingests in a second. Each config becomes one of its machines.
pub async fn ingest_rate(shape: Shape) -> Result<f64> {
    let folder = tempfile::tempdir()?;
    let lnt = |args: &[&str]| {
        let mut command = Command::new("lnt");
        command.args(args).current_dir(folder.path()).stdout(Stdio::null()).stderr(Stdio::null());
        command
    };
    execute(&mut lnt(&["create", "instance"]), Stdio::null()).context("cannot run lnt; `pip install llvm-lnt`")?;
    let metrics: String =
        METRICS.iter().map(|metric| format!("- {{name: {}, type: Real}}\n", spell(metric.name))).collect();
    let order = "run_fields:\n- {name: llvm_project_revision, order: true}";
    let schema = format!("format_version: '2'\nname: scale\nmetrics:\n{metrics}{order}\n");
    std::fs::write(folder.path().join("instance/schemas/scale.yaml"), schema)?;
    let port = std::net::TcpListener::bind("127.0.0.1:0")?.local_addr()?.port().to_string();
    let mut server = Process(lnt(&["runserver", "instance", "--hostname", "127.0.0.1", "--port", &port]).spawn()?);
    let http = http()?;
    let url = format!("http://127.0.0.1:{port}/db_default/v4/scale/submitRun");
    let deadline = Instant::now() + STEP_TIMEOUT;
    while http.get(&url).send().await.is_err() {
        ensure!(Instant::now() < deadline, "lnt runserver never answered");
        ensure!(server.0.try_wait()?.is_none(), "lnt runserver has ended");
        tokio::time::sleep(Duration::from_millis(200)).await;
    }

    let mut history = History::new(shape);
    let start = Instant::now();
    let mut values = 0;
    let mut rate = None;
    let send = async {
        loop {
            for (config, rows) in history.advance().iter().enumerate() {
                // LNT's search for regressions takes about a minute for each run of the full shape.
                let form = [("input_data", &report(&history, config, rows)[..]), ("ignore_regressions", "1")];
                let body = url::form_urlencoded::Serializer::new(String::new()).extend_pairs(form).finish();
                let request = http.post(&url).header("content-type", "application/x-www-form-urlencoded");
                let reply: serde_json::Value =
                    request.header("accept", "application/json").body(body).send().await?.json().await?;
                ensure!(reply["success"] == true, "LNT answers {:.500}", reply.to_string());
                values += rows.len() * METRICS.len();
                rate = Some(values as f64 / start.elapsed().as_secs_f64());
            }
        }
    };
    tokio::time::timeout(SENDING_TIME, send).await.unwrap_or(Ok(()))?;
    rate.context("LNT has not taken in one run")
}

fn report(history: &History, config: usize, rows: &[[f64; METRIC_COUNT]]) -> String {
    let mut tests = String::new();
    for (values, (benchmark, file)) in rows.iter().zip(&history.rows) {
        write!(tests, r#"{{"name":"benchmark{benchmark}/source{file}","#).unwrap();
        write_metrics(&mut tests, values, spell);
        tests.push_str("},");
    }
    tests.pop();
    let number = history.commits;
    let time = "2024-06-20T09:00:00";
    let run = format!(r#"{{"llvm_project_revision":"{number}","start_time":"{time}","end_time":"{time}"}}"#);
    format!(r#"{{"format_version":"2","machine":{{"name":"config{config}"}},"run":{run},"tests":[{tests}]}}"#)
}
