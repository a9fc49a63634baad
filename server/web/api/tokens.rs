//! A project's tokens.

use axum::Json;
use axum::extract::State;

use super::reply::ApiResult;
use crate::model::Token;
use crate::protocol::TokenList;
use crate::tracker::auth::{self, Principal};
use crate::web::app::App;
use crate::web::extract::PathParams;

/// List the project's tokens, without their secrets
#[utoipa::path(
    get, path = "/api/v1/projects/{project}/tokens", operation_id = "tokens", security(("token" = ["admin"])),
    responses((status = 200, description = "Oldest first.", body = TokenList))
)]
pub(super) async fn list(
    State(app): State<App>,
    principal: Principal,
    PathParams(project): PathParams<String>,
) -> ApiResult<Json<TokenList>> {
    Ok(Json(TokenList { tokens: auth::list_tokens(&app.tracker, principal, Some(&project)).await? }))
}

/// Revoke a token
#[utoipa::path(
    delete, path = "/api/v1/projects/{project}/tokens/{token_id}", security(("token" = ["admin"])),
    responses((status = 200, description = "It is no longer valid.", body = Token))
)]
pub(super) async fn revoke(
    State(app): State<App>,
    principal: Principal,
    PathParams((project, id)): PathParams<(String, String)>,
) -> ApiResult<Json<Token>> {
    Ok(Json(auth::revoke_token(&app.tracker, principal, Some(&project), &id).await?))
}
