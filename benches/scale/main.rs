//! The service at the size of the largest compiler projects, over HTTP. `docs/scale.md` gives the method.
//!
//! Arguments choose among `sqlite` and `postgres`, and among `lnt`, `full`, `long`, `fleet` and `wide`; none means all.
//! `OPTRACK_TEST_POSTGRES` names a scratch database. With `OPTRACK_BENCH_DIR`, the databases are kept, and a later run
//! only reads them. `OPTRACK_BENCH_COMMITS` sets the length of the long history.

mod fleet;
mod history;
mod lnt;
mod outputs;
mod server;
mod wide;

use std::cell::Cell;
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use history::{FULL, History, TOTALS, hash};
use server::{Database, Server};

const COMMITS: usize = 1000;
const LONG_COMMITS: usize = 100_000;
/// About what `optrack import` sends at once.
const VALUES_PER_BODY: usize = 130_000;
/// Fewer would mostly time the pause before the analysis.
const LEAST_TIMED_VALUES: usize = 1_000_000;
const REPEATS: usize = 61;
const READERS: usize = 64;
const READING_TIME: Duration = Duration::from_secs(20);
/// Between the commits that arrive meanwhile. LLVM lands one every 13 minutes.
const ARRIVAL_PAUSE: Duration = Duration::from_secs(1);

