//! Where `import` and `export` find a project: behind a server, or in a database of their own opening.

use anyhow::Result;

use super::Database;
use crate::client::Client;
use crate::protocol::{ExportPage, Receipt};
use crate::service::{Principal, Service};

#[derive(clap::Args)]
#[command(next_help_heading = "The project")]
pub(super) struct PlaceOptions {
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

pub(super) enum Place {
    Server(Client),
    Database(Box<Service>),
}

#[derive(PartialEq)]
pub(super) enum Purpose {
    Import,
    Export,
}

impl PlaceOptions {
    /// A flag outranks either variable, and a server a database.
    pub async fn open(&self, purpose: Purpose) -> Result<Place> {
        let server = self.server.clone().or(super::variable("OPTRACK_SERVER")).filter(|_| self.database.is_none());
        if let Some(server) = server {
            return Ok(Place::Server(Client::new(&server, self.token.clone())?));
        }
        let url = self.database.clone().or(super::variable("OPTRACK_DATABASE"));
        let database = Database { url: url.unwrap_or(Database::DEFAULT.into()) };
        if purpose == Purpose::Export {
            database.check_exists()?;
        }
        Ok(Place::Database(database.open().await?.into()))
    }
}

impl Place {
    /// The digests of the pieces that are there already. A database gets the project, if it is new.
    pub async fn begin_import(&self, project: &str) -> Result<Vec<String>> {
        match self {
            Place::Server(client) => client.pieces(project).await,
            Place::Database(service) => {
                service.make_project(project).await?;
                service.pieces(Principal::OPERATOR, project).await
            }
        }
    }

    pub async fn import(&self, project: &str, lines: Vec<u8>) -> Result<Receipt> {
        match self {
            Place::Server(client) => client.import(project, &lines).await,
            Place::Database(service) => service.import(Principal::OPERATOR, project, lines).await,
        }
    }

    pub async fn export(&self, project: &str, cursor: Option<&str>) -> Result<ExportPage> {
        match self {
            Place::Server(client) => client.export(project, cursor).await,
            Place::Database(service) => service.export(Some(Principal::OPERATOR), project, cursor).await,
        }
    }

    pub async fn close(self) {
        if let Place::Database(service) = self {
            service.close().await;
        }
    }
}
