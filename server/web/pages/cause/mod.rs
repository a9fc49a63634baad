//! From a comparison to the cause: the pages of a benchmark, of one of its files, and of one of that file's functions.

mod benchmark;
mod diff;
mod file;

use std::io::{Cursor, Read};

use anyhow::Result;
use axum::body::Body;
use axum::extract::State;
use axum::http::header;
use axum::response::IntoResponse;
pub(super) use benchmark::page as benchmark;
pub(super) use diff::page as diff;
pub(super) use file::page as file;
use futures_util::stream;
use zstd::Decoder;

use super::{Frame, Page};
use crate::model::{CompareOptions, RowName};
use crate::service::RunPair;
use crate::web::App;
use crate::web::params::Params;

/// What unpacking an output takes besides its packed bytes.
const DECODER_BYTES: usize = 3 << 20;
const PIECE_BYTES: u64 = 64 << 10;

/// The way from the comparison to the page at hand.
struct Trail {
    pair: RunPair,
    options: CompareOptions,
    name: RowName,
    /// Those of the comparison's table.
    params: Params,
}

impl Trail {
    async fn of(app: &App, frame: &Frame, params: &Params) -> Result<Trail> {
        let query = params.compare_query()?;
        let name = RowName { benchmark: params.required("benchmark")?, file: params.get("file")? };
        let pair = app.service.run_pair(&frame.project, &query).await?;
        let own = ["benchmark", "file", "function", "full", "q", "moved", "sort"];
        let params = own.into_iter().fold(params.clone(), Params::without);
        Ok(Trail { pair, options: query.options, name, params })
    }

    fn stream(&self) -> String {
        match self.pair.streams() {
            [old, new] if old == new => new.to_string(),
            [old, new] => format!("{} → {new}", old.config),
        }
    }

    fn comparison(&self) -> String {
        let [old, new] = self.pair.streams();
        let params = self.params.clone();
        format!("compare{}", if old == new { params.without("config").without("machine") } else { params }.encode())
    }

    fn benchmark(&self) -> String {
        format!("benchmark{}", self.params.clone().with("benchmark", &self.name.benchmark).encode())
    }

    /// The query of the file's page.
    fn of_file(&self) -> Params {
        let params = self.params.clone().with("benchmark", &self.name.benchmark);
        self.name.file.iter().fold(params, |params, file| params.with("file", file))
    }
}

/// As a download, so that a browser never takes what a compiler wrote for a page of ours.
pub(super) async fn download(State(app): State<App>, frame: Frame, params: Params) -> Page {
    let packed = app.service.packed_output(&frame.project, &params.required("digest")?).await?;
    let permit = app.downloads.take(packed.len() + DECODER_BYTES)?;
    let decoder = Decoder::new(Cursor::new(packed)).map_err(anyhow::Error::from)?;
    // It is unpacked as fast as the client takes it.
    let pieces = stream::try_unfold((decoder, permit), |(mut decoder, permit)| async move {
        let mut piece = Vec::with_capacity(PIECE_BYTES as usize);
        (&mut decoder).take(PIECE_BYTES).read_to_end(&mut piece)?;
        std::io::Result::Ok((!piece.is_empty()).then_some((piece, (decoder, permit))))
    });
    let headers = [(header::CONTENT_TYPE, "application/octet-stream"), (header::CONTENT_DISPOSITION, "attachment")];
    Ok((headers, Body::from_stream(pieces)).into_response())
}
