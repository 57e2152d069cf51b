//! Accepts connections, runs each until it must close, and drains them.

use std::convert::Infallible;
use std::pin::{Pin, pin};
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use hyper::server::conn::{http1, http2};
use hyper::service::service_fn;
use hyper_util::rt::{TokioExecutor, TokioIo};
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::TcpStream;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::time::{sleep, timeout};
use tokio_util::sync::CancellationToken;
use tokio_util::task::{AbortOnDropHandle, TaskTracker};
use turnwire_wire::{accept, other_connections};

use crate::call::Calls;
use crate::peers::{Peer, Peers};
use crate::{Limits, Listener, Protocol, ServerTls};

/// The limit on a request's headers. A browser sends every cookie that `localhost` has ever set.
const MAX_HEADER_BYTES: usize = 32 * 1024;
/// The calls that one HTTP/2 connection may have open. A client queues any more.
const MAX_STREAMS: u32 = 4096;
/// How much an HTTP/2 peer may send before we have read it.
const CONNECTION_WINDOW_BYTES: u32 = 256 * 1024;
const TIMEOUT_CHECK_INTERVAL: Duration = Duration::from_secs(1);
/// How often we look again for a connection that may be closed.
const RETRY_INTERVAL: Duration = Duration::from_millis(20);
/// In a drain, a connection with no call at work has this long to send and receive its last bytes.
const CLOSING_TIME: Duration = Duration::from_millis(500);

/// Answers the calls on `listener` by `router`, until `stop`. It then takes no new call, and returns
/// once those at work are answered.
pub async fn serve(listener: Listener, router: Router, limits: Limits, stop: CancellationToken) {
    let Listener { socket, security } = listener;
    let calls = Arc::new(Calls::new(router, limits, security.token));
    let peers = Peers::new(limits);
    let _timeouts = AbortOnDropHandle::new(tokio::spawn(enforce_timeouts(Arc::clone(&peers))));
    let places = Arc::new(Semaphore::new(other_connections(limits.connections)));
    let tasks = TaskTracker::new();

    let accept_all = async {
        loop {
            let (stream, _address) = accept(&socket).await;
            let place = take_place(&places, &peers).await;
            let tls = security.tls.clone();
            let connection = open(stream, tls, Arc::clone(&calls), peers.add(), stop.clone());
            tasks.spawn(async move {
                connection.await;
                drop(place);
            });
        }
    };
    stop.run_until_cancelled(accept_all).await;

    drop(socket);
    tasks.close();
    tasks.wait().await;
}

async fn enforce_timeouts(peers: Arc<Peers>) {
    loop {
        sleep(TIMEOUT_CHECK_INTERVAL).await;
        peers.close_overdue();
    }
}

/// Waits for a place among the connections, and makes one if it must.
async fn take_place(places: &Arc<Semaphore>, peers: &Peers) -> OwnedSemaphorePermit {
    loop {
        if places.available_permits() == 0 {
            peers.make_room_for_connection();
        }
        if let Ok(Ok(place)) = timeout(RETRY_INTERVAL, Arc::clone(places).acquire_owned()).await {
            return place;
        }
    }
}

/// Makes the TLS handshake, if there is one, and then answers the calls. The handshake counts as
/// part of the time for the first request.
async fn open(
    stream: TcpStream,
    tls: Option<ServerTls>,
    calls: Arc<Calls>,
    peer: Arc<Peer>,
    stop: CancellationToken,
) {
    let Some(tls) = tls else { return converse(stream, calls, peer, stop).await };
    // The boxes keep these large futures out of the memory of a plain connection.
    let handshake = Box::pin(peer.close.run_until_cancelled(tls.accept(stream)));
    if let Some(Some(Ok(encrypted))) = stop.run_until_cancelled(handshake).await {
        Box::pin(converse(encrypted, calls, peer, stop)).await;
    }
}

/// Answers the calls on one connection.
async fn converse(
    stream: impl AsyncRead + AsyncWrite + Send + Unpin + 'static,
    calls: Arc<Calls>,
    peer: Arc<Peer>,
    stop: CancellationToken,
) {
    let stream = TokioIo::new(stream);
    let service = service_fn(|request| {
        let calls = Arc::clone(&calls);
        let peer = Arc::clone(&peer);
        async move { Ok::<_, Infallible>(calls.answer(request, peer).await) }
    });

    match peer.limits().protocol {
        Protocol::Http => {
            let connection = http1::Builder::new()
                .header_read_timeout(None)
                .max_buf_size(MAX_HEADER_BYTES)
                .serve_connection(stream, service);
            run(connection, http1::Connection::graceful_shutdown, &peer, &stop).await;
        }
        Protocol::Grpc => {
            let connection = http2::Builder::new(TokioExecutor::new())
                .auto_date_header(false)
                .max_header_list_size(MAX_HEADER_BYTES as u32)
                .max_concurrent_streams(MAX_STREAMS)
                .initial_connection_window_size(CONNECTION_WINDOW_BYTES)
                .serve_connection(stream, service);
            run(connection, http2::Connection::graceful_shutdown, &peer, &stop).await;
        }
    }
}

/// Runs `connection` until it ends or must close. Its failure concerns only its own peer.
async fn run<C: Future>(
    connection: C,
    refuse_new_calls: fn(Pin<&mut C>),
    peer: &Peer,
    stop: &CancellationToken,
) {
    let mut connection = pin!(connection);
    let serve_and_drain = async {
        let has_ended = stop.run_until_cancelled(&mut connection).await.is_some();
        if has_ended {
            return;
        }
        refuse_new_calls(connection.as_mut());
        tokio::select! {
            _ = connection => {}
            () = wait_until_work_is_done(peer) => {}
        }
    };
    peer.close.run_until_cancelled(serve_and_drain).await;
}

async fn wait_until_work_is_done(peer: &Peer) {
    loop {
        while peer.is_at_work() {
            sleep(RETRY_INTERVAL).await;
        }
        sleep(CLOSING_TIME).await;
        // A call that was on its way may have begun meanwhile.
        if !peer.is_at_work() {
            return;
        }
    }
}
