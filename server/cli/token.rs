//! `optrack token`.

use anyhow::Result;

use super::{Database, print};
use crate::service::Service;
use crate::settings::Settings;

#[derive(clap::Subcommand)]
pub(super) enum Command {
    /// Print a new token for a project, and make the project if it is new
    Create {
        /// The project that the token may write to
        #[arg(long, env = "OPTRACK_PROJECT")]
        project: String,
        #[command(flatten)]
        database: Database,
    },
}

pub(super) async fn main(Command::Create { project, database }: Command) -> Result<()> {
    let service = Service::open(&database.url, Settings::default()).await?;
    let token = service.create_token(&project).await;
    service.close().await;
    print(token? + "\n")
}
