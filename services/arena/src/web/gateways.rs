//! Shows the games that pass through a gateway, from its `Watch` call.

use std::collections::HashMap;
use std::error::Error;
use std::sync::Arc;
use std::time::Duration;

use tokio::time::sleep;
use tracing::{debug, info};
use turnwire_core::{DEFAULT_NAME, printable};
use turnwire_gateway::Address;
use turnwire_proto::watch::MOST_GAMES;
use turnwire_proto::watch::v1::watch_response::Event;
use turnwire_proto::watch::v1::{self, Began, WatchResponse};

use super::Page;
use crate::live::Broadcast;
use crate::{Exchange, Score, SeatRecord};

const REDIAL: Duration = Duration::from_secs(1);

pub(super) async fn watch(page: Arc<Page>, address: Address) {
    loop {
        if let Err(cause) = follow(&page, &address).await {
            debug!(%address, cause = printable(&cause.to_string()), "cannot watch a gateway");
        }
        sleep(REDIAL).await;
    }
}

async fn follow(page: &Page, address: &Address) -> Result<(), Box<dyn Error + Send + Sync>> {
    let mut events = turnwire_proto::watch::dial(&address.to_string()).await?;
    info!(%address, "watching a gateway");
    // Each game, the seat that it was said to have, and the number of its latest event.
    let (mut games, mut clock) = (HashMap::<String, (Broadcast, String, u64)>::new(), 0);
    while let Some(WatchResponse { game, game_id, event }) = events.message().await? {
        clock += 1;
        match (event, games.get_mut(&game_id)) {
            (Some(Event::Began(Began { peer, seat })), _) => {
                // Any more than a gateway reports are games whose end was missed.
                let stalest =
                    games.values().map(|game| game.2).min().filter(|_| games.len() >= MOST_GAMES);
                games.retain(|_, game| Some(game.2) != stalest);
                let place = printable(&format!("the gateway, for {peer:.64}"));
                let opened =
                    page.room(&game).ok().and_then(|room| page.live.open(room.game(), &place));
                let Some(broadcast) = opened else { continue };
                let player = DEFAULT_NAME.to_owned();
                let ours = SeatRecord {
                    seat: seat.clone(),
                    player,
                    score: Score::Draw,
                    forfeit: None,
                    warning: None,
                };
                broadcast.0.update(|progress| progress.seats = vec![ours]);
                games.insert(game_id, (broadcast, seat, clock));
            }
            (
                Some(Event::Exchange(v1::Exchange { sent, received, micros, fallback })),
                Some((broadcast, seat, latest)),
            ) => {
                *latest = clock;
                let seat = seat.clone();
                let warning = (!fallback.is_empty()).then(|| {
                    format!("The gateway answered in place of the strategy: {fallback:.2000}")
                });
                broadcast.0.add(Exchange {
                    seat,
                    sent,
                    received,
                    micros,
                    answer: None,
                    warning,
                    fault: None,
                });
            }
            (Some(Event::Ended(v1::Ended { cause })), Some((broadcast, ..))) => {
                let note =
                    (!cause.is_empty()).then(|| format!("The gateway hung up: {cause:.2000}"));
                broadcast.0.update(|progress| progress.note = note.or(progress.note.take()));
                games.remove(&game_id);
            }
            _ => {}
        }
    }
    Ok(())
}
