//! The server amid kills, full disks, an absent database and clients that misbehave.

use std::collections::BTreeMap;
use std::io::{Read, Write};
use std::net::TcpStream;
use std::path::Path;
use std::time::{Duration, Instant};

use rustix::process::Signal;
use serde_json::{Value, json};

use crate::database::{Database, on_both_databases};
use crate::harness::{
    ChildProcess, Server, WAIT_TIMEOUT, connect, create_token, eventually, expire_task_leases, fetch, http, optrack,
    pluck, run,
};
use crate::system_fixtures::{PostgresCluster, SmallDisk};

on_both_databases!(
    a_hundred_kills_lose_no_acknowledged_run_and_leave_none_in_part,
    a_client_that_stalls_or_hangs_up_stores_nothing_and_holds_nobody_up,
    sigterm_lets_the_requests_under_way_finish,
    too_much_is_refused_at_once,
);

/// Returns two runs of the commit `number`. The number determines their values.
fn submission(number: u64, files: u64) -> Value {
    let mut random = fastrand::Rng::with_seed(number);
    let runs = ["O0", "O2"].map(|config| {
        let result =
            |file| json!({"benchmark": "b", "file": format!("{file:04}"), "metrics": {"size": random.u32(..)}});
        let results = Value::from_iter((0..files).map(result));
        json!({"commit": {"hash": number.to_string()}, "config": config, "results": results})
    });
    json!(runs)
}

async fn a_hundred_kills_lose_no_acknowledged_run_and_leave_none_in_part(database: &Database) {
    const FILES: u64 = 20;
    let token = create_token(database, "p");
    let mut random = fastrand::Rng::with_seed(9);
    let mut acknowledged = Vec::new();
    let next = std::sync::atomic::AtomicU64::new(0);
    for _ in 0..100 {
        let serve = ["serve", "--listen", "127.0.0.1:0", "--database", &database.url];
        let mut process = ChildProcess::start(optrack(Path::new("/")).args(serve));
        let url = process.read_until("Listening on").1 + "/api/v1/projects/p/runs";
        let first = tokio::sync::Notify::new();
        let send = async || {
            let client = http();
            let mut acknowledged = Vec::new();
            let start = Instant::now();
            loop {
                assert!(start.elapsed() < WAIT_TIMEOUT, "the server was never killed");
                let number = next.fetch_add(1, std::sync::atomic::Ordering::Relaxed);
                let sent = client.post(&url).bearer_auth(&token).json(&submission(number, FILES)).send().await;
                first.notify_one();
                let Ok(response) = sent else { return acknowledged };
                assert_eq!(response.status(), 201);
                acknowledged.push(number);
            }
        };
        let kill = async {
            first.notified().await;
            tokio::time::sleep(Duration::from_millis(random.u64(..25))).await;
            process.kill();
        };
        let (some, others, ()) = tokio::join!(send(), send(), kill);
        acknowledged.extend(some.into_iter().chain(others));
    }

    expire_task_leases(database).await;
    let server = Server::start(database);
    let mut totals = BTreeMap::new();
    for commit in server.get("commits?limit=100000").await["commits"].as_array().unwrap() {
        let hash = commit["hash"].as_str().unwrap();
        let stored = server.get(&format!("runs?commit={hash}")).await;
        let sent = submission(hash.parse().unwrap(), FILES);
        assert_eq!(pluck(&stored, "results"), pluck(&sent, "results"), "{hash}");
        let sizes =
            sent[1]["results"].as_array().unwrap().iter().map(|result| result["metrics"]["size"].as_f64().unwrap());
        totals.insert(hash.to_owned(), sizes.sum::<f64>());
    }
    assert!(acknowledged.len() >= 100 && acknowledged.iter().all(|number| totals.contains_key(&number.to_string())));
    eventually("all is analysed", async || server.get("changes?limit=0").await["pending"] == 0).await;
    let series = server.get("series?stat=size&benchmark=b&config=O2").await;
    let point = |point: &Value| (point["commit"].as_str().unwrap().to_owned(), point["value"].as_f64().unwrap());
    assert_eq!(BTreeMap::from_iter(series["points"].as_array().unwrap().iter().map(point)), totals);
}

/// Starts a submission, and waits until the server reads its body. Returns the connection and the unsent rest of the
/// body.
fn begin_upload(server: &Server, hash: &str) -> (TcpStream, String) {
    let mut body = run(json!(hash), json!({"size": 1})).to_string();
    let mut stream = connect(&server.url).unwrap();
    let token = &server.token;
    let length = body.len();
    let head = format!("Host: x\r\nAuthorization: Bearer {token}\r\nContent-Length: {length}\r\nExpect: 100-continue");
    write!(stream, "POST /api/v1/projects/p/runs HTTP/1.1\r\n{head}\r\nConnection: close\r\n\r\n").unwrap();
    let mut interim_reply = [0; b"HTTP/1.1 100 Continue\r\n\r\n".len()];
    stream.read_exact(&mut interim_reply).unwrap();
    let rest = body.split_off(10);
    stream.write_all(body.as_bytes()).unwrap();
    (stream, rest)
}

