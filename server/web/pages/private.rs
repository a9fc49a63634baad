//! Keeps every page of a private project from those without a token.

use axum::extract::{MatchedPath, Request, State};
use axum::middleware::Next;

use super::Page;
use super::session::Session;
use crate::web::App;
use crate::web::extract::{NamedProject, bearer};
use crate::web::params::Params;

const OPEN: [&str; 2] = ["/{project}/sign-in", "/{project}/sign-out"];
/// A feed reader can neither sign in nor send a header.
const FEED: &str = "/{project}/changes.atom";

pub(super) async fn guard(
    State(app): State<App>,
    (route, NamedProject(project), params): (MatchedPath, NamedProject, Params),
    request: Request,
    next: Next,
) -> Page {
    if let Some(project) = project.filter(|_| !OPEN.contains(&route.as_str()))
        && app.service.is_private(&project).await?
    {
        let principal = match bearer(request.headers()).or(params.text("token").filter(|_| route.as_str() == FEED)) {
            Some(token) => Some(app.service.authenticate(Some(token)).await?),
            None => Session::of(&app, request.headers()).await?.map(|session| session.principal),
        };
        app.service.admit_reader(principal, &project).await?;
    }
    Ok(next.run(request).await)
}
