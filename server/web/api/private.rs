//! Keeps clients without a token from reading a private project through the API.

use axum::extract::{MatchedPath, Request, State};
use axum::middleware::Next;
use axum::response::Response;

use super::reply::ApiResult;
use crate::tracker::{auth, projects};
use crate::web::app::App;
use crate::web::extract::{ProjectInPath, bearer_token};

/// The routes with these endings need another scope than `read`, and check it themselves. So do all routes that write.
const ROUTES_WITH_OWN_SCOPE: [&str; 2] = ["/tokens", "/import"];

pub(super) async fn guard(
    State(app): State<App>,
    route: MatchedPath,
    ProjectInPath(project): ProjectInPath,
    request: Request,
    next: Next,
) -> ApiResult<Response> {
    let has_own_scope = ROUTES_WITH_OWN_SCOPE.iter().any(|ending| route.as_str().ends_with(ending));
    let needs_read_scope = request.method().is_safe() && !has_own_scope;
    if needs_read_scope
        && let Some(project) = project
        && projects::is_private(&app.tracker, &project).await?
    {
        let principal = match bearer_token(request.headers()) {
            Some(token) => Some(auth::authenticate(&app.tracker, Some(token)).await?),
            None => None,
        };
        auth::authorize_reading(&app.tracker, principal, &project).await?;
    }
    Ok(next.run(request).await)
}
