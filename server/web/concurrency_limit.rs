//! Limits how many reads the server handles at once. The other reads wait for a permit.
//!
//! Identical requests that are waiting at the same time are coalesced: the first to get a permit builds the reply, and
//! the others get a copy. A request never joins a reply that is already being built, so no client sees data that is
//! older than its request.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::time::Duration;

use anyhow::Result;
use axum::body::{Bytes, to_bytes};
use axum::extract::{MatchedPath, Request};
use axum::http::response::Parts;
use axum::http::{HeaderName, HeaderValue, Method, Uri, header};
use axum::response::Response;
use tokio::runtime::Handle;
use tokio::sync::{OnceCell, OwnedSemaphorePermit, Semaphore};

use crate::model::ErrorCode;
use crate::tracker::{compute, with_permit};

/// A client that has waited this long for a permit is told to try again later.
const PERMIT_TIMEOUT: Duration = Duration::from_secs(10);
/// The routes that many people open at the same time. A route may be listed here only if it sets no cookie, and its
/// reply depends on no header but those in [`KEY_HEADERS`].
const COALESCED_ROUTES: [&str; 5] = [
    "/{project}",
    "/{project}/compare",
    "/{project}/graphs",
    "/{project}/changes",
    "/api/v1/projects/{project}/compare",
];
const KEY_HEADER_COUNT: usize = 3;
const KEY_HEADERS: [HeaderName; KEY_HEADER_COUNT] = [header::AUTHORIZATION, header::COOKIE, header::ACCEPT_ENCODING];

/// Requests with equal keys may share a reply.
#[derive(Clone, PartialEq, Eq, Hash)]
struct RequestKey {
    uri: Uri,
    header_values: [Vec<HeaderValue>; KEY_HEADER_COUNT],
}

impl RequestKey {
    fn new(request: &Request) -> RequestKey {
        let header_values = KEY_HEADERS.map(|name| request.headers().get_all(name).iter().cloned().collect());
        RequestKey { uri: request.uri().clone(), header_values }
    }
}

/// A reply whose body is in memory, so that it can be copied for each client.
struct BufferedReply {
    head: Parts,
    body: Bytes,
}

impl BufferedReply {
    async fn read(response: Response) -> Result<BufferedReply> {
        let (head, body) = response.into_parts();
        // The body is compressed as it is read, which is too much work for a thread that serves requests.
        let body = compute(|| Ok(Handle::current().block_on(to_bytes(body, usize::MAX))?)).await?;
        Ok(BufferedReply { head, body })
    }

    fn to_response(&self) -> Response {
        Response::from_parts(self.head.clone(), self.body.clone().into())
    }
}

/// Each request in a group of identical requests holds an `Arc` of the group's cell.
type SharedReply = OnceCell<BufferedReply>;

/// Why a request has left its group's [`SharedReply`] empty.
enum NotShared {
    /// No other request waits for the reply, so buffering it would be wasted work.
    OnlyRequest(Response),
    Failed(anyhow::Error),
}

pub(super) struct ConcurrencyLimit {
    permits: Arc<Semaphore>,
    /// The groups that a new request may still join. A group is removed just before work on its reply begins.
    open_groups: Mutex<HashMap<RequestKey, Weak<SharedReply>>>,
}

impl ConcurrencyLimit {
    pub(super) fn new(permits: usize) -> ConcurrencyLimit {
        ConcurrencyLimit { permits: Arc::new(Semaphore::new(permits)), open_groups: Mutex::default() }
    }

    /// Calls `handler` once a permit is free, or returns the reply to an identical request.
    pub(super) async fn run<F>(&self, request: Request, handler: impl FnOnce(Request) -> F) -> Result<Response>
    where
        F: Future<Output = Response>,
    {
        let route = request.extensions().get::<MatchedPath>().map(MatchedPath::as_str);
        if request.method() == Method::GET && route.is_some_and(|route| COALESCED_ROUTES.contains(&route)) {
            return self.run_coalesced(RequestKey::new(&request), || handler(request)).await;
        }
        let permit = self.acquire_permit().await?;
        Ok(with_permit(permit, handler(request)).await)
    }

    /// One request of the group at a time tries to build the reply. If that request fails, or its client hangs up, the
    /// next request of the group takes over.
    async fn run_coalesced<F>(&self, key: RequestKey, handler: impl FnOnce() -> F) -> Result<Response>
    where
        F: Future<Output = Response>,
    {
        let shared_reply = self.join_group(&key);
        let build_reply = || async {
            let permit = self.acquire_permit().await.map_err(NotShared::Failed)?;
            self.open_groups().remove(&key);
            let response = with_permit(permit, handler()).await;
            if Arc::strong_count(&shared_reply) == 1 {
                return Err(NotShared::OnlyRequest(response));
            }
            BufferedReply::read(response).await.map_err(NotShared::Failed)
        };
        match shared_reply.get_or_try_init(build_reply).await {
            Ok(reply) => Ok(reply.to_response()),
            Err(NotShared::OnlyRequest(response)) => Ok(response),
            Err(NotShared::Failed(error)) => Err(error),
        }
    }

