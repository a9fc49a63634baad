//! What every page needs to know: where the site and the project are, and who is signed in.

use axum::extract::FromRequestParts;
use axum::http::request::Parts;
use axum::response::{IntoResponse, Redirect};

use super::response::{PageError, PageResult};
use super::session::BrowserSession;
use crate::git::is_hash;
use crate::model::{ErrorCode, SourceLine, limits};
use crate::web::app::App;
use crate::web::params::Params;

/// The path and the name of each page in the navigation bar.
const NAVIGATION: [(&str, &str); 6] = [
    ("", "History"),
    ("/compare", "Compare"),
    ("/graphs", "Graphs"),
    ("/changes", "Changes"),
    ("/queue", "Queue"),
    ("/help", "Help"),
];

#[derive(Clone, Default)]
pub(super) struct PageContext {
    /// The path that the site is served under, without a trailing slash.
    pub root: String,
    pub project: String,
    /// The path of the project's first page.
    pub base: String,
    /// The rest of this page's path, such as `/changes`.
    page: String,
    /// The query string including its `?`, or nothing.
    query: String,
    pub session: Option<BrowserSession>,
    /// The repository's address on its forge.
    web_url: Option<String>,
}

impl PageContext {
    pub(super) fn for_site(app: &App) -> PageContext {
        PageContext { root: app.root.to_string(), ..PageContext::default() }
    }

    pub(super) fn for_project(app: &App, project: &str) -> PageContext {
        let web_url = app.tracker.settings.projects.get(project).and_then(|settings| settings.web_url.clone());
        PageContext {
            project: project.into(),
            base: format!("{}/{project}", app.root),
            web_url,
            ..PageContext::for_site(app)
        }
    }

    /// Redirects to a page of the project. `rest` is empty, or starts with `/` or `?`.
    pub(super) fn redirect(&self, rest: &str) -> PageResult {
        // The check also keeps the redirect on this site.
        limits::check_project_name(&self.project).map_err(|problem| ErrorCode::NotFound.with_message(problem))?;
        Ok(Redirect::to(&format!("{}{rest}", self.base)).into_response())
    }

    /// Returns the address for a link of the API, which is a whole URL or else a path within the site. The address names
    /// no host, so that it also works for a reader who has reached the server by another name.
    pub(super) fn href(&self, link: &str) -> String {
        match url::Url::parse(link) {
            Ok(url) => url[url::Position::BeforePath..].into(),
            Err(_) => format!("{}{link}", self.root),
        }
    }

    /// Returns the entries of the navigation bar: each page's path, its name, and whether it is the current page.
    pub(super) fn navigation(&self) -> impl Iterator<Item = (&'static str, &'static str, bool)> {
        let is_below_comparison = ["/benchmark", "/file", "/diff", "/functions"].contains(&self.page.as_str());
        let current = if is_below_comparison { "/compare" } else { &self.page };
        NAVIGATION.into_iter().map(move |(path, name)| (path, name, path == current))
    }

    /// Returns a link to the sign-in form. Where possible, the form then leads back to the current page.
    pub(super) fn sign_in_link(&self) -> String {
        let here = format!("{}{}", self.page, self.query);
        let can_return = here.len() <= limits::NAME_BYTES && !self.page.starts_with("/sign-");
        let query = if can_return { Params::default().with("next", &here).encode() } else { String::new() };
        format!("{}/sign-in{query}", self.base)
    }

    /// Returns the address under which the forge shows commits and comparisons. A forge knows only git's hashes, so
    /// there is no address for commits with other names.
    fn forge_prefix(&self, hashes: &[&str]) -> Option<String> {
        if !hashes.iter().all(|hash| is_hash(hash)) {
            return None;
        }
        let url = self.web_url.as_ref()?;
        Some(if url.contains("gitlab") { format!("{url}/-") } else { url.clone() })
    }

    pub(super) fn forge_commit(&self, hash: &str) -> Option<String> {
        Some(format!("{}/commit/{hash}", self.forge_prefix(&[hash])?))
    }

    pub(super) fn forge_range(&self, older: &str, newer: &str) -> Option<String> {
        Some(format!("{}/compare/{older}...{newer}", self.forge_prefix(&[older, newer])?))
    }

    pub(super) fn forge_line(&self, hash: &str, source: &SourceLine) -> Option<String> {
        let mut url = url::Url::parse(&self.forge_prefix(&[hash])?).ok()?;
        url.path_segments_mut().ok()?.extend(["blob", hash]).extend(source.file.split('/'));
        Some(format!("{url}#L{}", source.line))
    }

    pub(super) fn forge_name(&self) -> &str {
        self.web_url.as_deref().and_then(|url| url.split('/').nth(2)).unwrap_or_default()
    }
}

impl FromRequestParts<App> for PageContext {
    type Rejection = PageError;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Result<PageContext, PageError> {
        let path = parts.uri.path().strip_prefix('/').unwrap_or_default();
        let (project, page) = path.split_at(path.find('/').unwrap_or(path.len()));
        let query = parts.uri.query().map(|query| format!("?{query}")).unwrap_or_default();
        let session = BrowserSession::from_headers(app, &parts.headers).await?;
        Ok(PageContext { page: page.into(), query, session, ..PageContext::for_project(app, project) })
    }
}
