//! `optrack token`.

use anyhow::Result;

use super::{Database, print};
use crate::service::{Options, Service};
use crate::settings::Settings;

#[derive(clap::Subcommand)]
pub(super) enum Command {
    /// Print a new token for a project, and make the project if it is new
    Create {
        /// The project that the token may write to
        #[arg(long, env = "OPTRACK_PROJECT", required_unless_present = "worker")]
        project: Option<String>,
        /// Make a token that only takes jobs: of every project, unless one is named
        #[arg(long)]
        worker: bool,
        #[command(flatten)]
        database: Database,
    },
}

pub(super) async fn main(Command::Create { project, worker, database }: Command) -> Result<()> {
    let service = Service::open(&database.url, Settings::default(), Options::default()).await?;
    let token = match project {
        Some(project) if !worker => service.create_token(&project).await,
        project => service.create_worker_token(project.as_deref()).await,
    };
    service.close().await;
    print(token? + "\n")
}
