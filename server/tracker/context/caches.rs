//! The only two things that a server remembers of its database. Neither can be out of date: a stored shape never changes,
//! and a mainline is kept under a version that every read checks.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::db::blob::results::Shape;
use crate::model::{CommitId, ProjectId, Results, ShapeId};

/// When the cached shapes have more names than this in all, the cache is emptied.
const MOST_CACHED_NAMES: usize = 100_000;

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[derive(Clone)]
pub(crate) struct CachedShape {
    pub of_files: Arc<Shape>,
    pub of_totals: Arc<Shape>,
}

#[derive(Default)]
struct CachedShapes {
    by_id: HashMap<ShapeId, CachedShape>,
    name_count: usize,
}

#[derive(Default)]
pub(crate) struct ShapeCache(Mutex<CachedShapes>);

impl ShapeCache {
    pub(crate) fn get(&self, id: ShapeId) -> Option<CachedShape> {
        lock(&self.0).by_id.get(&id).cloned()
    }

    /// Insert only a shape that has been committed, because SQLite reuses the id of a row that was rolled back.
    pub(crate) fn insert(&self, id: ShapeId, of_files: Shape) -> CachedShape {
        let name_count = of_files.rows.len() + of_files.metrics.len();
        let of_totals = Shape { rows: Results::benchmarks(&of_files.rows), metrics: of_files.metrics.clone() };
        let mut shapes = lock(&self.0);
        if shapes.name_count + name_count > MOST_CACHED_NAMES {
            *shapes = CachedShapes::default();
        }
        shapes.name_count += name_count;
        let shape = CachedShape { of_files: of_files.into(), of_totals: of_totals.into() };
        shapes.by_id.entry(id).or_insert(shape).clone()
    }
}

struct CachedMainline {
    version: i64,
    commits: Arc<[CommitId]>,
}

#[derive(Default)]
pub(crate) struct MainlineCache(Mutex<HashMap<ProjectId, CachedMainline>>);

impl MainlineCache {
    pub(crate) fn get(&self, project: ProjectId, version: i64) -> Option<Arc<[CommitId]>> {
        lock(&self.0).get(&project).filter(|cached| cached.version == version).map(|cached| cached.commits.clone())
    }

    pub(crate) fn insert(&self, project: ProjectId, version: i64, commits: Arc<[CommitId]>) {
        lock(&self.0).insert(project, CachedMainline { version, commits });
    }
}
