//! What the strongest engine makes of each move of a game.

use std::sync::Arc;

use axum::extract::{Path, State};
use axum::response::Response;
use futures_util::stream;
use serde_json::{Value, json};
use turnwire_core::{Picture, Question};
use turnwire_referee::Exchange;

use super::frames::{Projector, suggestion};
use super::games::{find, lines, stream_place};
use super::handlers::Adviser;
use super::{Page, Refusal};

/// Each of a move's three questions gets one part in so many of the usual time to think.
const SHARE: u32 = 20;
const MOST_MOVES: usize = 1000;

/// The moves are judged one by one as they are read, so a viewer that leaves costs no more.
pub(super) async fn review(
    State(page): State<Arc<Page>>,
    Path(id): Path<String>,
) -> Result<Response, Refusal> {
    let (place, found) = (stream_place(&page)?, find(&page, &id).await?);
    let reviews = found.room.reviews(found.progress.borrow().exchanges.clone());
    let steps = stream::unfold(Some((page, reviews)), |state| async move {
        let (page, mut reviews) = state?;
        match page.think(move || (reviews.next(), reviews)).await {
            Ok((review, reviews)) => Some((review?, Some((page, reviews)))),
            Err((_, cause)) => Some((json!({ "error": cause }), None)),
        }
    });
    Ok(lines(steps, place))
}

pub(super) fn reviews<G: Picture>(
    adviser: Adviser<G>,
    exchanges: Vec<Arc<Exchange>>,
) -> impl Iterator<Item = Value> + Send {
    let mut projector = Projector::<G>::new();
    let frames =
        exchanges.into_iter().flat_map(move |exchange| projector.frames(&exchange)).enumerate();
    let choices = frames.filter_map(|(index, frame)| Some((index, frame.choice?))).take(MOST_MOVES);
    choices.map(move |(frame, (situation, played))| {
        let best = adviser.ask(SHARE, |engine, limits| engine.choose(&situation, limits));
        let chances = |chosen: &G::Move| {
            adviser.ask(SHARE, |engine, limits| engine.chances(&situation, chosen, limits))
        };
        let (if_best, is_best) = (chances(&best), played.as_ref() == Some(&best));
        let if_played = if is_best { if_best.clone() } else { played.as_ref().and_then(chances) };
        let scene = G::scene(&Question::Choose(situation), Some(&best));
        let loss = || {
            let mover = scene.as_ref()?.mover?;
            Some((if_best.as_ref()?.get(mover)? - if_played.as_ref()?.get(mover)?).max(0.0))
        };
        json!({
            "frame": frame, "chances": if_played, "loss": loss(), "is_best": is_best,
            "best": suggestion(&best, scene.as_ref()),
        })
    })
}
