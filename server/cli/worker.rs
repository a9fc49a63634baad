//! `optrack worker`.

use std::path::PathBuf;

use anyhow::Result;
use tokio_util::sync::CancellationToken;

use super::flags::{MeterFlag, parse_name};
use super::logging::LogFlags;
use super::terminal::interruption;
use crate::client::Client;
use crate::model::DEFAULT_NAME;
use crate::worker::Worker;

#[derive(clap::Args)]
pub(super) struct WorkerArgs {
    /// The server's address. Of several on one database, the next is tried when one is away
    #[arg(long, env = "OPTRACK_SERVER", value_name = "URL", required = true, value_delimiter = ',')]
    server: Vec<String>,
    /// From `optrack token create`
    #[arg(long, env = "OPTRACK_TOKEN", hide_env_values = true)]
    token: String,
    /// The label of its runs. Workers with one label are a pool, and should be alike
    #[arg(long, value_name = "NAME", default_value = DEFAULT_NAME, value_parser = parse_name)]
    machine: String,
    #[command(flatten)]
    meter: MeterFlag,
    /// Where to keep clones and builds; several workers can share it
    #[arg(long, value_name = "DIR", default_value = ".optrack")]
    work_dir: PathBuf,
    #[command(flatten)]
    pub logging: LogFlags,
}

pub(super) async fn main(options: WorkerArgs) -> Result<()> {
    let interrupted = interruption()?;
    let client = Client::with_failover(&options.server, Some(options.token))?;
    let worker = Worker::new(client, &options.machine, options.meter.announce()?, &options.work_dir)?;
    tracing::info!("asking for the jobs of the pool {}", options.machine);
    let stop = CancellationToken::new();
    let stop_at_signal = async {
        interrupted.await;
        stop.cancel();
        std::future::pending().await
    };
    tokio::select! {
        ended = worker.run(stop.clone()) => ended,
        never = stop_at_signal => never,
    }
}
