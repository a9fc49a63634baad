//! The pieces of SQL that differ between SQLite and PostgreSQL.

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Dialect {
    Sqlite,
    Postgres,
}

impl Dialect {
    pub(super) fn begin(self) -> &'static str {
        match self {
            // This takes the write lock at once. Taking it later in the transaction can fail without waiting.
            Dialect::Sqlite => "BEGIN IMMEDIATE",
            Dialect::Postgres => "BEGIN",
        }
    }

    /// The end of a `SELECT` whose rows must stay as they are until the transaction ends.
    pub(super) fn lock_rows(self) -> &'static str {
        match self {
            // A transaction has the whole database to itself.
            Dialect::Sqlite => "",
            Dialect::Postgres => "FOR NO KEY UPDATE",
        }
    }
}
