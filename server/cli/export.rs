//! `optrack export`.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::place::{Place, PlaceOptions};
use super::print;

#[derive(clap::Args)]
pub(super) struct Options {
    /// The file to write, which appears only once it is whole [default: standard output]
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    place: PlaceOptions,
}

pub(super) async fn main(Options { output, place: options }: Options) -> Result<()> {
    let place = options.open().await?;
    let written = match output.filter(|path| path != Path::new("-")) {
        Some(path) => to_file(&place, &options.project, &path).await,
        None => copy(&place, &options.project, |lines| print(lines)).await,
    };
    place.close().await;
    written
}

async fn to_file(place: &Place, project: &str, path: &Path) -> Result<()> {
    let unwritable = || format!("cannot write {}", path.display());
    let folder = std::path::absolute(path)?.with_file_name("");
    let mut file = tempfile::NamedTempFile::new_in(folder).with_context(unwritable)?;
    copy(place, project, |lines| file.write_all(lines).with_context(unwritable)).await?;
    file.as_file().sync_all().with_context(unwritable)?;
    file.persist(path).map(drop).with_context(unwritable)
}

async fn copy(place: &Place, project: &str, mut write: impl FnMut(&[u8]) -> Result<()>) -> Result<()> {
    let mut cursor = None;
    loop {
        let page = place.export(project, cursor.as_deref()).await?;
        write(&page.lines)?;
        cursor = page.next;
        if cursor.is_none() {
            return Ok(());
        }
    }
}
