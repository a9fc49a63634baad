//! The same values into LNT, on SQLite.

use std::fmt::Write;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};

use crate::history::{History, METRICS, Shape, write_metrics};
use crate::server::{Process, http};

/// It would take hours over the whole history, and grows no faster with more of it.
const SENDING_TIME: Duration = Duration::from_secs(20);

fn spell(name: &str) -> std::borrow::Cow<'_, str> {
    name.replace([':', '-'], "_").into()
}

/// The values that it takes in each second, each config as a machine.
pub async fn intake(shape: Shape) -> Result<f64> {
    let folder = tempfile::tempdir()?;
    let lnt = |args: &[&str]| {
        let mut command = Command::new("lnt");
        command.args(args).current_dir(folder.path()).stdout(Stdio::null()).stderr(Stdio::null());
        command
    };
    ensure!(lnt(&["create", "instance"]).status().context("cannot run lnt; `pip install llvm-lnt`")?.success());
    let metrics: String =
        METRICS.iter().map(|metric| format!("- {{name: {}, type: Real}}\n", spell(metric.0))).collect();
    let order = "run_fields:\n- {name: llvm_project_revision, order: true}";
    let schema = format!("format_version: '2'\nname: scale\nmetrics:\n{metrics}{order}\n");
    std::fs::write(folder.path().join("instance/schemas/scale.yaml"), schema)?;
    let port = std::net::TcpListener::bind("127.0.0.1:0")?.local_addr()?.port().to_string();
    let mut server = Process(lnt(&["runserver", "instance", "--hostname", "127.0.0.1", "--port", &port]).spawn()?);
    let (http, url) = (http()?, format!("http://127.0.0.1:{port}/db_default/v4/scale/submitRun"));
    while http.get(&url).send().await.is_err() {
        ensure!(server.0.try_wait()?.is_none(), "lnt runserver has ended");
        tokio::time::sleep(Duration::from_millis(200)).await;
    }

    let (mut history, start, mut values, mut rate) = (History::new(shape), Instant::now(), 0, None);
    let send = async {
        loop {
            for (config, rows) in history.advance().iter().enumerate() {
                // Its search for regressions takes about a minute for each run of the full shape.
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

fn report(history: &History, config: usize, rows: &[[f64; 13]]) -> String {
    let mut tests = String::new();
    for (values, (benchmark, file)) in rows.iter().zip(&history.rows) {
        write!(tests, r#"{{"name":"benchmark{benchmark}/source{file}","#).unwrap();
        write_metrics(&mut tests, values, spell);
        tests.push_str("},");
    }
    tests.pop();
    let (number, time) = (history.commits, "2024-06-20T09:00:00");
    let run = format!(r#"{{"llvm_project_revision":"{number}","start_time":"{time}","end_time":"{time}"}}"#);
    format!(r#"{{"format_version":"2","machine":{{"name":"config{config}"}},"run":{run},"tests":[{tests}]}}"#)
}
