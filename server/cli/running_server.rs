//! A running server, with its tasks and workers, for `serve` and `demo`.

use std::fs::File;
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use tokio::net::TcpListener;
use tokio::task::{JoinHandle, JoinSet};
use tokio_util::sync::CancellationToken;

use super::terminal::interruption;
use crate::client::Client;
use crate::measure::ChosenMeter;
use crate::model::Scope;
use crate::tracker::auth::{self, Principal};
use crate::tracker::operation::{keep_running, spawn_background_tasks};
use crate::tracker::{Tracker, task_leases};
use crate::web;
use crate::worker::Worker;

pub(super) const DEFAULT_ADDRESS: &str = "127.0.0.1:8080";
/// Running requests may delay a stop for this long, which is longer than an upload may take.
const DRAIN_TIME: Duration = Duration::from_secs(150);

pub(super) async fn listen(address: &str) -> Result<TcpListener> {
    TcpListener::bind(address)
        .await
        .with_context(|| format!("cannot listen on {address} (choose another address with --listen)"))
}

/// Creates `folder`, and keeps other servers out of it while the returned file is open.
pub(super) fn lock_folder(folder: &Path) -> Result<File> {
    let file = std::fs::create_dir_all(folder).and_then(|()| File::create(folder.join("optrack.lock")));
    let file = file.with_context(|| format!("cannot write in {}", folder.display()))?;
    file.try_lock().with_context(|| format!("another optrack is working in {}", folder.display()))?;
    Ok(file)
}

/// The workers inside a server.
pub(super) struct LocalWorkers<'a> {
    pub size: u8,
    pub machine: &'a str,
    pub meter: ChosenMeter,
}

pub(super) struct Server {
    pub url: String,
    tracker: Arc<Tracker>,
    http: JoinHandle<()>,
    stop_http: CancellationToken,
    tasks: JoinSet<()>,
    workers: JoinSet<()>,
    stop_workers: CancellationToken,
    worker_token: Option<String>,
}

impl Server {
    pub(super) async fn start(
        tracker: Arc<Tracker>,
        listener: TcpListener,
        folder: &Path,
        local_workers: Option<LocalWorkers<'_>>,
        options: web::HttpOptions,
    ) -> Result<Server> {
        let url = format!("http://{}", reachable(listener.local_addr()?));
        let stop_http = CancellationToken::new();
        let mut server = Server {
            url,
            http: tokio::spawn(web::serve(listener, tracker.clone(), options, stop_http.clone())),
            stop_http,
            tasks: spawn_background_tasks(&tracker),
            workers: JoinSet::new(),
            stop_workers: CancellationToken::new(),
            worker_token: None,
            tracker,
        };
        if let Some(LocalWorkers { size, machine, meter }) = local_workers {
            server.worker_token =
                Some(auth::create_token(&server.tracker, None, Some("local workers"), &[Scope::Work]).await?);
            let client = Client::new(&server.url, server.worker_token.clone())?;
            for _ in 0..size {
                let worker = Arc::new(Worker::new(client.clone(), machine, meter, folder)?.in_server());
                server.workers.spawn(keep_running(
                    (worker, server.stop_workers.clone()),
                    |(worker, stop)| async move {
                        worker.run(stop).await.unwrap_or_else(|error| tracing::error!("{error:#}"))
                    },
                ));
            }
        }
        Ok(server)
    }

    /// The workers stop first, because they hand their jobs back over HTTP. A second signal aborts the running
    /// requests.
    pub(super) async fn stop(mut self) -> Result<()> {
        self.stop_workers.cancel();
        self.workers.join_all().await;
        self.tasks.shutdown().await;
        self.stop_http.cancel();
        let is_drained = tokio::select! {
            served = tokio::time::timeout(DRAIN_TIME, self.http) => served.is_ok(),
            () = interruption()? => false,
        };
        task_leases::release_all(&self.tracker).await?;
        if let Some(token) = &self.worker_token {
            // Somebody may have revoked it already.
            _ = auth::revoke_token(&self.tracker, Principal::OPERATOR, None, token).await;
        }
        if is_drained {
            self.tracker.close().await;
        }
        Ok(())
    }
}

/// Returns an address that a client can connect to. `address` may be a wildcard such as `0.0.0.0`.
fn reachable(mut address: SocketAddr) -> SocketAddr {
    if address.ip().is_unspecified() {
        address.set_ip(if address.is_ipv4() { Ipv4Addr::LOCALHOST.into() } else { Ipv6Addr::LOCALHOST.into() });
    }
    address
}
