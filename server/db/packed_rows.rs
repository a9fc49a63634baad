//! Reading many small rows as one text, which the database joins with `string_agg`.
//!
//! Passing a row from the database costs more than selecting it. In the scale benchmark, plain rows make the history
//! 23% slower, the changes page 26% slower, a whole series as JSON 76% slower, and a comparison about 10% slower. Pack
//! no query that gains less.

use std::borrow::Cow;

use anyhow::Result;

use super::values::{FromRow, RowReader};

/// This character ends each column. Neither a name nor JSON can hold it.
const SEPARATOR: char = '\u{1f}';
/// In a [`PackedColumn::Escaped`], this character and `s` stand for a separator, and with `e` it stands for itself.
const ESCAPE: char = '\u{1e}';

/// Each variant holds the SQL of the column.
pub(crate) enum PackedColumn {
    /// An integer, a name or JSON, which is never null.
    Plain(&'static str),
    /// Any text or integer, or null. It is empty for null, and otherwise starts with `+`.
    Escaped(&'static str),
}

pub(crate) struct PackedRows(pub &'static [PackedColumn]);

impl PackedRows {
    /// The SQL expression that joins these columns of all the selected rows, in any order.
    pub(crate) fn aggregate(&self) -> String {
        let columns = Vec::from_iter(self.0.iter().map(|column| match column {
            PackedColumn::Plain(sql) => format!("{sql} || '{SEPARATOR}'"),
            PackedColumn::Escaped(sql) => format!(
                "COALESCE('+' || REPLACE(REPLACE(CAST({sql} AS TEXT), '{ESCAPE}', '{ESCAPE}e'), '{SEPARATOR}', '{ESCAPE}s'), '') \
                 || '{SEPARATOR}'"
            ),
        }));
        format!("COALESCE(string_agg({}, ''), '')", columns.join(" || "))
    }

    /// Reads the rows from the value of [`PackedRows::aggregate`].
    pub(crate) fn unpack<T: FromRow>(&self, text: &str) -> Result<Vec<T>> {
        let mut rows = Vec::new();
        let mut row = Vec::new();
        for field in text.split_terminator(SEPARATOR) {
            row.push(match self.0[row.len()] {
                PackedColumn::Plain(_) => Some(Cow::Borrowed(field)),
                PackedColumn::Escaped(_) => field.strip_prefix('+').map(unescape),
            });
            if row.len() == self.0.len() {
                rows.push(RowReader::of_packed(&row).read()?);
                row.clear();
            }
        }
        Ok(rows)
    }
}

fn unescape(field: &str) -> Cow<'_, str> {
    if !field.contains(ESCAPE) {
        return field.into();
    }
    let with_separators = field.replace(&format!("{ESCAPE}s"), &SEPARATOR.to_string());
    with_separators.replace(&format!("{ESCAPE}e"), &ESCAPE.to_string()).into()
}
