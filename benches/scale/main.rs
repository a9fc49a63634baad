//! The service at the size of the largest compiler projects, over HTTP. `docs/scale.md` gives the method.
//!
//! Arguments choose among `sqlite` and `postgres`, and among `lnt`, `full`, `long`, `fleet` and `wide`; none means all.
//! `OPTRACK_TEST_POSTGRES` names a scratch database. With `OPTRACK_BENCH_DIR`, the databases are kept, and a later run
//! only reads them. `OPTRACK_BENCH_COMMITS` sets the length of the long history.

#[path = "../../tests/service/deadline.rs"]
mod deadline;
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
/// With fewer values, the time would mostly be the pause before the analysis.
const LEAST_TIMED_VALUES: usize = 1_000_000;
const REPEATS: usize = 61;
const READERS: usize = 64;
const READING_TIME: Duration = Duration::from_secs(20);
/// The pause between the commits that arrive while readers are timed. LLVM lands one every 13 minutes.
const ARRIVAL_PAUSE: Duration = Duration::from_secs(1);

struct Page {
    name: &'static str,
    /// Returns the page's path, given the number of the newest commit that the page shows.
    path: fn(usize) -> String,
}

const COMPARISON: Page =
    Page { name: "comparison page", path: |to| format!("/p/compare?from={}&to={}", hash(to - 1), hash(to)) };
const WITH_FILES: Page =
    Page { name: "comparison page with all files", path: |to| COMPARISON.path_at(to) + "&details=1" };
const HISTORY: Page = Page { name: "history of 1,000 commits", path: |_| "/p?limit=1000".into() };
const GRAPHS: Page = Page { name: "graphs of 1,000 commits", path: |_| "/p/graphs?last=1000".into() };
const CHANGES: Page = Page { name: "changes page", path: |_| "/p/changes".into() };
const WHOLE_GRAPH: Page =
    Page { name: "graph of one whole series", path: |_| "/p/graphs?last=all&benchmark=benchmark0".into() };
const WHOLE_SERIES: Page = Page {
    name: "one whole series as JSON",
    path: |_| "/api/v1/projects/p/series?stat=instructions:u&benchmark=benchmark0".into(),
};

impl Page {
    fn path_at(&self, commit: usize) -> String {
        (self.path)(commit)
    }
}

/// Which pages concurrent readers ask for.
#[derive(Clone, Copy)]
enum PageMix {
    Comparisons,
    AllPages,
}

impl PageMix {
    fn name(self) -> &'static str {
        match self {
            PageMix::Comparisons => "comparisons",
            PageMix::AllPages => "all pages",
        }
    }

    fn random_path(self, random: &mut fastrand::Rng) -> String {
        // Half of the full mix is comparisons, and those come first among its ten shares.
        let shares = match self {
            PageMix::Comparisons => 5,
            PageMix::AllPages => 10,
        };
        match random.usize(..shares) {
            0..5 => COMPARISON.path_at(random.usize(2..=COMMITS)),
            5 => WITH_FILES.path_at(random.usize(2..=COMMITS)),
            6 | 7 => "/p".into(),
            8 => GRAPHS.path_at(COMMITS),
            _ => CHANGES.path_at(COMMITS),
        }
    }
}

fn report(what: &str, figure: impl std::fmt::Display) {
    println!("  {what:<48} {figure}");
}

/// Extends the history to `commits`, and reports the rate with the analysis of the last run counted in.
async fn ingest(server: &Server, history: &mut History, commits: usize, lnt: Option<f64>) -> Result<()> {
    let stored = server.json("commits?limit=1").await?["commits"][0]["subject"].clone();
    let stored = stored.as_str().and_then(|subject| subject.split(' ').find_map(|word| word.parse().ok())).unwrap_or(0);
    while history.commits < stored {
        history.advance();
    }
    let count = commits.saturating_sub(history.commits);
    let per_commit = history.values_per_commit();
    if count == 0 {
        return server.wait_for_analysis().await;
    }
    let start = Instant::now();
    let (bodies, mut ready) = tokio::sync::mpsc::channel(1);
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
    let seconds = start.elapsed().as_secs_f64();
    let values = (count * per_commit) as f64;
    if (count * per_commit) < LEAST_TIMED_VALUES {
        return Ok(());
    }
    let peer = lnt.map(|lnt| format!(", {:.0}× LNT", values / seconds / lnt)).unwrap_or_default();
    let figure =
        format!("{:.0} values/s{peer}; analysis ended {:.1} s after the last", values / seconds, seconds - sent);
    report(&format!("taking in {count} commits"), figure);
    Ok(())
}

/// Returns the time of the first request after a start, and the median time, both in ms.
async fn time_page(database: &Database, page: &Page, commits: usize) -> Result<(f64, f64)> {
    let server = Server::start(database)?;
    let mut times = Vec::new();
    for repeat in 0..REPEATS {
        // The stride spreads the requests over the last 950 commits, and no comparison is asked for twice.
        times.push(server.get(&page.path_at(commits - 47 * repeat % 950)).await?.0.as_secs_f64() * 1e3);
    }
    let first = times[0];
    times.sort_by(f64::total_cmp);
    Ok((first, times[REPEATS / 2]))
}

