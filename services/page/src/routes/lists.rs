//! Lists what the page has: the kinds of game, the live and stored games, and the players.

use std::sync::Arc;

use axum::Json;
use axum::extract::{Query, State};
use serde::Deserialize;
use turnwire_store::Selection;

use crate::error::RequestError;
use crate::page::Page;
use crate::responses::{GameInfo, GameList, GameSummary};

const GAMES_PER_PAGE: u32 = 25;
const MAX_PLAYER_NAMES: u32 = 500;

/// Which stored games to list. [`Selection`] explains the fields.
#[derive(Deserialize)]
pub(crate) struct GameFilter {
    player: Option<String>,
    tournament: Option<i64>,
    before: Option<i64>,
}

pub(crate) async fn game_infos(State(page): State<Arc<Page>>) -> Json<Vec<GameInfo>> {
    Json(page.handlers.iter().map(|handlers| handlers.info()).collect())
}

/// The running games, and the recently ended ones that are not stored. The newest come first.
pub(crate) async fn live_games(State(page): State<Arc<Page>>) -> Json<Vec<GameSummary>> {
    let mut summaries = Vec::new();
    for game in page.live.games().iter().rev() {
        let progress = game.progress();
        // A scored game is listed among the stored games, and an empty one has nothing to show.
        let is_only_here = !progress.is_scored && !progress.exchanges.is_empty();
        if !progress.is_over || is_only_here {
            summaries.push(GameSummary::of_live(game, &progress));
        }
    }
    Json(summaries)
}

/// One page of stored games. Paging is by game number, so a late page costs no more than the first.
pub(crate) async fn stored_games(
    State(page): State<Arc<Page>>,
    Query(filter): Query<GameFilter>,
) -> Result<Json<GameList>, RequestError> {
    let mut games = page
        .store
        .query(move |store| {
            let selection = Selection {
                player: filter.player.as_deref().filter(|player| !player.is_empty()),
                tournament: filter.tournament,
                before: filter.before,
            };
            // The extra game tells whether there is another page.
            store.newest(&selection, GAMES_PER_PAGE + 1)
        })
        .await?;

    let has_more = games.len() > GAMES_PER_PAGE as usize;
    games.truncate(GAMES_PER_PAGE as usize);
    Ok(Json(GameList { games: games.iter().map(GameSummary::of_stored).collect(), has_more }))
}

pub(crate) async fn player_names(
    State(page): State<Arc<Page>>,
) -> Result<Json<Vec<String>>, RequestError> {
    let names = page.store.query(|store| store.players(MAX_PLAYER_NAMES)).await?;
    Ok(Json(names))
}
