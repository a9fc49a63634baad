//! What the user says of a table's columns.

pub(super) const ROLES: usize = 11;

/// The columns of a table that are no metrics.
#[derive(Clone, Debug, Default, clap::Args)]
#[command(next_help_heading = "Columns of CSV and TSV files")]
pub(crate) struct Columns {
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

pub(super) fn is_same(a: &str, b: &str) -> bool {
    a.trim().to_lowercase() == b.trim().to_lowercase()
}

fn renaming(text: &str) -> Result<(String, String), &'static str> {
    let (old, new) = text.rsplit_once('=').filter(|(_, new)| !new.trim().is_empty()).ok_or("write it as OLD=NEW")?;
    Ok((old.into(), new.trim().into()))
}

impl Columns {
    pub(super) fn is_ignored(&self, heading: &str) -> bool {
        self.ignore_column.iter().any(|name| is_same(name, heading))
    }

    pub(super) fn renamed<'a>(&'a self, heading: &'a str) -> &'a str {
        self.rename_column.iter().find(|(old, _)| is_same(old, heading)).map_or(heading, |(_, new)| new)
    }

    /// The headings that a table must have.
    pub(super) fn named(&self) -> impl Iterator<Item = &str> {
        self.roles().into_iter().filter_map(|role| role.1).chain(self.rename_column.iter().map(|(old, _)| old.as_str()))
    }

    /// Each role's usual column, and the one that was asked for.
    pub(super) fn roles(&self) -> [(&'static str, Option<&str>); ROLES] {
        [
            ("benchmark", &self.benchmark_column),
            ("file", &self.file_column),
            ("commit", &self.commit_column),
            ("config", &self.config_column),
            ("machine", &self.machine_column),
            ("error", &self.error_column),
            ("timestamp", &self.time_column),
            ("parent", &None),
            ("branch", &None),
            ("author", &None),
            ("subject", &None),
        ]
        .map(|(role, given)| (role, given.as_deref()))
    }
}
