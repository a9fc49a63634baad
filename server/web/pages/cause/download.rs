//! `/{project}/output`: downloads an artifact.

use axum::extract::State;

use crate::web::app::App;
use crate::web::download::artifact_as_attachment;
use crate::web::pages::context::PageContext;
use crate::web::pages::response::PageResult;
use crate::web::params::Params;

pub(in crate::web::pages) async fn download(
    State(app): State<App>,
    context: PageContext,
    params: Params,
) -> PageResult {
    Ok(artifact_as_attachment(&app, &context.project, &params.required("digest")?).await?)
}
