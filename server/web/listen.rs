//! Taking connections, and letting go of the clients that stall.

use std::net::IpAddr;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::http::{Request, Uri};
use hyper::service::{Service as _, service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::Semaphore;
use tokio_util::sync::CancellationToken;

use super::Options;
use crate::service::Service;

/// Further ones wait in the system's queue.
const CONNECTIONS: u32 = 10_000;
/// For a request's line and headers.
const HEAD_BYTES: usize = 128 << 10;
/// After a failure to accept, as for want of file descriptors.
const ACCEPT_PAUSE: Duration = Duration::from_millis(200);
const LINGERING: Duration = Duration::from_secs(5);

/// Where a request came from.
#[derive(Clone, Copy)]
pub(super) struct Peer(pub IpAddr);

/// Serves until `stop`, and then until the requests under way are answered.
pub(crate) async fn serve(listener: TcpListener, service: Arc<Service>, options: Options, stop: CancellationToken) {
    let root: Arc<str> = service.options.public_url.as_ref().map_or("", |url| url.path().trim_end_matches('/')).into();
    let router: Router = super::router(service, root.clone(), options);
    let room = Arc::new(Semaphore::new(CONNECTIONS as usize));
    let mut http = hyper::server::conn::http1::Builder::new();
    http.timer(TokioTimer::new()).header_read_timeout(options.silence()).max_buf_size(HEAD_BYTES);
    let accept = async || anyhow::Ok((room.clone().acquire_owned().await?, listener.accept().await?));
    while let Some(accepted) = stop.run_until_cancelled(accept()).await {
        let (permit, (mut stream, peer)) = match accepted {
            Ok(accepted) => accepted,
            Err(error) => {
                tracing::error!("cannot accept a connection: {error}");
                tokio::time::sleep(ACCEPT_PAUSE).await;
                continue;
            }
        };
        _ = stream.set_nodelay(true);
        // Ends a connection whose client takes no more of its reply.
        #[cfg(target_os = "linux")]
        let _ = socket2::SockRef::from(&stream).set_tcp_user_timeout(Some(options.silence()));
        let (router, root) = (TowerToHyperService::new(router.clone()), root.clone());
        let answer = service_fn(move |mut request: Request<_>| {
            request.extensions_mut().insert(Peer(peer.ip()));
            if let Some(uri) = without_root(request.uri(), &root) {
                *request.uri_mut() = uri;
            }
            router.call(request)
        });
        let (http, stop) = (http.clone(), stop.clone());
        tokio::spawn(async move {
            let served = {
                let mut connection = pin!(http.serve_connection(TokioIo::new(&mut stream), answer));
                match stop.run_until_cancelled(connection.as_mut()).await {
                    Some(served) => served,
                    None => {
                        connection.as_mut().graceful_shutdown();
                        connection.await
                    }
                }
            };
            match served {
                Ok(()) => _ = stop.run_until_cancelled(linger(stream)).await,
                Err(error) => tracing::debug!("a connection has ended: {error}"),
            }
            drop(permit);
        });
    }
    drop(listener);
    _ = room.acquire_many(CONNECTIONS).await;
}

/// Closed while a refused body is still coming, a connection would take the refusal down with it.
async fn linger(mut stream: TcpStream) {
    _ = tokio::time::timeout(LINGERING, tokio::io::copy(&mut stream, &mut tokio::io::sink())).await;
}

/// A path that lacks the prefix is served too, since a proxy may have taken it off.
fn without_root(uri: &Uri, root: &str) -> Option<Uri> {
    let rest = uri.path_and_query()?.as_str().strip_prefix(root).filter(|_| !root.is_empty())?;
    match rest.chars().next() {
        Some('/') => rest.parse().ok(),
        None | Some('?') => format!("/{rest}").parse().ok(),
        Some(_) => None,
    }
}
