//! The database: pools, transactions, queries, the two SQL dialects, and the codec of stored blobs. This layer knows no
//! feature of the tracker.
//!
//! Each query has one text for SQLite and PostgreSQL, which sqlx's `Any` driver makes possible. That driver carries only
//! integers, texts and blobs, and cannot bind a list. [`values`] and [`query`] hide both limits from the features.

pub(crate) mod blob;
mod bulk_insert;
mod connection;
mod database;
mod dialect;
mod migrations;
mod outage;
mod packed_rows;
mod postgres;
mod query;
mod sqlite;
mod values;

pub(crate) use bulk_insert::BulkInsert;
pub(crate) use connection::{Connection, Transaction};
pub(crate) use database::Database;
#[cfg(test)]
pub(crate) use migrations::create_first_schema;
pub(crate) use outage::{Outage, outage};
pub(crate) use packed_rows::{PackedColumn, PackedRows};
pub(crate) use query::{IDS_PER_QUERY, Query, composed_query, query};
pub(crate) use sqlite::back_up;
pub(crate) use values::{FromRow, Json, Parameter, RowReader};
