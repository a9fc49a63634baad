//! The queries for what runs share: streams and shapes.

use anyhow::Result;

use crate::db::{Connection, query};
use crate::model::{ProjectId, ShapeId, Stream, StreamId, digest};

/// Lists the project's streams, sorted by name.
pub(crate) async fn streams(db: &Connection, project: ProjectId) -> Result<Vec<(Stream, StreamId)>> {
    let select = query("SELECT config, machine, id FROM streams WHERE project = $1");
    let mut streams: Vec<(Stream, StreamId)> = select.bind(project).fetch_all(db).await?;
    streams.sort();
    Ok(streams)
}

pub(crate) async fn stream_id(db: &Connection, project: ProjectId, stream: &Stream) -> Result<Option<StreamId>> {
    let select = query("SELECT id FROM streams WHERE project = $1 AND config = $2 AND machine = $3");
    select.bind(project).bind(&stream.config).bind(&stream.machine).fetch_optional(db).await
}

pub(crate) async fn stream_count(db: &Connection, project: ProjectId) -> Result<usize> {
    query("SELECT COUNT(*) FROM streams WHERE project = $1").bind(project).fetch_one(db).await
}

pub(crate) async fn insert_stream(db: &Connection, project: ProjectId, stream: &Stream) -> Result<StreamId> {
    let insert = query("INSERT INTO streams (project, config, machine) VALUES ($1, $2, $3) RETURNING id");
    insert.bind(project).bind(&stream.config).bind(&stream.machine).fetch_one(db).await
}

/// Returns the id of the shape with this blob, and inserts the shape if it is new.
pub(crate) async fn save_shape(db: &Connection, project: ProjectId, blob: &[u8]) -> Result<ShapeId> {
    let digest = digest([blob]);
    let select = query("SELECT id FROM shapes WHERE project = $1 AND digest = $2");
    if let Some(id) = select.bind(project).bind(&digest).fetch_optional(db).await? {
        return Ok(id);
    }
    let insert = query("INSERT INTO shapes (project, digest, names) VALUES ($1, $2, $3) RETURNING id");
    insert.bind(project).bind(&digest).bind(blob).fetch_one(db).await
}

pub(crate) async fn shape_blob(db: &Connection, id: ShapeId) -> Result<Vec<u8>> {
    query("SELECT names FROM shapes WHERE id = $1").bind(id).fetch_one(db).await
}

/// Returns the blobs of the shapes that the stream's last `run_count` runs have.
pub(crate) async fn recent_shape_blobs(db: &Connection, stream: StreamId, run_count: usize) -> Result<Vec<Vec<u8>>> {
    let select = query(
        "SELECT names FROM shapes WHERE id IN (SELECT shape FROM runs WHERE stream = $1 ORDER BY id DESC LIMIT $2)",
    );
    select.bind(stream).bind(run_count).fetch_all(db).await
}
