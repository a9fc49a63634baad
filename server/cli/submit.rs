//! `optrack submit`.

use std::path::PathBuf;

use anyhow::Result;

use super::{name, print, read_result_file};
use crate::client::Client;
use crate::model::Merge;
use crate::protocol::{Overrides, Receipt};

#[derive(clap::Args)]
pub(super) struct Options {
    /// Result files, or folders from `optrack measure`, which are stored together or not at all
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// The commit that was measured, in place of the files' own
    #[arg(long, value_name = "HASH", value_parser = name)]
    commit: Option<String>,
    /// The config, in place of the files' own
    #[arg(long, value_name = "NAME", value_parser = name)]
    config: Option<String>,
    /// The machine's label, in place of the files' own
    #[arg(long, value_name = "NAME", value_parser = name)]
    machine: Option<String>,
    /// What to do with a run that the server has other values for
    #[arg(long, value_enum, default_value_t)]
    merge: Merge,
    /// The server's address
    #[arg(long, env = "OPTRACK_SERVER", value_name = "URL", default_value = "http://127.0.0.1:8080")]
    server: String,
    /// The project on the server
    #[arg(long, env = "OPTRACK_PROJECT")]
    project: String,
    /// From `optrack token create`
    #[arg(long, env = "OPTRACK_TOKEN", hide_env_values = true)]
    token: String,
}

pub(super) async fn main(options: Options) -> Result<()> {
    let overrides = Overrides { commit: options.commit, config: options.config, machine: options.machine };
    let mut runs = Vec::new();
    for file in &options.files {
        runs.extend(read_result_file(file, &overrides)?);
    }
    let client = Client::new(&options.server, Some(options.token))?;
    let Receipt { stored, unchanged } = client.submit(&options.project, &runs, options.merge).await?;
    let history = format!("{}/{}", options.server.trim_end_matches('/'), options.project);
    print(format!("Runs stored: {stored}; already there: {unchanged}. See {history}\n"))
}
