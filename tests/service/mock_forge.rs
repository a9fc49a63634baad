//! GitHub's and GitLab's APIs for one pull request, as their documentation describes them.

use std::collections::{HashMap, VecDeque};
use std::sync::{Arc, Mutex, MutexGuard};

use axum::extract::{Query, State};
use axum::http::{HeaderMap, Method, StatusCode, Uri};
use axum::response::{AppendHeaders, IntoResponse, Response};
use axum::{Json, Router};
use serde_json::{Value, json};

pub const TOKEN: &str = "secret-token";
/// May write to the repository. `reader` may read it, and nobody else is known.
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
pub struct Thread {
    /// Each comment's author and body. Its index is its id.
    pub comments: Vec<(String, String)>,
    pub user: String,
    pub is_read_only: bool,
    pub pull: Value,
    /// Each with its commit.
    pub statuses: Vec<(String, Value)>,
    pub faults: VecDeque<Fault>,
    pub writes: Vec<std::time::Instant>,
}

#[derive(Clone)]
pub struct MockForge {
    pub origin: String,
    thread: Arc<Mutex<Thread>>,
}

impl MockForge {
    pub fn start(user: &str) -> MockForge {
        let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
        listener.set_nonblocking(true).unwrap();
        let thread = Arc::new(Mutex::new(Thread { user: user.into(), ..Thread::default() }));
        let forge = MockForge { origin: format!("http://{}", listener.local_addr().unwrap()), thread };
        let router = Router::new().fallback(answer).with_state(forge.clone());
        let serve = async { axum::serve(tokio::net::TcpListener::from_std(listener).unwrap(), router).await.unwrap() };
        std::thread::spawn(|| {
            tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap().block_on(serve)
        });
        forge
    }

    pub fn thread(&self) -> MutexGuard<'_, Thread> {
        self.thread.lock().unwrap()
    }
}

fn refusal(status: u16, message: &str) -> Response {
    (StatusCode::from_u16(status).unwrap(), Json(json!({"message": message}))).into_response()
}

async fn answer(
    State(forge): State<MockForge>,
    method: Method,
    uri: Uri,
    headers: HeaderMap,
    body: String,
) -> Response {
    let mut thread = forge.thread();
    if headers["authorization"] != format!("Bearer {TOKEN}") || !headers.contains_key("user-agent") {
        return refusal(401, "Bad credentials");
    }
    thread.writes.extend((method != Method::GET).then(std::time::Instant::now));
    let Some(fault) = thread.faults.pop_front_if(|fault| fault.method == method) else {
        return route(&mut thread, &forge.origin, &method, &uri, &body);
    };
    if fault.takes_effect {
        route(&mut thread, &forge.origin, &method, &uri, &body);
    }
    (AppendHeaders(fault.headers), refusal(fault.status, "not now")).into_response()
}

fn look_up(thread: &Thread, path: &str) -> Option<Response> {
    Some(match Vec::from_iter(path.strip_prefix("repos/group/cc/")?.split('/'))[..] {
        ["commits", _, "pulls"] => {
            Json(json!([{"number": 6, "merged_at": null}, {"number": 7, "merged_at": "2024-06-20T09:00:00Z"}]))
                .into_response()
        }
        ["pulls", "7"] => Json(&thread.pull).into_response(),
        ["collaborators", WRITER, "permission"] => {
            Json(json!({"permission": "write", "role_name": "maintain"})).into_response()
        }
        ["collaborators", "reader", "permission"] => {
            Json(json!({"permission": "read", "role_name": "triage"})).into_response()
        }
        _ => refusal(404, "Not Found"),
    })
}

fn route(thread: &mut Thread, origin: &str, method: &Method, uri: &Uri, body: &str) -> Response {
    let is_github = uri.path().starts_with("/api/v3/");
    let (list, item, update, limit) = if is_github {
        ("repos/group/cc/issues/7/comments", "repos/group/cc/issues/comments/", Method::PATCH, 65_536)
    } else {
        let notes = "projects/group%2Fcc/merge_requests/7/notes/";
        (notes.trim_end_matches('/'), notes, Method::PUT, 1_000_000)
    };
    let user = |name: &str| json!({if is_github { "login" } else { "username" }: name, "id": 1});
    let path = &uri.path()["/api/v3/".len()..];
    if method == Method::GET && path == list {
        let query: HashMap<String, usize> = Query::try_from_uri(uri).unwrap().0;
        let (size, page) = (query.get("per_page").map_or(20, |&size| size.min(100)), *query.get("page").unwrap_or(&1));
        let shown = thread.comments.iter().enumerate().skip((page - 1) * size).take(size);
        let shown = shown.map(|(id, (author, body))| json!({"id": id, "body": body, if is_github { "user" } else { "author" }: user(author)}));
        let link = |page, relation| format!("<{origin}{}?per_page={size}&page={page}>; rel=\"{relation}\"", uri.path());
        let links =
            [link(1, "first")].into_iter().chain((page * size < thread.comments.len()).then(|| link(page + 1, "next")));
        return ([("link", Vec::from_iter(links).join(", "))], Json(Value::from_iter(shown))).into_response();
    } else if method == Method::GET && path == "user" && !thread.user.ends_with("[bot]") {
        return Json(user(&thread.user)).into_response();
    } else if let Some(response) = look_up(thread, path).filter(|_| method == Method::GET) {
        return response;
    } else if path == "user" || thread.is_read_only {
        return refusal(403, "Resource not accessible by integration");
    } else if let Some(commit) = path.strip_prefix("repos/group/cc/statuses/") {
        let status: Value = serde_json::from_str(body).unwrap();
        if status["description"].as_str().unwrap().chars().count() > 140 {
            return refusal(422, "description is too long");
        }
        thread.statuses.push((commit.into(), status));
        return (StatusCode::CREATED, "{}").into_response();
    }
    let text = serde_json::from_str::<Value>(body).unwrap_or_default()["body"].as_str().unwrap_or_default().to_owned();
    match path.strip_prefix(item).and_then(|id| thread.comments.get_mut(id.parse::<usize>().ok()?)) {
        _ if text.chars().count() > limit => return refusal(422, "Body is too long"),
        Some(comment) if comment.0 != thread.user => return refusal(403, "Resource not accessible by integration"),
        Some(comment) if method == update => comment.1 = text,
        None if method == Method::POST && path == list => thread.comments.push((thread.user.clone(), text)),
        _ => return refusal(404, "Not Found"),
    }
    Json(json!({"id": thread.comments.len()})).into_response()
}
