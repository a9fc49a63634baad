//! `optrack serve`.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};

use super::environment::{api_url, env_variable};
use super::flags::{DatabaseFlag, MeterFlag, parse_name};
use super::logging::LogFlags;
use super::running_server::{DEFAULT_ADDRESS, LocalWorkers, Server, listen, lock_folder};
use super::terminal::{interruption, print};
use super::web_flags::WebFlags;
use crate::forge::{GITHUB_API, Github};
use crate::measure::{huge_pages, suite_digest};
use crate::model::DEFAULT_NAME;
use crate::settings::{DEFAULT_FILE, Settings};
use crate::tracker::{TrackerOptions, auth, operation};

const SERVERS_PER_FOLDER: usize = 100;

#[derive(clap::Args)]
pub(super) struct ServeArgs {
    /// The address to listen on; port 0 takes a free one
    #[arg(long, value_name = "ADDR", default_value = DEFAULT_ADDRESS)]
    listen: String,
    #[command(flatten)]
    database: DatabaseFlag,
    /// The projects to measure [default: optrack.toml, if there is one]
    #[arg(long, value_name = "FILE")]
    settings: Option<PathBuf>,
    /// How many local workers to run; they build at the same time, but only one measures at a time
    #[arg(long, value_name = "N", default_value_t = 1)]
    workers: u8,
    /// The label of the local workers' runs
    #[arg(long, value_name = "NAME", default_value = DEFAULT_NAME, value_parser = parse_name)]
    machine: String,
    /// Where to keep clones and builds
    #[arg(long, value_name = "DIR", default_value = ".optrack")]
    work_dir: PathBuf,
    #[command(flatten)]
    meter: MeterFlag,
    /// How long a worker or another server may be silent before its work is given to others
    #[arg(long, value_name = "N", env = "OPTRACK_LEASE_SECONDS", default_value_t = TrackerOptions::DEFAULT_LEASE_SECONDS)]
    #[arg(value_parser = clap::value_parser!(u64).range(1..=3600))]
    lease_seconds: u64,
    /// The address at which readers reach this server, for links in comments. Pages are served under its path
    #[arg(long, value_name = "URL", env = "OPTRACK_PUBLIC_URL")]
    #[arg(value_parser = public_url)]
    public_url: Option<url::Url>,
    /// A secret of your own to accept as a worker's token, in place of the last one given
    #[arg(long, value_name = "TOKEN", env = "OPTRACK_WORKER_TOKEN", hide_env_values = true)]
    worker_token: Option<String>,
    #[command(flatten)]
    web: WebFlags,
    #[command(flatten)]
    pub logging: LogFlags,
}

pub(super) async fn main(options: ServeArgs) -> Result<()> {
    let interrupted = interruption()?;
    give_back_large_buffers();
    let file = options.settings.or_else(|| Some(PathBuf::from(DEFAULT_FILE)).filter(|file| file.exists()));
    let settings = file.map(|file| Settings::load(&file)).transpose()?.unwrap_or_default();
    let uses_github = settings.projects.values().any(|project| project.github.is_some());
    let github = if uses_github { Some(github()?) } else { None };
    let mut local_workers = None;
    if options.workers > 0 && !settings.projects.is_empty() {
        check_suites(&settings)?;
        for (name, project) in &settings.projects {
            if project.github.is_some() || !project.forks.is_empty() {
                tracing::info!("the pull requests and forks of {name} are left to workers outside the server");
            }
        }
        local_workers =
            Some(LocalWorkers { size: options.workers, machine: &options.machine, meter: options.meter.announce()? });
    }
    // Huge pages add a fifth to a busy server's memory, and nothing to its speed. They stay on if there are local
    // workers, because compilers inherit the setting and would be measured differently than on other workers.
    if local_workers.is_none() {
        huge_pages::allow(false);
    }
    let listener = listen(&options.listen).await?;
    let work_dir = std::path::absolute(&options.work_dir)?;
    let lease_seconds = options.lease_seconds;
    let (mirrors, _lock) =
        if settings.projects.is_empty() { (work_dir.clone(), None) } else { lock_mirrors(&work_dir)? };
    let own =
        TrackerOptions { mirrors, lease_seconds, public_url: options.public_url, github, ..TrackerOptions::default() };
    let tracker = operation::open(&options.database.url, settings, own).await?;
    if let Some(token) = &options.worker_token {
        auth::accept_worker_token(&tracker, token).await.context("--worker-token")?;
    }
    let server = Server::start(Arc::new(tracker), listener, &work_dir, local_workers, options.web.into()).await?;
    print(format!("Listening on {}\n", server.url))?;
    interrupted.await;
    server.stop().await
}

/// SQLite uses glibc's allocator. Without a fixed threshold, that allocator keeps its largest buffers, in every thread.
#[allow(unsafe_code)]
fn give_back_large_buffers() {
    // SAFETY: `mallopt` takes two integers, and holds the allocator's own lock.
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    unsafe {
        const MMAP_THRESHOLD_BYTES: libc::c_int = 128 << 10;
        libc::mallopt(libc::M_MMAP_THRESHOLD, MMAP_THRESHOLD_BYTES)
    };
}

fn public_url(text: &str) -> Result<url::Url, &'static str> {
    let is_plain = |url: &url::Url| {
        let is_path = url.path().bytes().all(|byte| byte.is_ascii_alphanumeric() || b"/-_.~".contains(&byte));
        let is_bare = url.query().is_none() && url.fragment().is_none() && url.username().is_empty();
        ["http", "https"].contains(&url.scheme()) && is_path && is_bare && !url.path().contains("//")
    };
    text.parse().ok().filter(is_plain).ok_or("write it like https://example.org/optrack")
}

fn github() -> Result<Github> {
    let secret =
        |name| env_variable(name).with_context(|| format!("a project has `github` in its settings, so set {name}"));
    let token = secret("GITHUB_TOKEN")?;
    let webhook_secret = secret("GITHUB_WEBHOOK_SECRET")?;
    Ok(Github { api: api_url("GITHUB_API_URL", GITHUB_API)?, token, webhook_secret })
}

/// A suite that the local workers cannot read would fail every job, each after its build.
fn check_suites(settings: &Settings) -> Result<()> {
    for (project, settings) in &settings.projects {
        for (name, config) in &settings.plan.configs {
            suite_digest(config).with_context(|| format!("projects.{project}.configs.{name}.suite"))?;
        }
    }
    Ok(())
}

/// Locks a folder for this server's copies of the repositories. A second server with the same `work_dir` gets another
/// folder.
fn lock_mirrors(work_dir: &Path) -> Result<(PathBuf, Option<File>)> {
    let mut folders = (1..=SERVERS_PER_FOLDER).map(|number| work_dir.join(format!("server-{number}")));
    let mut folder = work_dir.to_owned();
    loop {
        match lock_folder(&folder) {
            Ok(file) => return Ok((folder.join("mirrors"), Some(file))),
            Err(error) if error.is::<std::fs::TryLockError>() => folder = folders.next().ok_or(error)?,
            Err(error) => return Err(error),
        }
    }
}
