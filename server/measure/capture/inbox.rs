//! The folder through which a capture and its wrappers talk. Each compilation has a sub-folder of its own, so any
//! number of wrappers write at once.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use super::request::CaptureRequest;

const REQUEST: &str = "request";
const CALLED: &str = "called";
const FAILURE: &str = "failure";
const IR: &str = "unit.ll";
/// This file is written after the IR, so it marks a unit as complete.
const DESCRIPTION: &str = "unit";

/// One source, compiled once.
#[derive(Serialize, Deserialize)]
pub(super) struct CapturedUnit {
    /// The cargo package whose build script compiled it.
    pub package: Option<String>,
    pub source: String,
    pub object: String,
}

/// A command that compiles at least one source.
#[derive(Serialize, Deserialize)]
pub(crate) struct CapturedCommand {
    /// The cargo package whose build script ran it.
    pub package: Option<String>,
    pub folder: PathBuf,
    pub words: Vec<String>,
}

pub(super) struct Inbox(PathBuf);

impl Inbox {
    pub(super) fn at(folder: &Path) -> Inbox {
        Inbox(folder.into())
    }

    pub(super) fn write_request(&self, request: &CaptureRequest) -> Result<()> {
        Ok(fs::write(self.0.join(REQUEST), serde_json::to_vec(request)?)?)
    }

    pub(super) fn request(&self) -> Result<CaptureRequest> {
        let bytes = fs::read(self.0.join(REQUEST));
        Ok(serde_json::from_slice(&bytes.with_context(|| format!("the capture in {} is over", self.0.display()))?)?)
    }

    pub(super) fn note_call(&self) -> Result<()> {
        Ok(fs::write(self.0.join(CALLED), "")?)
    }

    pub(super) fn was_called(&self) -> bool {
        self.0.join(CALLED).exists()
    }

    /// The first failure is kept.
    pub(super) fn note_failure(&self, message: &str) -> std::io::Result<()> {
        std::io::Write::write_all(&mut fs::File::create_new(self.0.join(FAILURE))?, message.as_bytes())
    }

    pub(super) fn failure(&self) -> Option<String> {
        fs::read_to_string(self.0.join(FAILURE)).ok()
    }

    pub(super) fn add(&self, unit: &CapturedUnit, write_ir: impl FnOnce(&Path) -> Result<()>) -> Result<()> {
        let folder = tempfile::tempdir_in(&self.0)?.keep();
        write_ir(&folder.join(IR))?;
        Ok(fs::write(folder.join(DESCRIPTION), serde_json::to_vec(unit)?)?)
    }

    pub(super) fn add_command(&self, command: &CapturedCommand) -> Result<()> {
        let folder = tempfile::tempdir_in(&self.0)?.keep();
        Ok(fs::write(folder.join(DESCRIPTION), serde_json::to_vec(command)?)?)
    }

    pub(super) fn commands(&self) -> Result<Vec<CapturedCommand>> {
        self.whole_units()?.map(|folder| Ok(serde_json::from_slice(&fs::read(folder.join(DESCRIPTION))?)?)).collect()
    }

    fn whole_units(&self) -> Result<impl Iterator<Item = PathBuf>> {
        let folders = fs::read_dir(&self.0)?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
        Ok(folders.into_iter().filter(|folder| folder.join(DESCRIPTION).is_file()))
    }

    pub(super) fn count(&self) -> usize {
        self.whole_units().map_or(0, Iterator::count)
    }

    /// Returns each complete unit with the path of its IR.
    pub(super) fn units(&self) -> Result<Vec<(CapturedUnit, PathBuf)>> {
        let read =
            |folder: PathBuf| Ok((serde_json::from_slice(&fs::read(folder.join(DESCRIPTION))?)?, folder.join(IR)));
        self.whole_units()?.map(read).collect()
    }
}
