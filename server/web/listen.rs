//! Accepts connections, and closes those whose clients stall.

use std::net::IpAddr;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::http::{Request, Uri};
use hyper::server::conn::http1;
use hyper::service::{Service as _, service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::Semaphore;
use tokio_util::sync::CancellationToken;

use super::app::App;
use super::options::HttpOptions;
use super::router::router;
use super::throttle::ClientAddress;
use crate::tracker::Tracker;

/// Further connections wait in the operating system's queue.
const MAX_CONNECTIONS: u32 = 10_000;
/// The limit on a request's first line and headers together.
const MAX_HEAD_BYTES: usize = 128 << 10;
/// The pause after `accept` fails, as it does when the process has run out of file descriptors.
const ACCEPT_RETRY_PAUSE: Duration = Duration::from_millis(200);
const DRAIN_TIMEOUT: Duration = Duration::from_secs(5);

/// Serves until `stop` is cancelled, and then until the requests in progress are answered.
pub(crate) async fn serve(listener: TcpListener, tracker: Arc<Tracker>, options: HttpOptions, stop: CancellationToken) {
    let root: Arc<str> = tracker.options.public_url.as_ref().map_or("", |url| url.path().trim_end_matches('/')).into();
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new()).header_read_timeout(options.client_timeout).max_buf_size(MAX_HEAD_BYTES);
    let router = router(App::new(tracker, root.clone()), options);
    let handler = ConnectionHandler { http, router, root, stop: stop.clone() };

    let permits = Arc::new(Semaphore::new(MAX_CONNECTIONS as usize));
    let accept = async || anyhow::Ok((permits.clone().acquire_owned().await?, listener.accept().await?));
    while let Some(accepted) = stop.run_until_cancelled(accept()).await {
        let (permit, (stream, client)) = match accepted {
            Ok(accepted) => accepted,
            Err(error) => {
                tracing::error!("cannot accept a connection: {error}");
                tokio::time::sleep(ACCEPT_RETRY_PAUSE).await;
                continue;
            }
        };
        _ = stream.set_nodelay(true);
        // The kernel ends the connection if the client stops reading its reply.
        #[cfg(target_os = "linux")]
        let _ = socket2::SockRef::from(&stream).set_tcp_user_timeout(Some(options.client_timeout));
        let handler = handler.clone();
        tokio::spawn(async move {
            handler.serve(stream, client.ip()).await;
            drop(permit);
        });
    }
    drop(listener);
    // All permits are free again once every connection has ended.
    _ = permits.acquire_many(MAX_CONNECTIONS).await;
}

#[derive(Clone)]
struct ConnectionHandler {
    http: http1::Builder,
    router: Router,
    root: Arc<str>,
    stop: CancellationToken,
}

impl ConnectionHandler {
    async fn serve(self, mut stream: TcpStream, client: IpAddr) {
        let ConnectionHandler { http, router, root, stop } = self;
        let router = TowerToHyperService::new(router);
        let handle_request = service_fn(move |mut request: Request<_>| {
            request.extensions_mut().insert(ClientAddress(client));
            if let Some(uri) = strip_root(request.uri(), &root) {
                *request.uri_mut() = uri;
            }
            router.call(request)
        });
        let result = {
            let mut connection = pin!(http.serve_connection(TokioIo::new(&mut stream), handle_request));
            match stop.run_until_cancelled(connection.as_mut()).await {
                Some(result) => result,
                None => {
                    connection.as_mut().graceful_shutdown();
                    connection.await
                }
            }
        };
        match result {
            Ok(()) => _ = stop.run_until_cancelled(drain(stream)).await,
            Err(error) => tracing::debug!("a connection has ended: {error}"),
        }
    }
}

/// Reads and discards what the client still sends. Closing a socket while a rejected body is still arriving would reset
/// the connection, and the client would never see the error.
async fn drain(mut stream: TcpStream) {
    _ = tokio::time::timeout(DRAIN_TIMEOUT, tokio::io::copy(&mut stream, &mut tokio::io::sink())).await;
}

/// Returns `None` if the path does not start with `root`. Such a path is served as it is, because a proxy may have
/// removed the prefix already.
fn strip_root(uri: &Uri, root: &str) -> Option<Uri> {
    if root.is_empty() {
        return None;
    }
    let rest = uri.path_and_query()?.as_str().strip_prefix(root)?;
    match rest.chars().next() {
        Some('/') => rest.parse().ok(),
        None | Some('?') => format!("/{rest}").parse().ok(),
        Some(_) => None,
    }
}
