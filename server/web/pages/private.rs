//! Keeps visitors without a token from reading any page of a private project.

use axum::extract::{MatchedPath, Request, State};
use axum::middleware::Next;

use super::response::PageResult;
use super::session::BrowserSession;
use crate::tracker::{auth, projects};
use crate::web::app::App;
use crate::web::extract::{ProjectInPath, bearer_token};
use crate::web::params::Params;

const PUBLIC_ROUTES: [&str; 2] = ["/{project}/sign-in", "/{project}/sign-out"];
/// A feed reader can neither sign in nor send a header, so this route also takes a token in the query.
const FEED_ROUTE: &str = "/{project}/changes.atom";

pub(super) async fn guard(
    State(app): State<App>,
    route: MatchedPath,
    ProjectInPath(project): ProjectInPath,
    params: Params,
    request: Request,
    next: Next,
) -> PageResult {
    if !PUBLIC_ROUTES.contains(&route.as_str())
        && let Some(project) = project
        && projects::is_private(&app.tracker, &project).await?
    {
        let token_in_query = if route.as_str() == FEED_ROUTE { params.unchecked("token") } else { None };
        let principal = match bearer_token(request.headers()).or(token_in_query) {
            Some(token) => Some(auth::authenticate(&app.tracker, Some(token)).await?),
            None => BrowserSession::from_headers(&app, request.headers()).await?.map(|session| session.principal),
        };
        auth::authorize_reading(&app.tracker, principal, &project).await?;
    }
    Ok(next.run(request).await)
}
