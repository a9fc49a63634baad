//! The route that GitHub's webhook posts to.

use axum::body::Body;
use axum::extract::State;
use axum::http::{HeaderMap, StatusCode};

use super::reply::ApiResult;
use crate::tracker::bot;
use crate::web::app::App;
use crate::web::extract::{PathParams, SMALL_BODY_BYTES, read_body};

/// Take a delivery of GitHub's webhook
///
/// The signature stands in for a token. Of all events, only a new comment on a pull request is looked at.
#[utoipa::path(
    post, path = "/api/v1/projects/{project}/github", operation_id = "github", request_body = Object,
    params(
        ("X-GitHub-Event" = String, Header, description = "The kind of event."),
        ("X-Hub-Signature-256" = String, Header, description = "Made with `GITHUB_WEBHOOK_SECRET`."),
    ),
    responses(
        (status = 202, description = "It holds a bot command, which is stored and will be answered."),
        (status = 204, description = "It holds none, or was delivered before."),
    )
)]
pub(super) async fn deliver(
    State(app): State<App>,
    PathParams(project): PathParams<String>,
    headers: HeaderMap,
    body: Body,
) -> ApiResult<StatusCode> {
    let header = |name: &str| headers.get(name).and_then(|value| value.to_str().ok()).unwrap_or_default();
    let event = header("x-github-event");
    let signature = header("x-hub-signature-256");
    let is_new =
        bot::receive_delivery(&app.tracker, &project, event, signature, &read_body(body, SMALL_BODY_BYTES).await?)
            .await?;
    Ok(if is_new { StatusCode::ACCEPTED } else { StatusCode::NO_CONTENT })
}
