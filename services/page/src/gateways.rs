//! Shows the games that pass through a gateway, from its `Watch` call.

use std::collections::HashMap;
use std::error::Error;
use std::sync::Arc;
use std::time::Duration;

use tokio::time::sleep;
use tracing::{debug, info};
use turnwire_core::{DEFAULT_NAME, printable};
use turnwire_proto::watch::MOST_GAMES;
use turnwire_proto::watch::v1::watch_response::Event;
use turnwire_proto::watch::v1::{self, Began, WatchResponse};
use turnwire_referee::{Exchange, Score, SeatRecord};
use turnwire_tables::LiveGameWriter;
use turnwire_wire::Address;

use super::Page;

const REDIAL: Duration = Duration::from_secs(1);

pub(super) async fn watch(page: Arc<Page>, address: Address) {
    loop {
        if let Err(cause) = follow(&page, &address).await {
            debug!(%address, cause = printable(&cause.to_string()), "cannot watch a gateway");
        }
        sleep(REDIAL).await;
    }
}

/// A game that the gateway is playing.
struct Followed {
    broadcast: LiveGameWriter,
    /// Our seat, in a game whose messages do not tell it.
    seat: String,
    /// The number of its latest event.
    latest: u64,
}

async fn follow(page: &Page, address: &Address) -> Result<(), Box<dyn Error + Send + Sync>> {
    let mut events = turnwire_proto::watch::dial(&address.to_string()).await?;
    info!(%address, "watching a gateway");
    let (mut games, mut clock) = (HashMap::<String, Followed>::new(), 0);
    while let Some(WatchResponse { game, game_id, event }) = events.message().await? {
        clock += 1;
        match (event, games.get_mut(&game_id)) {
            (Some(Event::Began(began)), _) => {
                // Any more than a gateway reports are games whose end was missed.
                let stalest = games
                    .values()
                    .map(|game| game.latest)
                    .min()
                    .filter(|_| games.len() >= MOST_GAMES);
                games.retain(|_, game| Some(game.latest) != stalest);
                games.extend(Followed::begin(page, &game, began, clock).map(|new| (game_id, new)));
            }
            (Some(Event::Exchange(exchange)), Some(followed)) => followed.add(exchange, clock),
            (Some(Event::Ended(v1::Ended { cause })), Some(followed)) => {
                let note =
                    (!cause.is_empty()).then(|| format!("The gateway hung up: {cause:.2000}"));
                followed.broadcast.0.update(|now| now.note = note.or(now.note.take()));
                games.remove(&game_id);
            }
            _ => {}
        }
    }
    Ok(())
}

impl Followed {
    /// `None` if the page does not know the game, or has no room.
    fn begin(page: &Page, game: &str, Began { peer, seat }: Began, clock: u64) -> Option<Self> {
        let place = printable(&format!("the gateway, for {peer:.64}"));
        let broadcast = page.live.open(page.room(game).ok()?.game(), &place)?;
        let ours = SeatRecord {
            seat: seat.clone(),
            player: DEFAULT_NAME.to_owned(),
            score: Score::Draw,
            forfeit: None,
            warning: None,
        };
        broadcast.0.update(|progress| progress.seats = vec![ours]);
        Some(Self { broadcast, seat, latest: clock })
    }

    fn add(&mut self, v1::Exchange { sent, received, micros, fallback }: v1::Exchange, clock: u64) {
        self.latest = clock;
        let warning = (!fallback.is_empty())
            .then(|| format!("The gateway answered in place of the strategy: {fallback:.2000}"));
        let seat = self.seat.clone();
        self.broadcast.0.add(Exchange {
            seat,
            sent,
            received,
            micros,
            answer: None,
            warning,
            fault: None,
            output: None,
        });
    }
}
