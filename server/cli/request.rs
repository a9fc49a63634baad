//! `optrack request`, and waiting for what was asked for.

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};

use super::flags::parse_name;
use super::terminal::print;
use crate::client::{Client, DEFAULT_RETRIES};
use crate::model::{JobState, short_hash};
use crate::protocol::{JobOutline, JobRequest};
use crate::report::printable;

const PAUSE: Duration = Duration::from_secs(1);

#[derive(clap::Args)]
pub(super) struct RequestArgs {
    /// A hash, a branch, a tag or FORK:BRANCH of the project's repository
    #[arg(value_name = "REV", value_parser = parse_name)]
    commit: String,
    /// What to compare it with [default: where it left the tracked branch, or its parent]
    #[arg(long, value_name = "REV", value_parser = parse_name)]
    base: Option<String>,
    /// A config to measure besides the regular ones
    #[arg(long, value_name = "NAME", value_parser = parse_name)]
    config: Option<String>,
    /// The pool of workers
    #[arg(long, value_name = "NAME", value_parser = parse_name)]
    machine: Option<String>,
    #[command(flatten)]
    wait: WaitFlag,
    #[command(flatten)]
    remote: RemoteFlags,
}

/// A project on a server, to write to.
#[derive(clap::Args)]
pub(super) struct RemoteFlags {
    /// The server's address
    #[arg(long, env = "OPTRACK_SERVER", value_name = "URL", default_value = "http://127.0.0.1:8080")]
    server: String,
    /// The project on the server
    #[arg(long, env = "OPTRACK_PROJECT")]
    pub project: String,
    /// From `optrack token create`
    #[arg(long, env = "OPTRACK_TOKEN", hide_env_values = true)]
    token: String,
}

impl RemoteFlags {
    pub fn client(&self) -> Result<Client> {
        Client::new(&self.server, Some(self.token.clone()))
    }

    pub fn link(&self, path: &str) -> String {
        // A server with a public address sends whole URLs.
        if path.starts_with('/') { format!("{}{path}", self.server.trim_end_matches('/')) } else { path.into() }
    }
}

#[derive(clap::Args)]
pub(super) struct WaitFlag {
    /// Wait until the server's workers have done the jobs for the commit and its base, for at most this long
    #[arg(id = "wait", long, value_name = "SECONDS")]
    #[arg(num_args = 0..=1, require_equals = true, default_missing_value = "21600")]
    seconds: Option<u32>,
}

impl WaitFlag {
    pub async fn for_jobs(
        &self,
        client: &Client,
        project: &str,
        commits: impl IntoIterator<Item = &str>,
    ) -> Result<()> {
        let Some(seconds) = self.seconds else { return Ok(()) };
        // A long wait must outlast a restart of the server.
        let client = client.clone().with_retries(DEFAULT_RETRIES);
        let end = Instant::now() + Duration::from_secs(seconds.into());
        let mut last_message = String::new();
        for commit in commits {
            while let Some(job) = client.jobs_for(project, commit).await?.first() {
                let message = describe_state(job);
                ensure!(Instant::now() < end, "gave up after {seconds} s: {message}");
                if message != last_message {
                    eprintln!("Waiting: {message}.");
                    last_message = message;
                }
                tokio::time::sleep(PAUSE).await;
            }
        }
        Ok(())
    }
}

fn describe_state(job: &JobOutline) -> String {
    let state = job.position.map_or(job.state.as_str().into(), |position| format!("number {position} in the queue"));
    format!("job {}, for {}, is {state}", job.id, printable(short_hash(&job.commit)))
}

pub(super) async fn main(RequestArgs { commit, base, config, machine, wait, remote }: RequestArgs) -> Result<()> {
    let client = remote.client()?;
    let project = &remote.project;
    let job = client.request(project, &JobRequest { commit, base, config, machine }).await?;
    if wait.seconds.is_none() {
        return print(format!(
            "Asked for: {}. The result will be at {}\n",
            describe_state(&job),
            remote.link(&job.link)
        ));
    }
    wait.for_jobs(&client, project, [job.commit.as_str()]).await?;
    let JobOutline { id, state, link, .. } = client.job(project, job.id).await?;
    let page = remote.link(&format!("/{project}/job?id={id}"));
    ensure!(state == JobState::Done, "job {id} has ended as `{}`; see {page}", state.as_str());
    print(format!("Measured. See {}\n", remote.link(&link)))
}
