//! `optrack export`.

use std::fs::File;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::backend::{Backend, BackendFlags, BackendUse};
use super::terminal::print;

const SQLITE: &[u8; 15] = b"SQLite format 3";

#[derive(clap::Args)]
pub(super) struct ExportArgs {
    /// The file to write, which appears only once it is whole [default: standard output]
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    backend: BackendFlags,
}

pub(super) async fn main(ExportArgs { output, backend: options }: ExportArgs) -> Result<()> {
    let backend = options.open(BackendUse::Export).await?;
    let written = match output.filter(|path| path != Path::new("-")) {
        Some(path) => to_file(&backend, &options.project, &path).await,
        None => copy(&backend, &options.project, |lines| print(lines)).await,
    };
    backend.close().await;
    written
}

async fn to_file(backend: &Backend, project: &str, path: &Path) -> Result<()> {
    let unwritable = || format!("cannot write {}", path.display());
    if path.exists() && !path.is_file() {
        let mut pipe = File::create(path).with_context(unwritable)?;
        return copy(backend, project, |lines| pipe.write_all(lines).with_context(unwritable)).await;
    }
    let mut start = [0; SQLITE.len()];
    _ = File::open(path).and_then(|mut file| file.read_exact(&mut start));
    ensure!(start != *SQLITE, "{}: it is a database; choose another name", unwritable());
    let target = path.canonicalize().or_else(|_| std::path::absolute(path))?;
    let mut file = tempfile::NamedTempFile::new_in(target.with_file_name("")).with_context(unwritable)?;
    copy(backend, project, |lines| file.write_all(lines).with_context(unwritable)).await?;
    file.as_file().sync_all().with_context(unwritable)?;
    file.persist(target).map(drop).with_context(unwritable)
}

async fn copy(backend: &Backend, project: &str, mut write: impl FnMut(&[u8]) -> Result<()>) -> Result<()> {
    let mut cursor = None;
    loop {
        let page = backend.export(project, cursor.as_deref()).await?;
        write(&page.lines)?;
        cursor = page.next;
        if cursor.is_none() {
            return Ok(());
        }
    }
}
