//! Lets a person play. Whoever takes a seat gets its secret key, and others can only watch.

use std::sync::{Arc, Weak};

use axum::Json;
use axum::extract::{Path, State};
use serde::Deserialize;
use turnwire_tables::{LiveGame, LiveGameWriter};

use crate::error::{Busy, NotFound, RequestError};
use crate::page::Page;
use crate::responses::{ActionResult, TakenSeat};
use crate::seat::{AnySeat, SeatRequest};

/// How many people may play or wait at once.
const MAX_PEOPLE: usize = 32;

/// What a seated person does. [`AnySeat`] explains each action, and `turn` is the turn's id.
#[derive(Deserialize)]
#[serde(tag = "action", rename_all = "kebab-case")]
pub(crate) enum Action {
    Pick { turn: u64, picks: Vec<usize> },
    Hint { turn: u64 },
    PlayHint { turn: u64 },
    Resign,
}

pub(crate) async fn take(
    State(page): State<Arc<Page>>,
    Json(request): Json<SeatRequest>,
) -> Result<Json<TakenSeat>, RequestError> {
    let handlers = page.handlers_for(&request.game)?;
    open_seat(&page, handlers.game_name(), |writer| handlers.take_seat(&request, writer))
}

/// Gives a new seat in place of this one, in a game that goes on from an earlier move.
pub(crate) async fn take_back(
    State(page): State<Arc<Page>>,
    Path(key): Path<String>,
) -> Result<Json<TakenSeat>, RequestError> {
    let seat = find_seat(&page, &key)?;
    open_seat(&page, seat.game_name(), |writer| seat.take_back(writer))
}

fn find_seat(page: &Page, key: &str) -> Result<Arc<dyn AnySeat>, NotFound> {
    page.seats.lock().get(key).and_then(Weak::upgrade).ok_or(NotFound::SeatKey)
}

fn open_seat(
    page: &Page,
    game: &'static str,
    start_game: impl FnOnce(LiveGameWriter) -> Result<Arc<dyn AnySeat>, RequestError>,
) -> Result<Json<TakenSeat>, RequestError> {
    let mut seats = page.seats.lock();
    // Forget the seats whose games have ended.
    seats.retain(|_, seat| seat.strong_count() > 0);
    if seats.len() >= MAX_PEOPLE {
        return Err(Busy::Tables.into());
    }

    let writer = page.live.open(game, "the page").ok_or(Busy::Tables)?;
    let live_game = Arc::clone(writer.live_game());
    let seat = start_game(writer)?;

    let id = live_game.id.clone();
    let key = format!("{:032x}", rand::random::<u128>());
    seats.insert(key.clone(), Arc::downgrade(&seat));
    tokio::spawn(keep_until_game_ends(seat, live_game));
    Ok(Json(TakenSeat { id, key }))
}

/// Owns `seat`, to which the page has only a weak reference.
async fn keep_until_game_ends(seat: Arc<dyn AnySeat>, live_game: Arc<LiveGame>) {
    _ = live_game.subscribe().wait_for(|progress| progress.is_over).await;
    drop(seat);
}

pub(crate) async fn act(
    State(page): State<Arc<Page>>,
    Path(key): Path<String>,
    Json(action): Json<Action>,
) -> Result<Json<ActionResult>, RequestError> {
    let seat = find_seat(&page, &key)?;
    let result = match action {
        Action::Pick { turn, picks } => seat.pick(turn, &picks),
        Action::Hint { turn } => page.analysis.run(move |limits| seat.hint(turn, limits)).await?,
        Action::PlayHint { turn } => seat.play_hint(turn),
        Action::Resign => {
            seat.resign();
            Ok(ActionResult::Done {})
        }
    };
    result.map(Json)
}
