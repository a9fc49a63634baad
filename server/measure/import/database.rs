//! Reads a compilation database, `compile_commands.json`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use serde::Deserialize;

use crate::formats::read_json;
use crate::measure::files::read_with_limit;
use crate::model::limits;

/// One command of a build.
#[derive(Clone)]
pub(crate) struct CompileCommand {
    pub folder: PathBuf,
    /// The compiler and its arguments.
    pub words: Vec<String>,
    /// The benchmark, if it is known from something other than the command.
    pub target: Option<String>,
}

#[derive(Deserialize)]
#[serde(expecting = "an entry: an object with `directory`, and `arguments` or `command`")]
struct Entry {
    directory: PathBuf,
    arguments: Option<Vec<String>>,
    command: Option<String>,
}

/// `path` is the database, or the folder that holds it.
pub(crate) fn read_database(path: &Path) -> Result<Vec<CompileCommand>> {
    let path = std::path::absolute(if path.is_dir() { path.join("compile_commands.json") } else { path.into() })?;
    let read = || {
        let mut commands = Vec::new();
        for (index, entry) in
            read_json::<Vec<Entry>>(&read_with_limit(&path, limits::FILE_BYTES)?)?.into_iter().enumerate()
        {
            let words = match (entry.arguments, entry.command) {
                (Some(arguments), _) => arguments,
                (None, Some(command)) => {
                    shlex::split(&command).with_context(|| format!("[{index}].command: a quote is not closed"))?
                }
                (None, None) => bail!("[{index}]: has neither `arguments` nor `command`"),
            };
            commands.push(CompileCommand {
                folder: path.with_file_name("").join(entry.directory),
                words,
                target: None,
            });
        }
        Ok(commands)
    };
    read().with_context(|| format!("cannot read {}", path.display()))
}