    async fn acquire_permit(&self) -> Result<OwnedSemaphorePermit> {
        match tokio::time::timeout(PERMIT_TIMEOUT, self.permits.clone().acquire_owned()).await {
            Ok(permit) => Ok(permit?),
            Err(_) => Err(ErrorCode::Busy.with_message("the server is busy with other readers; ask again later")),
        }
    }

    fn open_groups(&self) -> MutexGuard<'_, HashMap<RequestKey, Weak<SharedReply>>> {
        self.open_groups.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Joins the open group with this key, or starts a new group.
    fn join_group(&self, key: &RequestKey) -> Arc<SharedReply> {
        let mut groups = self.open_groups();
        // Forget the groups whose clients have all hung up.
        groups.retain(|_, shared_reply| shared_reply.strong_count() > 0);
        if let Some(shared_reply) = groups.get(key).and_then(Weak::upgrade) {
            return shared_reply;
        }
        let shared_reply = Arc::default();
        groups.insert(key.clone(), Arc::downgrade(&shared_reply));
        shared_reply
    }
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;
    use std::pin::Pin;
    use std::task::{Context, Poll, Waker};

    use axum::response::IntoResponse;

    use super::*;

    const DEADLINE: Duration = Duration::from_secs(60);

    /// A limit of one permit around a handler. The handler's reply is the number of replies that were begun before it.
    struct LimitedHandler {
        limit: ConcurrencyLimit,
        replies_begun: Cell<u8>,
        /// No reply is finished until this semaphore gets a permit.
        may_finish: Semaphore,
    }

    type PendingRequest<'a> = Pin<Box<dyn Future<Output = u8> + 'a>>;

    impl LimitedHandler {
        fn new() -> LimitedHandler {
            LimitedHandler {
                limit: ConcurrencyLimit::new(1),
                replies_begun: Cell::new(0),
                may_finish: Semaphore::new(0),
            }
        }

        /// Starts a request, and runs it until it has to wait.
        fn start(&self, path: &str, headers: &[(&str, &str)]) -> PendingRequest<'_> {
            let mut request = Request::get(path);
            for &(name, value) in headers {
                request = request.header(name, value);
            }
            let key = RequestKey::new(&request.body(Default::default()).unwrap());
            let handler = || async {
                let number = self.replies_begun.get();
                self.replies_begun.set(number + 1);
                drop(self.may_finish.acquire().await);
                [number].into_response()
            };
            let mut pending: PendingRequest = Box::pin(async move {
                let response = self.limit.run_coalesced(key, handler).await.unwrap();
                to_bytes(response.into_body(), 1).await.unwrap()[0]
            });
            assert_eq!(pending.as_mut().poll(&mut Context::from_waker(Waker::noop())), Poll::Pending);
            pending
        }

        async fn finish(&self, requests: impl IntoIterator<Item = PendingRequest<'_>>) -> Vec<u8> {
            self.may_finish.add_permits(1);
            let mut replies = Vec::new();
            for request in requests {
                replies.push(tokio::time::timeout(DEADLINE, request).await.unwrap());
            }
            replies
        }
    }

    #[tokio::test]
    async fn a_reply_is_shared_only_by_identical_requests_that_came_before_it_was_begun() {
        let handler = LimitedHandler::new();
        let requests = [
            handler.start("/p", &[]),
            handler.start("/p", &[]),
            handler.start("/p?limit=5", &[]),
            handler.start("/p", &[("authorization", "Bearer a")]),
            handler.start("/p", &[("cookie", "a=1"), ("cookie", "b=1")]),
            handler.start("/p", &[("cookie", "a=1"), ("cookie", "b=2")]),
            handler.start("/p", &[("accept-encoding", "gzip")]),
            handler.start("/p", &[("user-agent", "another")]),
        ];
        assert_eq!(handler.finish(requests).await, [0, 1, 2, 3, 4, 5, 6, 1]);
    }

    #[tokio::test(start_paused = true)]
    async fn a_request_that_gets_no_permit_in_time_is_rejected() {
        let handler = LimitedHandler::new();
        let _holds_the_permit = handler.start("/a", &[]);
        let late = handler.limit.run(Request::default(), |_| async { ().into_response() });
        let error = tokio::time::timeout(DEADLINE, late).await.unwrap().unwrap_err();
        assert_eq!(error.downcast::<crate::model::ApiError>().unwrap().code, ErrorCode::Busy);
    }

    #[tokio::test]
    async fn a_client_that_hangs_up_does_not_affect_the_others() {
        let handler = LimitedHandler::new();
        let [first, hangs_up, stays, hangs_up_alone] = ["/a", "/b", "/b", "/c"].map(|path| handler.start(path, &[]));
        drop(hangs_up);
        drop(hangs_up_alone);
        let last = handler.start("/b", &[]);
        assert_eq!(handler.finish([first, stays, last]).await, [0, 1, 1]);
        assert!(handler.limit.open_groups().is_empty());
    }
}
