//! Where `import` and `export` find a project: on a server, or in a database that they open directly.

use anyhow::Result;

use super::environment::env_variable;
use super::flags::DatabaseFlag;
use crate::client::Client;
use crate::protocol::{ExportPage, Receipt};
use crate::tracker::auth::Principal;
use crate::tracker::{Tracker, projects, transfer};

#[derive(clap::Args)]
#[command(next_help_heading = "The project")]
pub(super) struct BackendFlags {
    /// The project
    #[arg(long, env = "OPTRACK_PROJECT")]
    pub project: String,
    /// The server to go through, unless --database is given [default: OPTRACK_SERVER]
    #[arg(long, value_name = "URL", conflicts_with = "database")]
    server: Option<String>,
    /// A token for that server
    #[arg(long, env = "OPTRACK_TOKEN", hide_env_values = true)]
    token: Option<String>,
    /// sqlite://FILE or postgres://…, which may be in use [default: OPTRACK_DATABASE, or else sqlite://optrack.db]
    #[arg(long, value_name = "URL")]
    database: Option<String>,
}

pub(super) enum Backend {
    Server(Client),
    Database(Box<Tracker>),
}

#[derive(PartialEq)]
pub(super) enum BackendUse {
    Import,
    Export,
}

impl BackendFlags {
    /// A flag takes priority over both variables. Between the variables, the server takes priority over the database.
    pub async fn open(&self, purpose: BackendUse) -> Result<Backend> {
        if self.database.is_none()
            && let Some(server) = self.server.clone().or(env_variable("OPTRACK_SERVER"))
        {
            return Ok(Backend::Server(Client::new(&server, self.token.clone())?));
        }
        let url = self.database.clone().or(env_variable("OPTRACK_DATABASE"));
        let database = DatabaseFlag { url: url.unwrap_or(DatabaseFlag::DEFAULT.into()) };
        if purpose == BackendUse::Export {
            database.check_exists()?;
        }
        Ok(Backend::Database(database.open().await?.into()))
    }
}

impl Backend {
    /// Returns the digests of the pieces that are stored already. In a database, the project is created if it is new.
    pub async fn begin_import(&self, project: &str) -> Result<Vec<String>> {
        match self {
            Backend::Server(client) => client.pieces(project).await,
            Backend::Database(tracker) => {
                projects::create_if_new(tracker, project).await?;
                transfer::imported_pieces(tracker, Principal::OPERATOR, project).await
            }
        }
    }

    pub async fn import(&self, project: &str, lines: Vec<u8>) -> Result<Receipt> {
        match self {
            Backend::Server(client) => client.import(project, &lines).await,
            Backend::Database(tracker) => transfer::import(tracker, Principal::OPERATOR, project, lines).await,
        }
    }

    pub async fn export(&self, project: &str, cursor: Option<&str>) -> Result<ExportPage> {
        match self {
            Backend::Server(client) => client.export(project, cursor).await,
            Backend::Database(tracker) => transfer::export(tracker, Some(Principal::OPERATOR), project, cursor).await,
        }
    }

    pub async fn close(self) {
        if let Backend::Database(tracker) = self {
            tracker.close().await;
        }
    }
}
