//! What surrounds every page: where the site and the project are, and who is signed in.

use axum::extract::FromRequestParts;
use axum::http::request::Parts;
use axum::response::{IntoResponse, Redirect};

use super::session::Session;
use super::{Page, PageError};
use crate::git::is_hash;
use crate::model::{ErrorCode, limits};
use crate::web::App;
use crate::web::params::Params;

#[derive(Clone, Default)]
pub(super) struct Frame {
    /// The path that the site is served under, without a closing slash.
    pub root: String,
    pub project: String,
    /// The path of the project's first page.
    pub base: String,
    /// The rest of this page's path, such as `/changes`.
    page: String,
    query: String,
    pub session: Option<Session>,
    web_url: Option<String>,
}

impl Frame {
    pub(super) fn of_site(app: &App) -> Frame {
        Frame { root: app.root.to_string(), ..Frame::default() }
    }

    pub(super) fn of_project(app: &App, project: &str) -> Frame {
        let web_url = app.service.settings.projects.get(project).and_then(|settings| settings.web_url.clone());
        Frame { project: project.into(), base: format!("{}/{project}", app.root), web_url, ..Frame::of_site(app) }
    }

    /// To a page of the project. `rest` is empty, or starts with `/` or `?`.
    pub(super) fn redirect(&self, rest: &str) -> Page {
        // The check also keeps the redirect on this site.
        limits::check_project_name(&self.project).map_err(|problem| ErrorCode::NotFound.with_message(problem))?;
        Ok(Redirect::to(&format!("{}{rest}", self.base)).into_response())
    }

    /// The pages of the navigation bar: path, name, and whether it is this one.
    pub(super) fn sections(&self) -> impl Iterator<Item = (&'static str, &'static str, bool)> {
        let page = if ["/benchmark", "/file", "/diff"].contains(&self.page.as_str()) { "/compare" } else { &self.page };
        let sections = [
            ("", "History"),
            ("/compare", "Compare"),
            ("/graphs", "Graphs"),
            ("/changes", "Changes"),
            ("/queue", "Queue"),
            ("/help", "Help"),
        ];
        sections.into_iter().map(move |(path, name)| (path, name, path == page))
    }

    /// A link to the form, which then leads back here.
    pub(super) fn sign_in(&self) -> String {
        let here = format!("{}{}", self.page, self.query);
        let is_fit = here.len() <= limits::NAME_BYTES && !self.page.starts_with("/sign-");
        format!(
            "{}/sign-in{}",
            self.base,
            if is_fit { Params::default().with("next", &here).encode() } else { String::new() }
        )
    }

    /// Where the forge keeps a repository's commits and comparisons.
    fn forge(&self, hashes: &[&str]) -> Option<String> {
        let url = self.web_url.as_ref().filter(|_| hashes.iter().all(|hash| is_hash(hash)))?;
        Some(if url.contains("gitlab") { format!("{url}/-") } else { url.clone() })
    }

    pub(super) fn forge_commit(&self, hash: &str) -> Option<String> {
        Some(format!("{}/commit/{hash}", self.forge(&[hash])?))
    }

    pub(super) fn forge_range(&self, older: &str, newer: &str) -> Option<String> {
        Some(format!("{}/compare/{older}...{newer}", self.forge(&[older, newer])?))
    }

    /// The forge's host.
    pub(super) fn forge_name(&self) -> &str {
        self.web_url.as_deref().and_then(|url| url.split('/').nth(2)).unwrap_or_default()
    }
}

impl FromRequestParts<App> for Frame {
    type Rejection = PageError;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Result<Frame, PageError> {
        let path = parts.uri.path().strip_prefix('/').unwrap_or_default();
        let (project, page) = path.split_at(path.find('/').unwrap_or(path.len()));
        let query = parts.uri.query().map(|query| format!("?{query}")).unwrap_or_default();
        let session = Session::of(app, &parts.headers).await?;
        Ok(Frame { page: page.into(), query, session, ..Frame::of_project(app, project) })
    }
}
