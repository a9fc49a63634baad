//! Sends a stored artifact.

use std::io::{Cursor, Read};

use anyhow::Result;
use axum::body::Body;
use axum::http::header;
use axum::response::{IntoResponse, Response};
use futures_util::stream;
use zstd::Decoder;

use super::app::App;
use crate::tracker::artifacts;

/// The memory that decompression needs, besides the compressed bytes.
const DECODER_BYTES: usize = 3 << 20;
const CHUNK_BYTES: u64 = 64 << 10;

/// The artifact is sent as an attachment, so that a browser never shows a compiler's output as a page of this site.
pub(super) async fn artifact_as_attachment(app: &App, project: &str, digest: &str) -> Result<Response> {
    let compressed = artifacts::compressed_artifact(&app.tracker, project, digest).await?;
    let permit = app.download_budget.reserve(compressed.len() + DECODER_BYTES)?;
    let decoder = Decoder::new(Cursor::new(compressed))?;
    // A chunk is decompressed only when the client is ready for it. The stream keeps the permit until it ends.
    let chunks = stream::try_unfold((decoder, permit), |(mut decoder, permit)| async move {
        let mut chunk = Vec::with_capacity(CHUNK_BYTES as usize);
        (&mut decoder).take(CHUNK_BYTES).read_to_end(&mut chunk)?;
        if chunk.is_empty() {
            return std::io::Result::Ok(None);
        }
        Ok(Some((chunk, (decoder, permit))))
    });
    let headers = [(header::CONTENT_TYPE, "application/octet-stream"), (header::CONTENT_DISPOSITION, "attachment")];
    Ok((headers, Body::from_stream(chunks)).into_response())
}