/// Each reader asks for its next page as soon as it has the last.
async fn concurrent_readers(database: &Database, history: &mut History, mix: PageMix) -> Result<()> {
    let server = std::rc::Rc::new(Server::start(database)?);
    let end = Instant::now() + READING_TIME;
    let mut readers = tokio::task::JoinSet::new();
    let errors = std::rc::Rc::new(Cell::new(0));
    for reader in 0..READERS {
        let server = server.clone();
        let errors = errors.clone();
        let mut random = fastrand::Rng::with_seed(reader as u64);
        readers.spawn_local(async move {
            let mut times = Vec::new();
            while Instant::now() < end {
                let path = mix.random_path(&mut random);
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
    let slow = times.get(times.len() * 99 / 100).context("no reply")?;
    let rate = times.len() as u64 / READING_TIME.as_secs();
    let figure = format!(
        "{} errors, 99% within {} ms, {} MiB; {rate} pages/s",
        errors.get(),
        slow.as_millis(),
        server.peak_mib()?
    );
    report(&format!("64 readers of {} while runs arrive", mix.name()), figure);
    server.wait_for_analysis().await
}

async fn full(database: &Database, lnt: Option<f64>) -> Result<()> {
    let server = Server::start(database)?;
    let mut history = History::new(FULL);
    ingest(&server, &mut history, COMMITS, lnt).await?;
    drop(server);
    let values = history.commits * history.values_per_commit();
    report("disk", format!("{:.2} bytes a value", database.bytes().await? as f64 / values as f64));
    for page in [COMPARISON, WITH_FILES, HISTORY, GRAPHS, CHANGES] {
        let (first, median) = time_page(database, &page, COMMITS).await?;
        report(page.name, format!("{median:.1} ms; the first {first:.1}"));
    }
    concurrent_readers(database, &mut history, PageMix::Comparisons).await?;
    concurrent_readers(database, &mut history, PageMix::AllPages).await?;
    let server = Server::start(database)?;
    let (status, time, bytes) = server.try_get(&(WITH_FILES.path_at(COMMITS) + "&stat=*")).await?;
    report(
        "all files in all metrics",
        format!("{status}, {} KiB in {} ms, {} MiB", bytes >> 10, time.as_millis(), server.peak_mib()?),
    );
    burst_of_readers(database).await
}

/// Many readers ask at the same moment, each for another comparison with all its files.
async fn burst_of_readers(database: &Database) -> Result<()> {
    let server = std::rc::Rc::new(Server::start(database)?);
    let mut readers = tokio::task::JoinSet::new();
    for reader in 0..256 {
        let server = server.clone();
        readers.spawn_local(
            async move { server.try_get(&WITH_FILES.path_at(COMMITS - reader)).await.map(|reply| reply.0) },
        );
    }
    let statuses = readers.join_all().await.into_iter().collect::<Result<Vec<_>>>()?;
    let [served, refused] = [200, 429].map(|status| statuses.iter().filter(|&&other| other == status).count());
    report(
        "256 readers of all files at once",
        format!("{served} served, {refused} refused, {} MiB", server.peak_mib()?),
    );
    Ok(())
}

async fn long(short: &Database, long: &Database, commits: usize, lnt: Option<f64>) -> Result<()> {
    ingest(&Server::start(short)?, &mut History::new(TOTALS), COMMITS, None).await?;
    ingest(&Server::start(long)?, &mut History::new(TOTALS), commits, lnt).await?;
    report("disk", format!("{:.0} bytes a commit", long.bytes().await? as f64 / commits as f64));
    for page in [COMPARISON, HISTORY, GRAPHS, CHANGES] {
        let (_, at_short) = time_page(short, &page, COMMITS).await?;
        let (first, at_long) = time_page(long, &page, commits).await?;
        report(
            page.name,
            format!("{at_long:.1} ms, {:.2}× the {at_short:.1} at 1,000; the first {first:.1}", at_long / at_short),
        );
    }
    for page in [WHOLE_GRAPH, WHOLE_SERIES] {
        let (first, median) = time_page(long, &page, commits).await?;
        report(page.name, format!("{median:.1} ms; the first {first:.1}"));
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
    let parts = chosen(&["lnt", "full", "long", "fleet", "wide"]);
    let mut peer = [None, None];
    if parts.contains(&"lnt") {
        println!("LNT, on SQLite");
        for ((shape, name), rate) in [(FULL, "at the full shape"), (TOTALS, "without files")].into_iter().zip(&mut peer)
        {
            report(
                &format!("taking in runs {name}"),
                format!("{:.0} values/s", rate.insert(lnt::ingest_rate(shape).await?)),
            );
        }
    }
    let scratch = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR"))?;
    let kept = std::env::var_os("OPTRACK_BENCH_DIR");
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
            long(&open("short", kept).await?, &open("long", kept).await?, commits, peer[1]).await?;
        }
        if parts.contains(&"wide") {
            println!("{engine}: 8 configs × 642 files × 1,500 counters");
            wide::counters(&open("counters", None).await?, &open("copy", None).await?, scratch.path()).await?;
            println!("{engine}: the last commit of a history, and the largest outputs");
            let [folders, new_names, own_counters] =
                [open("folders", None).await?, open("names", None).await?, open("own", None).await?];
            wide::changing_names(&folders, &new_names, &own_counters).await?;
            outputs::run(&open("outputs", None).await?, &scratch.path().join(engine)).await?;
        }
        if parts.contains(&"fleet") {
            println!("{engine}: 100 workers, with jobs of the full shape");
            tokio::task::LocalSet::new().run_until(fleet::run(&open("fleet", None).await?)).await?;
        }
    }
    Ok(())
}
