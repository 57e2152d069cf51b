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

use super::{Page, assets, games, gateways, guard, handlers, paste, review, seats, tournaments};

/// Further connections wait. The page shares the process's files with the games.
const MOST_CONNECTIONS: usize = 96;
const LARGEST_BODY: usize = 64 * 1024;
/// How long a connection may go without sending a whole request's head.
const SILENCE: Duration = Duration::from_secs(10);

impl Page {
    /// Serves the page for as long as the process lives.
    pub fn serve(self, listener: TcpListener) -> io::Result<()> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let (page, listener) = (Arc::new(self), listener.into_std()?);
        let listener = (runtime.enter(), TcpListener::from_std(listener)?).1;
        for address in &page.gateways {
            runtime.spawn(gateways::watch(Arc::clone(&page), address.clone()));
        }
        let serve = move || runtime.block_on(answer_all(listener, routes(page)));
        std::thread::Builder::new().name("page".to_owned()).spawn(serve).map(drop)
    }
}

fn routes(page: Arc<Page>) -> Router {
    Router::new()
        .route("/", get(assets::index))
        .route("/{file}", get(assets::file))
        .route("/api/rooms", get(handlers::describe))
        .route("/api/live", get(games::live))
        .route("/api/games", get(games::list))
        .route("/api/games/{id}", get(games::follow))
        .route("/api/games/{id}/review", post(review::review))
        .route("/api/players", get(games::players))
        .route("/api/tournaments", get(tournaments::list))
        .route("/api/tournaments/{id}", get(tournaments::show))
        .route("/api/seats", post(seats::take))
        .route("/api/seats/{key}", post(seats::act))
        .route("/api/paste", post(paste::read))
        .layer(DefaultBodyLimit::max(LARGEST_BODY))
        .layer(middleware::from_fn_with_state(Arc::clone(&page), guard::guard))
        .with_state(page)
}

async fn answer_all(listener: TcpListener, routes: Router) {
    let room = Arc::new(Semaphore::new(MOST_CONNECTIONS));
    while let Ok(place) = Arc::clone(&room).acquire_owned().await {
        let (stream, _) = accept(&listener).await;
        let connection = http1::Builder::new()
            .timer(TokioTimer::new())
            .header_read_timeout(SILENCE)
            .max_buf_size(LARGEST_BODY)
            .serve_connection(TokioIo::new(stream), TowerToHyperService::new(routes.clone()));
        tokio::spawn(async move { (connection.await, place) });
    }
}
