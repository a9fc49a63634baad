//! `optrack serve`.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};

use super::comment::api_url;
use super::logging::Logging;
use super::server::{Crew, DEFAULT_ADDRESS, Server, claim, listen};
use super::web_flags::WebFlags;
use super::{Database, MeterOption, interruption, name, print, variable};
use crate::forge::{GITHUB_API, Github};
use crate::measure::{huge_pages, suite_digest};
use crate::model::DEFAULT_NAME;
use crate::schedule::LEASE_SECONDS;
use crate::service::{self, Service};
use crate::settings::{DEFAULT_FILE, Settings};

const SERVERS_PER_FOLDER: usize = 100;

#[derive(clap::Args)]
pub(super) struct Options {
    /// The address to listen on; port 0 takes a free one
    #[arg(long, value_name = "ADDR", default_value = DEFAULT_ADDRESS)]
    listen: String,
    #[command(flatten)]
    database: Database,
    /// The projects to measure [default: optrack.toml, if there is one]
    #[arg(long, value_name = "FILE")]
    settings: Option<PathBuf>,
    /// How many local workers to run; they build side by side, and measure in turns
    #[arg(long, value_name = "N", default_value_t = 1)]
    workers: u8,
    /// The label of the local workers' runs
    #[arg(long, value_name = "NAME", default_value = DEFAULT_NAME, value_parser = name)]
    machine: String,
    /// Where to keep clones and builds
    #[arg(long, value_name = "DIR", default_value = ".optrack")]
    work_dir: PathBuf,
    #[command(flatten)]
    meter: MeterOption,
    /// How long a worker or another server may be silent before its work is given to others
    #[arg(long, value_name = "N", env = "OPTRACK_LEASE_SECONDS", default_value_t = LEASE_SECONDS)]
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
    pub logging: Logging,
}

pub(super) async fn main(options: Options) -> Result<()> {
    let interrupted = interruption()?;
    give_back_large_buffers();
    let file = options.settings.or_else(|| Some(PathBuf::from(DEFAULT_FILE)).filter(|file| file.exists()));
    let settings = file.map(|file| Settings::load(&file)).transpose()?.unwrap_or_default();
    let github = settings.projects.values().any(|project| project.github.is_some()).then(github).transpose()?;
    let mut crew = None;
    if options.workers > 0 && !settings.projects.is_empty() {
        check_suites(&settings)?;
        for (name, _) in settings.projects.iter().filter(|(_, it)| it.github.is_some() || !it.forks.is_empty()) {
            tracing::info!("the pull requests and forks of {name} are left to workers outside the server");
        }
        crew = Some(Crew { size: options.workers, machine: &options.machine, meter: options.meter.announce()? });
    }
    // Huge pages add a fifth to a busy server's memory, and nothing to its speed. But compilers would inherit the
    // setting, and be measured otherwise than on other workers.
    if crew.is_none() {
        huge_pages::allow(false);
    }
    let listener = listen(&options.listen).await?;
    let (work_dir, lease_seconds) = (std::path::absolute(&options.work_dir)?, options.lease_seconds);
    let (mirrors, _claim) =
        if settings.projects.is_empty() { (work_dir.clone(), None) } else { claim_mirrors(&work_dir)? };
    let own = service::Options { mirrors, lease_seconds, public_url: options.public_url, github };
    let service = Service::open(&options.database.url, settings, own).await?;
    if let Some(token) = &options.worker_token {
        service.accept_worker_token(token).await.context("--worker-token")?;
    }
    let server = Server::start(Arc::new(service), listener, &work_dir, crew, options.web.into()).await?;
    print(format!("Listening on {}\n", server.url))?;
    interrupted.await;
    server.stop().await
}

/// SQLite uses glibc's allocator, which would otherwise learn to keep its largest buffers, once for each thread.
#[allow(unsafe_code)]
fn give_back_large_buffers() {
    // SAFETY: it takes two integers, and the allocator's own lock.
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    unsafe {
        libc::mallopt(libc::M_MMAP_THRESHOLD, 128 << 10)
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
        |name| variable(name).with_context(|| format!("a project has `github` in its settings, so set {name}"));
    let (token, webhook_secret) = (secret("GITHUB_TOKEN")?, secret("GITHUB_WEBHOOK_SECRET")?);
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

/// A folder for this server's copies of the repositories. A second server with the same `work_dir` gets another.
fn claim_mirrors(work_dir: &Path) -> Result<(PathBuf, Option<File>)> {
    let mut folders = (1..=SERVERS_PER_FOLDER).map(|number| work_dir.join(format!("server-{number}")));
    let mut folder = work_dir.to_owned();
    loop {
        match claim(&folder) {
            Ok(file) => return Ok((folder.join("mirrors"), Some(file))),
            Err(error) if error.is::<std::fs::TryLockError>() => folder = folders.next().ok_or(error)?,
            Err(error) => return Err(error),
        }
    }
}
