//! `optrack token`.

use anyhow::Result;

use super::flags::{DatabaseFlag, one_of};
use super::terminal::print;
use crate::model::{Scope, Token};
use crate::report::printable;
use crate::tracker::auth::{self, Principal};

#[derive(clap::Subcommand)]
pub(super) enum TokenCommand {
    /// Print a new token for a project, and make the project if it is new
    Create {
        /// The project that the token is for
        #[arg(long, env = "OPTRACK_PROJECT", required_unless_present = "worker")]
        project: Option<String>,
        /// What it may do; may be repeated [default: read,submit]
        #[arg(long = "scope", value_parser = one_of::<Scope>(), value_name = "SCOPE", value_delimiter = ',', conflicts_with = "worker")]
        scopes: Vec<Scope>,
        /// Make a token that only takes jobs: of every project, unless one is named
        #[arg(long)]
        worker: bool,
        /// What to call it in the list
        #[arg(long)]
        name: Option<String>,
        #[command(flatten)]
        database: DatabaseFlag,
    },
    /// List the tokens, without their secrets
    List {
        /// Only those of this project
        #[arg(long, env = "OPTRACK_PROJECT")]
        project: Option<String>,
        #[command(flatten)]
        database: DatabaseFlag,
    },
    /// End a token, at once and on every server
    Revoke {
        /// Its id in the list, or the token itself
        #[arg(value_name = "ID")]
        token: String,
        #[command(flatten)]
        database: DatabaseFlag,
    },
}

pub(super) async fn main(command: TokenCommand) -> Result<()> {
    let (TokenCommand::Create { database, .. }
    | TokenCommand::List { database, .. }
    | TokenCommand::Revoke { database, .. }) = &command;
    if !matches!(command, TokenCommand::Create { .. }) {
        database.check_exists()?;
    }
    let tracker = database.open().await?;
    let text = match &command {
        TokenCommand::Create { project, scopes, worker, name, .. } => {
            let usual: &[Scope] = if *worker { &[Scope::Work] } else { &Scope::USUAL };
            let scopes = if scopes.is_empty() { usual } else { scopes };
            auth::create_token(&tracker, project.as_deref(), name.as_deref(), scopes).await
        }
        TokenCommand::List { project, .. } => {
            auth::list_tokens(&tracker, Principal::OPERATOR, project.as_deref()).await.map(table)
        }
        TokenCommand::Revoke { token, .. } => {
            let revoked = auth::revoke_token(&tracker, Principal::OPERATOR, None, token.trim()).await;
            revoked.map(|token| format!("Revoked {}.", token.id))
        }
    };
    tracker.close().await;
    print(text? + "\n")
}

fn table(tokens: Vec<Token>) -> String {
    let mut table = comfy_table::Table::new();
    table.load_preset(comfy_table::presets::NOTHING).set_header(["id", "project", "scopes", "created", "name"]);
    for Token { id, name, project, scopes, created } in tokens {
        let scopes = scopes.map(|scopes| Vec::from_iter(scopes.into_iter().map(Scope::as_str)).join(","));
        table.add_row([
            id,
            project.unwrap_or("(all)".into()),
            scopes.unwrap_or("(as made)".into()),
            created.strftime("%F").to_string(),
            printable(&name.unwrap_or_default()),
        ]);
    }
    table.trim_fmt()
}
