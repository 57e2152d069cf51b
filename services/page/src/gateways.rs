//! Shows the games that pass through a gateway, from the events of its `Watch` call.

use std::collections::HashMap;
use std::error::Error;
use std::sync::Arc;
use std::time::Duration;

use tokio::task::JoinHandle;
use tokio::time::sleep;
use tracing::{debug, info};
use turnwire_core::{Comment, DEFAULT_NAME, printable};
use turnwire_proto::watch::MAX_WATCHED_GAMES;
use turnwire_proto::watch::v1::watch_response::Event;
use turnwire_proto::watch::v1::{self, WatchResponse};
use turnwire_referee::{Exchange, Score, SeatRecord};
use turnwire_tables::LiveGameWriter;
use turnwire_wire::{Address, look_up_servers};

use crate::page::Page;

const REDIAL_DELAY: Duration = Duration::from_secs(1);
/// Longer text from a gateway is cut.
const MAX_PEER_CHARACTERS: usize = 64;
const MAX_CAUSE_CHARACTERS: usize = 2000;

/// The games that one gateway is playing.
#[derive(Default)]
struct WatchedGames {
    by_id: HashMap<String, WatchedGame>,
    /// How many events have arrived, which is the number of the latest.
    event_count: u64,
}

struct WatchedGame {
    writer: LiveGameWriter,
    /// The gateway's seat, in a game whose messages do not tell it.
    seat: String,
    /// The number of this game's latest event.
    latest_event: u64,
}

/// Adds to the page the games of every gateway that `name` stands for. It looks for new ones again
/// and again, and dials those again whose connection is lost.
pub(crate) async fn watch_forever(page: Arc<Page>, name: Address) {
    let mut watchers: HashMap<Address, JoinHandle<()>> = HashMap::new();
    loop {
        let found = look_up_servers(&name).await.unwrap_or_default();
        watchers.retain(|_, watcher| !watcher.is_finished());
        for address in found {
            let start = || tokio::spawn(watch_once(Arc::clone(&page), address.clone()));
            watchers.entry(address.clone()).or_insert_with(start);
        }
        sleep(REDIAL_DELAY).await;
    }
}

async fn watch_once(page: Arc<Page>, address: Address) {
    if let Err(cause) = watch_until_disconnected(&page, &address).await {
        debug!(%address, cause = printable(&cause.to_string()), "cannot watch a gateway");
    }
}

async fn watch_until_disconnected(
    page: &Page,
    address: &Address,
) -> Result<(), Box<dyn Error + Send + Sync>> {
    let mut responses = turnwire_proto::watch::dial(&address.to_string()).await?;
    info!(%address, "watching a gateway");

    let mut games = WatchedGames::default();
    while let Some(response) = responses.message().await? {
        games.apply(page, response);
    }
    Ok(())
}

impl WatchedGames {
    fn apply(&mut self, page: &Page, response: WatchResponse) {
        self.event_count += 1;
        match response.event {
            Some(Event::Began(began)) => self.begin(page, &response.game, response.game_id, began),
            Some(Event::Exchange(exchange)) => self.add_exchange(&response.game_id, exchange),
            Some(Event::Ended(ended)) => self.end(&response.game_id, &ended.cause),
            None => {}
        }
    }

    /// The game is ignored if the page does not know its name, or shows too many games already.
    fn begin(&mut self, page: &Page, game_name: &str, game_id: String, began: v1::Began) {
        // A gateway reports no more games than this at once, so the end of one has been missed.
        if self.by_id.len() >= MAX_WATCHED_GAMES {
            self.remove_longest_idle();
        }

        let Ok(handlers) = page.handlers_for(game_name) else { return };
        let place = printable(&format!("the gateway, for {:.MAX_PEER_CHARACTERS$}", began.peer));
        let Some(writer) = page.live.open(handlers.game_name(), &place) else { return };

        // A gateway knows only its own seat, and never the result. The score is not shown.
        writer.set_seats(vec![SeatRecord {
            seat: began.seat.clone(),
            player: DEFAULT_NAME.to_owned(),
            score: Score::Draw,
            forfeit: None,
            warning: None,
            version: None,
            thinking: Default::default(),
            luck: 0.0,
        }]);
        let game = WatchedGame { writer, seat: began.seat, latest_event: self.event_count };
        self.by_id.insert(game_id, game);
    }

    fn add_exchange(&mut self, game_id: &str, exchange: v1::Exchange) {
        let Some(game) = self.by_id.get_mut(game_id) else { return };
        game.latest_event = self.event_count;

        let cause = exchange.fallback;
        let warning = (!cause.is_empty()).then(|| {
            format!("The gateway answered in place of the strategy: {cause:.MAX_CAUSE_CHARACTERS$}")
        });
        game.writer.add_exchange(Exchange {
            seat: game.seat.clone(),
            sent: exchange.sent,
            received: exchange.received,
            micros: exchange.micros,
            answer: None,
            warning,
            fault: None,
            output: None,
            move_as_read: None,
            comment: Comment::new(exchange.score, exchange.note),
        });
    }

    /// Removing a game drops its writer, which ends it on the page.
    fn end(&mut self, game_id: &str, cause: &str) {
        let Some(game) = self.by_id.remove(game_id) else { return };
        if !cause.is_empty() {
            game.writer.set_note(format!("The gateway hung up: {cause:.MAX_CAUSE_CHARACTERS$}"));
        }
    }

    fn remove_longest_idle(&mut self) {
        if let Some(oldest_event) = self.by_id.values().map(|game| game.latest_event).min() {
            self.by_id.retain(|_, game| game.latest_event != oldest_event);
        }
    }
}
