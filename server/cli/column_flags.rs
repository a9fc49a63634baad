//! The flags that say what the columns of a CSV or TSV file hold.

use crate::formats::Columns;

/// The columns of a table that are no metrics.
#[derive(Clone, Debug, Default, clap::Args)]
#[command(next_help_heading = "Columns of CSV and TSV files")]
pub(super) struct ColumnFlags {
    /// The column that names the benchmark [default: benchmark]
    #[arg(long, value_name = "NAME")]
    benchmark_column: Option<String>,
    /// The column that names a file of the benchmark [default: file]
    #[arg(long, value_name = "NAME")]
    file_column: Option<String>,
    /// The column that names the commit [default: commit]
    #[arg(long, value_name = "NAME")]
    commit_column: Option<String>,
    /// The column that names the config [default: config]
    #[arg(long, value_name = "NAME")]
    config_column: Option<String>,
    /// The column that names the machine [default: machine]
    #[arg(long, value_name = "NAME")]
    machine_column: Option<String>,
    /// The column that is filled where a result failed [default: error]
    #[arg(long, value_name = "NAME")]
    error_column: Option<String>,
    /// The column with the commit's date, or its seconds, ms, µs or ns since 1970 [default: timestamp]
    #[arg(long, value_name = "NAME", alias = "timestamp-column", alias = "date-column")]
    time_column: Option<String>,
    /// Gives a column the name of a metric, as in maxrss=max-rss, or the role parent, branch, author or subject
    #[arg(long, value_name = "OLD=NEW", value_parser = renaming)]
    rename_column: Vec<(String, String)>,
    /// A column to leave out; may be repeated
    #[arg(long, value_name = "NAME")]
    ignore_column: Vec<String>,
}

fn renaming(text: &str) -> Result<(String, String), &'static str> {
    let (old, new) = text.rsplit_once('=').filter(|(_, new)| !new.trim().is_empty()).ok_or("write it as OLD=NEW")?;
    Ok((old.into(), new.trim().into()))
}

impl From<ColumnFlags> for Columns {
    fn from(flags: ColumnFlags) -> Columns {
        Columns {
            benchmark_column: flags.benchmark_column,
            file_column: flags.file_column,
            commit_column: flags.commit_column,
            config_column: flags.config_column,
            machine_column: flags.machine_column,
            error_column: flags.error_column,
            time_column: flags.time_column,
            rename_column: flags.rename_column,
            ignore_column: flags.ignore_column,
        }
    }
}
