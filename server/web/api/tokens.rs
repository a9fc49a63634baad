//! A project's tokens.

use axum::Json;
use axum::extract::State;

use super::Reply;
use crate::model::Token;
use crate::protocol::TokenList;
use crate::service::Holder;
use crate::web::App;
use crate::web::extract::Segments;

/// List the project's tokens, without their secrets
#[utoipa::path(
    get, path = "/api/v1/projects/{project}/tokens", operation_id = "tokens", security(("token" = ["admin"])),
    responses((status = 200, description = "Oldest first.", body = TokenList))
)]
pub(super) async fn list(
    State(app): State<App>,
    holder: Holder,
    Segments(project): Segments<String>,
) -> Reply<Json<TokenList>> {
    Ok(Json(TokenList { tokens: app.service.tokens(holder, Some(&project)).await? }))
}

/// Revoke a token
#[utoipa::path(
    delete, path = "/api/v1/projects/{project}/tokens/{token_id}", security(("token" = ["admin"])),
    responses((status = 200, description = "It is no longer valid.", body = Token))
)]
pub(super) async fn revoke(
    State(app): State<App>,
    holder: Holder,
    Segments((project, id)): Segments<(String, String)>,
) -> Reply<Json<Token>> {
    Ok(Json(app.service.revoke_token(holder, Some(&project), &id).await?))
}
