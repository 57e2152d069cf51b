//! The HTTP server: its thread, its table of routes, and its limits on connections.

use std::io;
use std::sync::Arc;
use std::time::Duration;

use axum::extract::DefaultBodyLimit;
use axum::routing::{get, post};
use axum::{Router, middleware};
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::net::TcpListener;
use tokio::sync::Semaphore;
use turnwire_wire::accept;

use crate::page::Page;
use crate::routes::{files, games, lists, paste, seats, tournaments};
use crate::{gateways, guard};

/// Further connections wait, so that the page cannot use up the file descriptors that games need.
const MAX_CONNECTIONS: usize = 96;
/// The limit on a request's head, and also on its body.
const MAX_REQUEST_BYTES: usize = 64 * 1024;
/// How long a connection may take to send the head of its next request.
const HEADER_TIMEOUT: Duration = Duration::from_secs(10);

impl Page {
    /// Serves the page on a thread of its own, for as long as the process lives.
    pub fn serve(self, listener: TcpListener) -> io::Result<()> {
        let page = Arc::new(self);
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;

        // A listener belongs to the runtime in which it was made, so make it again in the new one.
        let listener = listener.into_std()?;
        let listener = {
            let _in_runtime = runtime.enter();
            TcpListener::from_std(listener)?
        };

        for address in &page.gateways {
            runtime.spawn(gateways::watch_forever(Arc::clone(&page), address.clone()));
        }
        std::thread::Builder::new()
            .name("page".to_owned())
            .spawn(move || runtime.block_on(accept_connections(listener, router(page))))?;
        Ok(())
    }
}

fn router(page: Arc<Page>) -> Router {
    Router::new()
        .route("/", get(files::index))
        .route("/{file}", get(files::asset))
        .route("/api/rooms", get(lists::game_infos))
        .route("/api/live", get(lists::live_games))
        .route("/api/games", get(lists::stored_games))
        .route("/api/games/{id}", get(games::follow))
        .route("/api/games/{id}/review", post(games::review))
        .route("/api/players", get(lists::player_names))
        .route("/api/tournaments", get(tournaments::list))
        .route("/api/tournaments/{id}", get(tournaments::standings))
        .route("/api/seats", post(seats::take))
        .route("/api/seats/{key}", post(seats::act))
        .route("/api/paste", post(paste::read))
        .layer(DefaultBodyLimit::max(MAX_REQUEST_BYTES))
        .layer(middleware::from_fn_with_state(Arc::clone(&page), guard::guard))
        .with_state(page)
}

async fn accept_connections(listener: TcpListener, router: Router) {
    let connection_slots = Arc::new(Semaphore::new(MAX_CONNECTIONS));
    while let Ok(slot) = Arc::clone(&connection_slots).acquire_owned().await {
        let (stream, _) = accept(&listener).await;
        let connection = http1::Builder::new()
            .timer(TokioTimer::new())
            .header_read_timeout(HEADER_TIMEOUT)
            .max_buf_size(MAX_REQUEST_BYTES)
            .serve_connection(TokioIo::new(stream), TowerToHyperService::new(router.clone()));
        tokio::spawn(async move {
            // A connection that fails concerns only its own browser.
            _ = connection.await;
            drop(slot);
        });
    }
}
