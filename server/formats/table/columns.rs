//! What the user says of a table's columns.

pub(super) const ROLES: usize = 11;

/// The headings of the columns that are not metrics. `None` stands for the usual heading, which [`Columns::roles`]
/// gives.
// An import resumes only if the `Debug` text of this struct is the same, so renaming a field restarts imports.
#[derive(Clone, Debug, Default)]
pub(crate) struct Columns {
    pub benchmark_column: Option<String>,
    pub file_column: Option<String>,
    pub commit_column: Option<String>,
    pub config_column: Option<String>,
    pub machine_column: Option<String>,
    pub error_column: Option<String>,
    pub time_column: Option<String>,
    /// Each heading that is renamed, with its new name.
    pub rename_column: Vec<(String, String)>,
    pub ignore_column: Vec<String>,
}

pub(super) fn is_same(a: &str, b: &str) -> bool {
    a.trim().to_lowercase() == b.trim().to_lowercase()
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

    /// For each role, its usual heading, and the heading that the user gave.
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
