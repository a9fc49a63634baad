//! The turns that readers take. Those who wait for the same page share one turn and its reply.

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
use crate::service::{compute, holding};

/// A reader who has waited this long is told to come back.
const LONGEST_WAIT: Duration = Duration::from_secs(10);
/// What a crowd opens. These set no cookie, and their replies depend on no header but those in [`BEARING`].
const SHARED_ROUTES: [&str; 5] = [
    "/{project}",
    "/{project}/compare",
    "/{project}/graphs",
    "/{project}/changes",
    "/api/v1/projects/{project}/compare",
];
const BEARING: [HeaderName; 3] = [header::AUTHORIZATION, header::COOKIE, header::ACCEPT_ENCODING];

#[derive(Clone, PartialEq, Eq, Hash)]
struct Question(Uri, [Vec<HeaderValue>; 3]);

type Answer = OnceCell<(Parts, Bytes)>;

pub(super) struct Turns {
    turns: Arc<Semaphore>,
    /// A question leaves before its answer is begun, so that nobody gets one that is older than their request.
    waiting: Mutex<HashMap<Question, Weak<Answer>>>,
}

impl Question {
    fn of(request: &Request) -> Question {
        let values = BEARING.map(|name| request.headers().get_all(name).iter().cloned().collect());
        Question(request.uri().clone(), values)
    }
}

impl Turns {
    pub(super) fn new(at_once: usize) -> Turns {
        Turns { turns: Semaphore::new(at_once).into(), waiting: Mutex::default() }
    }

    pub(super) async fn take<F>(&self, request: Request, reply: impl FnOnce(Request) -> F) -> Result<Response>
    where
        F: Future<Output = Response>,
    {
        let route = request.extensions().get::<MatchedPath>().map(MatchedPath::as_str);
        if request.method() == Method::GET && route.is_some_and(|route| SHARED_ROUTES.contains(&route)) {
            return self.share(Question::of(&request), || reply(request)).await;
        }
        Ok(holding(self.wait().await?, reply(request)).await)
    }

    async fn wait(&self) -> Result<OwnedSemaphorePermit> {
        let turn = tokio::time::timeout(LONGEST_WAIT, self.turns.clone().acquire_owned()).await;
        Ok(turn.map_err(|_| ErrorCode::Busy.with_message("the server is busy with other readers; ask again later"))??)
    }

    fn waiting(&self) -> MutexGuard<'_, HashMap<Question, Weak<Answer>>> {
        self.waiting.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn join(&self, question: &Question) -> Arc<Answer> {
        let mut waiting = self.waiting();
        waiting.retain(|_, answer| answer.strong_count() > 0);
        waiting.get(question).and_then(Weak::upgrade).unwrap_or_else(|| {
            let answer = Arc::default();
            waiting.insert(question.clone(), Arc::downgrade(&answer));
            answer
        })
    }

    /// If the reader who makes the reply hangs up, another takes over.
    async fn share<F: Future<Output = Response>>(
        &self,
        question: Question,
        reply: impl FnOnce() -> F,
    ) -> Result<Response> {
        let answer = self.join(&question);
        let make = || async {
            let turn = self.wait().await.map_err(Err)?;
            self.waiting().remove(&question);
            let response = holding(turn, reply()).await;
            if Arc::strong_count(&answer) == 1 {
                return Err(Ok(response));
            }
            // Reading the body is what compresses it.
            let (head, body) = response.into_parts();
            let body = compute(|| Ok(Handle::current().block_on(to_bytes(body, usize::MAX))?));
            Ok((head, body.await.map_err(Err)?))
        };
        match answer.get_or_try_init(make).await {
            Ok((head, body)) => Ok(Response::from_parts(head.clone(), body.clone().into())),
            Err(unshared) => unshared,
        }
    }
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;
    use std::pin::Pin;
    use std::task::{Context, Poll, Waker};

    use axum::response::IntoResponse;

    use super::*;

    /// Each reply is the number of those begun before it, and takes until `gate` opens.
    struct Desk {
        turns: Turns,
        begun: Cell<u8>,
        gate: Semaphore,
    }

    type Reader<'a> = Pin<Box<dyn Future<Output = u8> + 'a>>;

    impl Desk {
        fn new() -> Desk {
            Desk { turns: Turns::new(1), begun: Cell::new(0), gate: Semaphore::new(0) }
        }

        fn ask(&self, path: &str, headers: &[(&str, &str)]) -> Reader<'_> {
            let request =
                headers.iter().fold(Request::get(path), |request, &(name, value)| request.header(name, value));
            let question = Question::of(&request.body(Default::default()).unwrap());
            let reply = || async {
                let number = self.begun.replace(self.begun.get() + 1);
                drop(self.gate.acquire().await);
                [number].into_response()
            };
            let mut reader: Reader = Box::pin(async move {
                to_bytes(self.turns.share(question, reply).await.unwrap().into_body(), 1).await.unwrap()[0]
            });
            assert_eq!(reader.as_mut().poll(&mut Context::from_waker(Waker::noop())), Poll::Pending);
            reader
        }

        async fn replies(&self, readers: impl IntoIterator<Item = Reader<'_>>) -> Vec<u8> {
            self.gate.add_permits(1);
            let mut replies = Vec::new();
            for reader in readers {
                replies.push(reader.await);
            }
            replies
        }
    }

    #[tokio::test]
    async fn a_reply_is_shared_only_by_those_who_asked_the_same_before_it_was_begun() {
        let desk = Desk::new();
        let readers = [
            desk.ask("/p", &[]),
            desk.ask("/p", &[]),
            desk.ask("/p?limit=5", &[]),
            desk.ask("/p", &[("authorization", "Bearer a")]),
            desk.ask("/p", &[("cookie", "a=1"), ("cookie", "b=1")]),
            desk.ask("/p", &[("cookie", "a=1"), ("cookie", "b=2")]),
            desk.ask("/p", &[("accept-encoding", "gzip")]),
            desk.ask("/p", &[("user-agent", "another")]),
        ];
        assert_eq!(desk.replies(readers).await, [0, 1, 2, 3, 4, 5, 6, 1]);
    }

    #[tokio::test]
    async fn a_reader_who_gets_no_turn_is_refused_and_not_let_in() {
        let desk = Desk::new();
        let _first = desk.ask("/a", &[]);
        let late = desk.turns.take(Request::default(), |_| async { ().into_response() }).await;
        assert_eq!(late.unwrap_err().downcast::<crate::model::ApiError>().unwrap().code, ErrorCode::Busy);
    }

    #[tokio::test]
    async fn a_reader_who_hangs_up_costs_the_others_nothing() {
        let desk = Desk::new();
        let [first, gone, stays, alone] = ["/a", "/b", "/b", "/c"].map(|path| desk.ask(path, &[]));
        drop((gone, alone));
        let last = desk.ask("/b", &[]);
        assert_eq!(desk.replies([first, stays, last]).await, [0, 1, 1]);
        assert!(desk.turns.waiting().is_empty());
    }
}
