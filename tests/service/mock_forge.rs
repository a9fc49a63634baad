//! GitHub's and GitLab's APIs for one pull request, as their documentation describes them.

use std::collections::{HashMap, VecDeque};
use std::sync::{Arc, Mutex, MutexGuard};

use axum::extract::{Query, State};
use axum::http::{HeaderMap, Method, StatusCode, Uri};
use axum::response::{AppendHeaders, IntoResponse, Response};
use axum::{Json, Router};
use serde_json::{Value, json};

pub const TOKEN: &str = "secret-token";
/// This user may write to the repository. The user `reader` may only read, and the forge knows no other user.
pub const WRITER: &str = "maintainer";
pub const ACTIONS: &str = "github-actions[bot]";

/// The answer to the next request with this method.
pub struct Fault {
    pub method: Method,
    pub status: u16,
    pub headers: Vec<(&'static str, String)>,
    /// Whether the request is carried out all the same.
    pub takes_effect: bool,
}

#[derive(Default)]
pub struct ForgeState {
    /// Each comment's author and body. A comment's index is its id.
    pub comments: Vec<(String, String)>,
    pub user: String,
    pub is_read_only: bool,
    pub pull: Value,
    /// Each status comes with its commit's hash.
    pub statuses: Vec<(String, Value)>,
    pub faults: VecDeque<Fault>,
    pub writes: Vec<std::time::Instant>,
}

#[derive(Clone)]
pub struct MockForge {
    pub origin: String,
    state: Arc<Mutex<ForgeState>>,
}

impl MockForge {
    pub fn start(user: &str) -> MockForge {
        let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
        listener.set_nonblocking(true).unwrap();
        let state = Arc::new(Mutex::new(ForgeState { user: user.into(), ..ForgeState::default() }));
        let forge = MockForge { origin: format!("http://{}", listener.local_addr().unwrap()), state };
        let router = Router::new().fallback(answer).with_state(forge.clone());
        let serve = async { axum::serve(tokio::net::TcpListener::from_std(listener).unwrap(), router).await.unwrap() };
        std::thread::spawn(|| {
            tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap().block_on(serve)
        });
        forge
    }

    pub fn state(&self) -> MutexGuard<'_, ForgeState> {
        self.state.lock().unwrap()
    }
}

fn error_reply(status: u16, message: &str) -> Response {
    (StatusCode::from_u16(status).unwrap(), Json(json!({"message": message}))).into_response()
}

async fn answer(
    State(forge): State<MockForge>,
    method: Method,
    uri: Uri,
    headers: HeaderMap,
    body: String,
) -> Response {
    let mut state = forge.state();
    if headers["authorization"] != format!("Bearer {TOKEN}") || !headers.contains_key("user-agent") {
        return error_reply(401, "Bad credentials");
    }
    if method != Method::GET {
        state.writes.push(std::time::Instant::now());
    }
    let Some(fault) = state.faults.pop_front_if(|fault| fault.method == method) else {
        return route(&mut state, &forge.origin, &method, &uri, &body);
    };
    if fault.takes_effect {
        route(&mut state, &forge.origin, &method, &uri, &body);
    }
    (AppendHeaders(fault.headers), error_reply(fault.status, "not now")).into_response()
}

fn look_up(state: &ForgeState, path: &str) -> Option<Response> {
    Some(match Vec::from_iter(path.strip_prefix("repos/group/cc/")?.split('/'))[..] {
        ["commits", _, "pulls"] => {
            Json(json!([{"number": 6, "merged_at": null}, {"number": 7, "merged_at": "2024-06-20T09:00:00Z"}]))
                .into_response()
        }
        ["pulls", "7"] => Json(&state.pull).into_response(),
        ["collaborators", WRITER, "permission"] => {
            Json(json!({"permission": "write", "role_name": "maintain"})).into_response()
        }
        ["collaborators", "reader", "permission"] => {
            Json(json!({"permission": "read", "role_name": "triage"})).into_response()
        }
        _ => error_reply(404, "Not Found"),
    })
}

fn user_json(name: &str, is_github: bool) -> Value {
    let key = if is_github { "login" } else { "username" };
    json!({key: name, "id": 1})
}

fn list_comments(state: &ForgeState, origin: &str, uri: &Uri, is_github: bool) -> Response {
    const DEFAULT_PAGE_SIZE: usize = 20;
    const MAX_PAGE_SIZE: usize = 100;
    let query: HashMap<String, usize> = Query::try_from_uri(uri).unwrap().0;
    let size = query.get("per_page").map_or(DEFAULT_PAGE_SIZE, |&size| size.min(MAX_PAGE_SIZE));
    let page = *query.get("page").unwrap_or(&1);
    let author_key = if is_github { "user" } else { "author" };
    let mut comments = Vec::new();
    for (id, (author, body)) in state.comments.iter().enumerate().skip((page - 1) * size).take(size) {
        comments.push(json!({"id": id, "body": body, author_key: user_json(author, is_github)}));
    }
    let link = |page, relation| format!("<{origin}{}?per_page={size}&page={page}>; rel=\"{relation}\"", uri.path());
    let mut links = vec![link(1, "first")];
    if page * size < state.comments.len() {
        links.push(link(page + 1, "next"));
    }
    ([("link", links.join(", "))], Json(comments)).into_response()
}

fn route(state: &mut ForgeState, origin: &str, method: &Method, uri: &Uri, body: &str) -> Response {
    let is_github = uri.path().starts_with("/api/v3/");
    let (list, item, update, limit) = if is_github {
        ("repos/group/cc/issues/7/comments", "repos/group/cc/issues/comments/", Method::PATCH, 65_536)
    } else {
        let notes = "projects/group%2Fcc/merge_requests/7/notes/";
        (notes.trim_end_matches('/'), notes, Method::PUT, 1_000_000)
    };
    let path = &uri.path()["/api/v3/".len()..];
    if method == Method::GET && path == list {
        return list_comments(state, origin, uri, is_github);
    } else if method == Method::GET && path == "user" && !state.user.ends_with("[bot]") {
        return Json(user_json(&state.user, is_github)).into_response();
    } else if method == Method::GET
        && let Some(response) = look_up(state, path)
    {
        return response;
    } else if path == "user" || state.is_read_only {
        return error_reply(403, "Resource not accessible by integration");
    } else if let Some(commit) = path.strip_prefix("repos/group/cc/statuses/") {
        let status: Value = serde_json::from_str(body).unwrap();
        if status["description"].as_str().unwrap().chars().count() > 140 {
            return error_reply(422, "description is too long");
        }
        state.statuses.push((commit.into(), status));
        return (StatusCode::CREATED, "{}").into_response();
    }
    let text = serde_json::from_str::<Value>(body).unwrap_or_default()["body"].as_str().unwrap_or_default().to_owned();
    match path.strip_prefix(item).and_then(|id| state.comments.get_mut(id.parse::<usize>().ok()?)) {
        _ if text.chars().count() > limit => return error_reply(422, "Body is too long"),
        Some(comment) if comment.0 != state.user => return error_reply(403, "Resource not accessible by integration"),
        Some(comment) if method == update => comment.1 = text,
        None if method == Method::POST && path == list => state.comments.push((state.user.clone(), text)),
        _ => return error_reply(404, "Not Found"),
    }
    Json(json!({"id": state.comments.len()})).into_response()
}