/// A page, whose address follows from the commit at which it ends.
struct Page(&'static str, fn(usize) -> String);

const COMPARISON: Page = Page("comparison page", |to| format!("/p/compare?from={}&to={}", hash(to - 1), hash(to)));
const WITH_FILES: Page = Page("comparison page with all files", |to| COMPARISON.1(to) + "&details=1");
const HISTORY: Page = Page("history of 1,000 commits", |_| "/p?limit=1000".into());
const GRAPHS: Page = Page("graphs of 1,000 commits", |_| "/p/graphs?last=1000".into());
const CHANGES: Page = Page("changes page", |_| "/p/changes".into());
const WHOLE_GRAPH: Page = Page("graph of one whole series", |_| "/p/graphs?last=all&benchmark=benchmark0".into());
const WHOLE_SERIES: Page =
    Page("one whole series as JSON", |_| "/api/v1/projects/p/series?stat=instructions:u&benchmark=benchmark0".into());

fn report(what: &str, figure: impl std::fmt::Display) {
    println!("  {what:<48} {figure}");
}

/// Extends the history to `commits`, and reports the rate with the analysis of the last run counted in.
async fn take_in(server: &Server, history: &mut History, commits: usize, lnt: Option<f64>) -> Result<()> {
    let stored = server.json("commits?limit=1").await?["commits"][0]["subject"].clone();
    let stored = stored.as_str().and_then(|subject| subject.split(' ').find_map(|word| word.parse().ok())).unwrap_or(0);
    while history.commits < stored {
        history.advance();
    }
    let (count, per_commit) = (commits.saturating_sub(history.commits), history.values_per_commit());
    if count == 0 {
        return server.wait_for_analysis().await;
    }
    let (start, (bodies, mut ready)) = (Instant::now(), tokio::sync::mpsc::channel(1));
    let write = async move {
        while history.commits < commits {
            let count = (VALUES_PER_BODY / per_commit).clamp(1, commits - history.commits);
            bodies.send(history.submission(count)).await?;
            tokio::task::yield_now().await;
        }
        anyhow::Ok(())
    };
    let send = async {
        while let Some(body) = ready.recv().await {
            server.submit(body).await?;
        }
        anyhow::Ok(())
    };
    tokio::try_join!(write, send)?;
    let sent = start.elapsed().as_secs_f64();
    server.wait_for_analysis().await?;
    let (seconds, values) = (start.elapsed().as_secs_f64(), (count * per_commit) as f64);
    if (count * per_commit) < LEAST_TIMED_VALUES {
        return Ok(());
    }
    let peer = lnt.map(|lnt| format!(", {:.0}× LNT", values / seconds / lnt)).unwrap_or_default();
    let figure =
        format!("{:.0} values/s{peer}; analysis ended {:.1} s after the last", values / seconds, seconds - sent);
    report(&format!("taking in {count} commits"), figure);
    Ok(())
}

/// The first request after a start and the median, in ms. No comparison is asked for twice.
async fn time(database: &Database, page: &Page, commits: usize) -> Result<(f64, f64)> {
    let (server, mut times) = (Server::start(database)?, Vec::new());
    for back in 0..REPEATS {
        times.push(server.get(&page.1(commits - 47 * back % 950)).await?.0.as_secs_f64() * 1e3);
    }
    let first = times[0];
    times.sort_by(f64::total_cmp);
    Ok((first, times[REPEATS / 2]))
}

/// Each reader asks for its next page as soon as it has the last. `tenths` says how much of the mix they draw from.
async fn crowd(database: &Database, history: &mut History, (what, tenths): (&str, usize)) -> Result<()> {
    let (server, end) = (std::rc::Rc::new(Server::start(database)?), Instant::now() + READING_TIME);
    let (mut readers, errors) = (tokio::task::JoinSet::new(), std::rc::Rc::new(Cell::new(0)));
    for reader in 0..READERS {
        let (server, errors, mut random) = (server.clone(), errors.clone(), fastrand::Rng::with_seed(reader as u64));
        readers.spawn_local(async move {
            let mut times = Vec::new();
            while Instant::now() < end {
                let path = match random.usize(..tenths) {
                    0..5 => COMPARISON.1(random.usize(2..=COMMITS)),
                    5 => WITH_FILES.1(random.usize(2..=COMMITS)),
                    6 | 7 => "/p".into(),
                    8 => GRAPHS.1(0),
                    _ => CHANGES.1(0),
                };
                match server.get(&path).await {
                    Ok((time, _)) => times.push(time),
                    Err(_) => errors.set(errors.get() + 1),
                }
            }
            times
        });
    }
    while Instant::now() < end {
        server.submit(history.submission(1)).await?;
        tokio::time::sleep(ARRIVAL_PAUSE).await;
    }
    let mut times = readers.join_all().await.concat();
    times.sort();
    let (slow, rate) =
        (times.get(times.len() * 99 / 100).context("no reply")?, times.len() as u64 / READING_TIME.as_secs());
    let figure = format!(
        "{} errors, 99% within {} ms, {} MiB; {rate} pages/s",
        errors.get(),
        slow.as_millis(),
        server.peak_mib()?
    );
    report(&format!("64 readers of {what} while runs arrive"), figure);
    server.wait_for_analysis().await
}

async fn full(database: &Database, lnt: Option<f64>) -> Result<()> {
    let (server, mut history) = (Server::start(database)?, History::new(FULL));
    take_in(&server, &mut history, COMMITS, lnt).await?;
    drop(server);
    let values = history.commits * history.values_per_commit();
    report("disk", format!("{:.2} bytes a value", database.bytes().await? as f64 / values as f64));
    for page in [COMPARISON, WITH_FILES, HISTORY, GRAPHS, CHANGES] {
        let (first, median) = time(database, &page, COMMITS).await?;
        report(page.0, format!("{median:.1} ms; the first {first:.1}"));
    }
    crowd(database, &mut history, ("comparisons", 5)).await?;
    crowd(database, &mut history, ("all pages", 10)).await?;
    let server = Server::start(database)?;
    let (status, time, bytes) = server.try_get(&(WITH_FILES.1(COMMITS) + "&stat=*")).await?;
    report(
        "all files in all metrics",
        format!("{status}, {} KiB in {} ms, {} MiB", bytes >> 10, time.as_millis(), server.peak_mib()?),
    );
    rush(database).await
}

/// Many readers ask at the same moment, each for another comparison with all its files.
async fn rush(database: &Database) -> Result<()> {
    let (server, mut readers) = (std::rc::Rc::new(Server::start(database)?), tokio::task::JoinSet::new());
    for reader in 0..256 {
        let server = server.clone();
        readers.spawn_local(async move { server.try_get(&WITH_FILES.1(COMMITS - reader)).await.map(|reply| reply.0) });
    }
    let statuses = readers.join_all().await.into_iter().collect::<Result<Vec<_>>>()?;
    let [served, refused] = [200, 429].map(|status| statuses.iter().filter(|&&other| other == status).count());
    report(
        "256 readers of all files at once",
        format!("{served} served, {refused} refused, {} MiB", server.peak_mib()?),
    );
    Ok(())
}

async fn long([short, long]: [&Database; 2], commits: usize, lnt: Option<f64>) -> Result<()> {
    take_in(&Server::start(short)?, &mut History::new(TOTALS), COMMITS, None).await?;
    take_in(&Server::start(long)?, &mut History::new(TOTALS), commits, lnt).await?;
    report("disk", format!("{:.0} bytes a commit", long.bytes().await? as f64 / commits as f64));
    for page in [COMPARISON, HISTORY, GRAPHS, CHANGES] {
        let ((_, at_short), (first, at_long)) = (time(short, &page, COMMITS).await?, time(long, &page, commits).await?);
        report(
            page.0,
            format!("{at_long:.1} ms, {:.2}× the {at_short:.1} at 1,000; the first {first:.1}", at_long / at_short),
        );
    }
    for page in [WHOLE_GRAPH, WHOLE_SERIES] {
        let (first, median) = time(long, &page, commits).await?;
        report(page.0, format!("{median:.1} ms; the first {first:.1}"));
    }
    Ok(())
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<()> {
    let args: Vec<String> = std::env::args().collect();
    let chosen = |names: &[&'static str]| {
        let named = Vec::from_iter(names.iter().copied().filter(|name| args.iter().any(|arg| arg == name)));
        if named.is_empty() { names.to_vec() } else { named }
    };
    let (parts, mut peer) = (chosen(&["lnt", "full", "long", "fleet", "wide"]), [None, None]);
    if parts.contains(&"lnt") {
        println!("LNT, on SQLite");
        for ((shape, name), rate) in [(FULL, "at the full shape"), (TOTALS, "without files")].into_iter().zip(&mut peer)
        {
            report(
                &format!("taking in runs {name}"),
                format!("{:.0} values/s", rate.insert(lnt::intake(shape).await?)),
            );
        }
    }
    let (scratch, kept) = (tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR"))?, std::env::var_os("OPTRACK_BENCH_DIR"));
    let kept = kept.map(std::path::absolute).transpose()?;
    let kept = kept.as_deref();
    let commits = std::env::var("OPTRACK_BENCH_COMMITS").map_or(Ok(LONG_COMMITS), |count| count.parse())?;
    for engine in chosen(&["sqlite", "postgres"]) {
        let open = async |name, kept: Option<&Path>| match engine {
            "sqlite" => Ok(Database::sqlite(kept.unwrap_or(scratch.path()), name)),
            _ => {
                let server = std::env::var("OPTRACK_TEST_POSTGRES").context("OPTRACK_TEST_POSTGRES")?;
                Database::postgres(&server, name, kept.is_some()).await
            }
        };
        if parts.contains(&"full") {
            println!("{engine}: 1,000 commits × 8 configs × 642 files × 13 metrics");
            tokio::task::LocalSet::new().run_until(full(&open("full", kept).await?, peer[0])).await?;
        }
        if parts.contains(&"long") {
            println!("{engine}: {commits} commits × 10 benchmarks × 13 metrics");
            long([&open("short", kept).await?, &open("long", kept).await?], commits, peer[1]).await?;
        }
        if parts.contains(&"wide") {
            println!("{engine}: 8 configs × 642 files × 1,500 counters");
            wide::counters(&open("counters", None).await?, &open("copy", None).await?, scratch.path()).await?;
            println!("{engine}: the last commit of a history, and the largest outputs");
            let databases = [open("folders", None).await?, open("names", None).await?, open("own", None).await?];
            wide::shifting_names(databases.each_ref()).await?;
            outputs::run(&open("outputs", None).await?, &scratch.path().join(engine)).await?;
        }
        if parts.contains(&"fleet") {
            println!("{engine}: 100 workers, with jobs of the full shape");
            tokio::task::LocalSet::new().run_until(fleet::run(&open("fleet", None).await?)).await?;
        }
    }
    Ok(())
}
