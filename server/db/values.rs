//! How Rust values become parameters of queries, and how they are read from rows.
//!
//! The database holds only integers, texts and blobs. A flag is 0 or 1, a time is in seconds, and an enum is its name.

use std::borrow::Cow;
use std::sync::Arc;

use anyhow::{Context, Result, bail};
use jiff::Timestamp;
use serde::de::DeserializeOwned;
use sqlx::any::AnyRow;
use sqlx::{Row, ValueRef};

use crate::model::{
    CommitId, JobId, JobKind, JobState, Named, ProjectId, Purpose, RunId, RunStatus, ShapeId, Stream, StreamId,
    TriageState,
};

/// A null has a type too, because PostgreSQL needs to know it.
#[derive(Clone)]
pub(crate) enum SqlValue {
    Integer(Option<i64>),
    Text(Option<String>),
    Blob(Option<Vec<u8>>),
}

pub(crate) trait Parameter {
    const NULL: SqlValue;

    fn to_sql(&self) -> SqlValue;
}

impl<T: Parameter + ?Sized> Parameter for &T {
    const NULL: SqlValue = T::NULL;

    fn to_sql(&self) -> SqlValue {
        T::to_sql(self)
    }
}

impl<T: Parameter> Parameter for Option<T> {
    const NULL: SqlValue = T::NULL;

    fn to_sql(&self) -> SqlValue {
        self.as_ref().map_or(T::NULL, T::to_sql)
    }
}

/// Reads the columns of one row from left to right.
pub(crate) struct RowReader<'a> {
    source: RowSource<'a>,
    next_column: usize,
}

enum RowSource<'a> {
    Database(&'a AnyRow),
    /// A row of [`PackedRows`](super::PackedRows), in which every column is a text or null.
    Packed(&'a [Option<Cow<'a, str>>]),
}

impl<'a> RowReader<'a> {
    pub(super) fn of_row(row: &'a AnyRow) -> RowReader<'a> {
        RowReader { source: RowSource::Database(row), next_column: 0 }
    }

    pub(super) fn of_packed(columns: &'a [Option<Cow<'a, str>>]) -> RowReader<'a> {
        RowReader { source: RowSource::Packed(columns), next_column: 0 }
    }

    /// Reads a value from as many columns as it has.
    pub(crate) fn read<T: FromRow>(&mut self) -> Result<T> {
        T::from_row(self)
    }

    fn advance(&mut self) -> usize {
        self.next_column += 1;
        self.next_column - 1
    }

    fn is_at_null(&self) -> Result<bool> {
        match self.source {
            RowSource::Database(row) => Ok(row.try_get_raw(self.next_column)?.is_null()),
            RowSource::Packed(columns) => Ok(matches!(columns.get(self.next_column), Some(None))),
        }
    }

    fn text(&mut self) -> Result<&'a str> {
        let index = self.advance();
        match self.source {
            RowSource::Database(row) => Ok(row.try_get(index)?),
            RowSource::Packed(columns) => {
                columns.get(index).and_then(Option::as_deref).context("a packed column is null or missing")
            }
        }
    }

    fn integer(&mut self) -> Result<i64> {
        match self.source {
            RowSource::Database(row) => Ok(row.try_get(self.advance())?),
            RowSource::Packed(_) => Ok(self.text()?.parse()?),
        }
    }

    fn blob(&mut self) -> Result<Vec<u8>> {
        match self.source {
            RowSource::Database(row) => Ok(row.try_get(self.advance())?),
            RowSource::Packed(_) => bail!("packed rows cannot hold a blob"),
        }
    }
}

pub(crate) trait FromRow: Sized {
    fn from_row(row: &mut RowReader) -> Result<Self>;
}

/// `T` must be a single column.
impl<T: FromRow> FromRow for Option<T> {
    fn from_row(row: &mut RowReader) -> Result<Option<T>> {
        if row.is_at_null()? {
            row.advance();
            return Ok(None);
        }
        row.read().map(Some)
    }
}

/// Implements [`Parameter`] for a type, given the variant of [`SqlValue`] and the conversion to it.
macro_rules! parameter {
    ($type:ty, $variant:ident, $convert:expr) => {
        impl Parameter for $type {
            const NULL: SqlValue = SqlValue::$variant(None);

            fn to_sql(&self) -> SqlValue {
                let convert: fn(&$type) -> _ = $convert;
                SqlValue::$variant(Some(convert(self)))
            }
        }
    };
}

/// Implements [`FromRow`] for a type, given the function that reads it.
macro_rules! from_row {
    ($type:ty, $read:expr) => {
        impl FromRow for $type {
            fn from_row(row: &mut RowReader) -> Result<$type> {
                let read: fn(&mut RowReader) -> Result<$type> = $read;
                read(row)
            }
        }
    };
}

parameter!(i64, Integer, |&number| number);
parameter!(usize, Integer, |&count| i64::try_from(count).unwrap_or(i64::MAX));
parameter!(bool, Integer, |&flag| i64::from(flag));
parameter!(Timestamp, Integer, |time| time.as_second());
parameter!(str, Text, str::to_owned);
parameter!(String, Text, String::clone);
parameter!([u8], Blob, <[u8]>::to_vec);
parameter!(Vec<u8>, Blob, Vec::clone);
parameter!(Arc<[u8]>, Blob, |bytes| bytes.to_vec());

from_row!((), |_| Ok(()));
from_row!(i64, |row| row.integer());
from_row!(usize, |row| Ok(row.integer()?.try_into()?));
from_row!(bool, |row| Ok(row.integer()? != 0));
from_row!(Timestamp, |row| Ok(Timestamp::from_second(row.integer()?)?));
from_row!(String, |row| Ok(row.text()?.to_owned()));
from_row!(Vec<u8>, |row| row.blob());
from_row!(Stream, |row| Ok(Stream { config: row.read()?, machine: row.read()? }));

macro_rules! stored_as_id {
    ($($type:ident),+) => {$(
        parameter!($type, Integer, |id| id.0);
        from_row!($type, |row| row.integer().map($type));
    )+};
}

stored_as_id!(ProjectId, CommitId, StreamId, ShapeId, RunId, JobId);

macro_rules! stored_by_name {
    ($($type:ident),+) => {$(
        parameter!($type, Text, |variant| variant.name().to_owned());
        from_row!($type, |row| {
            let name = row.text()?;
            $type::from_name(name).with_context(|| format!("the database holds the unknown {} {name:?}", stringify!($type)))
        });
    )+};
}

stored_by_name!(JobKind, JobState, Purpose, RunStatus, TriageState);

/// A value that is stored as JSON in a text column.
pub(crate) struct Json<T>(pub T);

impl<T: DeserializeOwned> FromRow for Json<T> {
    fn from_row(row: &mut RowReader) -> Result<Json<T>> {
        Ok(Json(serde_json::from_str(row.text()?).context("the database holds damaged JSON")?))
    }
}

macro_rules! tuples_from_row {
    ($(($($part:ident),+)),+) => {$(
        impl<$($part: FromRow),+> FromRow for ($($part,)+) {
            fn from_row(row: &mut RowReader) -> Result<Self> {
                Ok(($(row.read::<$part>()?,)+))
            }
        }
    )+};
}

tuples_from_row!((A, B), (A, B, C), (A, B, C, D));
