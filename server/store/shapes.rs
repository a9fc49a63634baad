//! The shapes that have been read lately. A stored shape never changes, and nearly every read needs one.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::Result;
use sqlx::AnyConnection;

use super::Part;
use super::packing::Shape;
use crate::model::Results;

/// With more names than this in all, everything is forgotten.
const KEPT_NAMES: usize = 100_000;

/// A shape for a run's files, and for its totals.
pub(super) struct Unpacked([Arc<Shape>; 2]);

impl Unpacked {
    pub(super) fn of(&self, part: Part) -> &Arc<Shape> {
        &self.0[usize::from(part == Part::Totals)]
    }
}

#[derive(Default)]
pub(super) struct Shapes(Mutex<(HashMap<i64, Arc<Unpacked>>, usize)>);

impl Shapes {
    /// Only for a shape that has been committed, since SQLite gives out again the id of one that was rolled back.
    /// The inner error says that it is damaged.
    pub(super) async fn get(&self, connection: &mut AnyConnection, id: i64) -> Result<Result<Arc<Unpacked>>> {
        if let Some(known) = self.0.lock().unwrap_or_else(PoisonError::into_inner).0.get(&id) {
            return Ok(Ok(known.clone()));
        }
        let bytes: Vec<u8> =
            sqlx::query_scalar("SELECT names FROM shapes WHERE id = $1").bind(id).fetch_one(connection).await?;
        Ok(tokio::task::spawn_blocking(move || Shape::unpack(&bytes)).await?.map(|files| self.keep(id, files)))
    }

    fn keep(&self, id: i64, files: Shape) -> Arc<Unpacked> {
        let size = files.rows.len() + files.metrics.len();
        let totals = Shape { rows: Results::benchmarks(&files.rows), metrics: files.metrics.clone() };
        let (shapes, names) = &mut *self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if *names + size > KEPT_NAMES {
            (*shapes, *names) = Default::default();
        }
        *names += size;
        shapes.entry(id).or_insert(Arc::new(Unpacked([files, totals].map(Arc::new)))).clone()
    }
}
