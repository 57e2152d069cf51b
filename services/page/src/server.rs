//! The HTTP server: its thread, and its table of routes.

use std::io;
use std::sync::Arc;

use axum::routing::{get, post};
use axum::{Router, middleware};
use tokio::net::TcpListener;
use tokio_util::sync::CancellationToken;
use turnwire_server::{Limits, serve};

use crate::page::Page;
use crate::routes::{board, files, games, lists, paste, player_review, seats, tournaments};
use crate::{gateways, guard};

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
        let never_stop = CancellationToken::new();
        let serving = serve(listener.into(), router(page), Limits::PAGE, never_stop);
        std::thread::Builder::new()
            .name("page".to_owned())
            .spawn(move || runtime.block_on(serving))?;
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
        .route("/api/games/{id}/export", get(games::export))
        .route("/api/board", post(board::act))
        .route("/api/board/lines", post(board::lines))
        .route("/api/reviews", post(player_review::review))
        .route("/api/players", get(lists::player_names))
        .route("/api/tournaments", get(tournaments::list))
        .route("/api/tournaments/{id}", get(tournaments::standings))
        .route("/api/seats", post(seats::take))
        .route("/api/seats/{key}", post(seats::act))
        .route("/api/seats/{key}/takeback", post(seats::take_back))
        .route("/api/paste", post(paste::read))
        .layer(middleware::from_fn_with_state(Arc::clone(&page), guard::guard))
        .with_state(page)
}
