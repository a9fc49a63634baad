//! `optrack backup`.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use super::flags::DatabaseFlag;
use super::terminal::print;
use crate::tracker::operation::back_up;

#[derive(clap::Args)]
#[command(group(clap::ArgGroup::new("target").required(true)))]
pub(super) struct BackupArgs {
    /// The copy to make, which must not exist. It appears only once it is whole
    #[arg(group = "target")]
    file: Option<PathBuf>,
    /// The same, as an option
    #[arg(long, short, value_name = "FILE", group = "target")]
    output: Option<PathBuf>,
    #[command(flatten)]
    database: DatabaseFlag,
}

pub(super) async fn main(BackupArgs { file, output, database }: BackupArgs) -> Result<()> {
    database.check_exists()?;
    let file = file.or(output).unwrap_or_default();
    let copy = async {
        ensure!(!file.exists(), "it exists; choose a new name");
        let draft = tempfile::NamedTempFile::new_in(std::path::absolute(&file)?.with_file_name(""))?;
        back_up(&database.url, draft.path()).await?;
        draft.as_file().sync_all()?;
        Ok(draft.persist_noclobber(&file)?.metadata()?.len())
    };
    let bytes = copy.await.with_context(|| format!("cannot back up to {}", file.display()))?;
    print(format!("Wrote {bytes} bytes to {}.\n", file.display()))
}