fn reply(mut stream: TcpStream) -> String {
    let mut text = String::new();
    stream.read_to_string(&mut text).unwrap();
    text
}

async fn a_client_that_stalls_or_hangs_up_stores_nothing_and_holds_nobody_up(database: &Database) {
    let server = Server::start_in(Path::new("/"), database, &["--client-timeout-seconds", "2"]);
    for _ in 0..20 {
        drop(begin_upload(&server, "hung up"));
    }
    // These take all the permits for uploads.
    let stalled = Vec::from_iter((0..8).map(|_| begin_upload(&server, "stalled").0));
    let mut headless = connect(&server.url).unwrap();
    headless.write_all(b"GET / HT").unwrap();
    server.submit(run(json!("whole"), json!({"size": 1}))).await;
    for text in stalled.into_iter().map(reply) {
        assert!(text.starts_with("HTTP/1.1 408") && text.contains("stopped arriving"), "{text}");
    }
    assert_eq!(reply(headless), "");
    assert_eq!(pluck(&server.get("commits").await["commits"], "hash"), json!(["whole"]));
}

async fn sigterm_lets_the_requests_under_way_finish(database: &Database) {
    let mut server = Server::start(database);
    let (mut stream, rest) = begin_upload(&server, "a");
    server.process.signal(Signal::TERM);
    eventually("it takes no more", async || connect(&server.url).is_err()).await;
    stream.write_all(rest.as_bytes()).unwrap();
    assert!(reply(stream).starts_with("HTTP/1.1 201"));
    server.process.wait_for_success();
    assert_eq!(Server::start(database).get("commits").await["commits"][0]["hash"], "a");
}

async fn too_much_is_refused_at_once(database: &Database) {
    let server = Server::start_in(Path::new("/"), database, &["--rate-limit", "1"]);
    let mut stream = connect(&server.url).unwrap();
    stream
        .write_all(b"POST /api/v1/projects/p/runs HTTP/1.1\r\nHost: x\r\nContent-Length: 99999999999\r\n\r\n")
        .unwrap();
    assert!(reply(stream).starts_with("HTTP/1.1 413"));

    let is_refused = async || {
        let response = http().get(&server.url).send().await.unwrap();
        response.status() == 429 && response.headers().contains_key("retry-after")
    };
    eventually("requests come too fast", is_refused).await;
    assert_eq!(fetch(&format!("{}/healthz", server.url)).await.0, 200);
    eventually("the client is served again", async || fetch(&server.url).await.0 == 200).await;
}

/// Submits until the disk is full, and again when it has room.
async fn fill(disk: &SmallDisk, database: &Database) {
    let server = Server::start(database);
    server.submit(submission(0, 2000)).await;
    disk.fill();
    let mut number = 1;
    let (status, error) = loop {
        match server.post(submission(number, 2000)).await {
            (201, _) if number < 200 => number += 1,
            refused => break refused,
        }
    };
    assert_eq!((status, &error["error"]), (507, &json!("storage_full")), "{error}");
    assert_eq!(server.get("commits").await["commits"].as_array().unwrap().len() as u64, number);
    assert_eq!(server.page("/p").await.status, 200);
    disk.empty();
    server.submit(submission(number, 2000)).await;
    let stored = server.get(&format!("runs?commit={number}")).await;
    assert_eq!(pluck(&stored, "results"), pluck(&submission(number, 2000), "results"));
    eventually("all is analysed", async || server.get("changes?limit=0").await["pending"] == 0).await;
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs the right to mount a tmpfs"]
async fn sqlite_says_when_its_disk_is_full_and_goes_on_when_there_is_room() {
    let disk = SmallDisk::mount();
    fill(&disk, &Database::at(format!("sqlite://{}/test.db", disk.path().display()))).await;
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs PostgreSQL's programs, and the right to mount a tmpfs"]
async fn postgres_may_run_out_of_room_or_restart() {
    let disk = SmallDisk::mount();
    let cluster = PostgresCluster::start();
    fill(&disk, &cluster.database_on(&disk).await).await;

    let server = Server::start(&cluster.database());
    server.submit(submission(1, 1)).await;
    cluster.crash();
    let health = format!("{}/healthz", server.url);
    let ((status, error), health) = tokio::join!(server.post(submission(2, 1)), fetch(&health));
    assert_eq!((status, &error["error"], health.0), (503, &json!("unavailable"), 503), "{error}");
    cluster.restart();
    eventually("it has found its way back", async || server.post(submission(2, 1)).await.0 == 201).await;
    assert_eq!(pluck(&server.get("commits").await["commits"], "hash"), json!(["2", "1"]));
}
