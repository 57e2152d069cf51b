//! Stores games in batches. A transaction waits for the disk once, however many games it has.

use std::sync::Arc;

use tokio::sync::{mpsc, oneshot};
use tonic::Status;
use turnwire_referee::ArenaError;
use turnwire_store::{Store, StoredTournament, TournamentGame};

use crate::shared_store::SharedStore;

/// The page waits for each batch, so none may be long.
const MAX_BATCH: usize = 128;

/// Passes games to the task that stores them.
pub(crate) struct Writer {
    queue: mpsc::Sender<QueuedGame>,
}

/// The game's number in the store, or `None` if the tournament's settings have changed.
type Stored = Result<Option<i64>, Status>;

struct QueuedGame {
    /// The tournament as it was when the game was checked.
    tournament: Arc<StoredTournament>,
    game: TournamentGame,
    reply: oneshot::Sender<Stored>,
}

impl Writer {
    pub fn start(store: SharedStore) -> Self {
        let (queue, queued) = mpsc::channel(MAX_BATCH);
        tokio::spawn(write_forever(store, queued));
        Self { queue }
    }

    /// Returns once `game` is on the disk. It is not stored if `tournament` is out of date.
    pub async fn add(&self, tournament: Arc<StoredTournament>, game: TournamentGame) -> Stored {
        let (reply, stored) = oneshot::channel();
        // If this fails, `reply` is dropped, which the next line notices.
        _ = self.queue.send(QueuedGame { tournament, game, reply }).await;
        stored.await.unwrap_or_else(|_| Err(Status::unavailable("it is stopping")))
    }
}

async fn write_forever(store: SharedStore, mut queued: mpsc::Receiver<QueuedGame>) {
    let mut waiting = Vec::new();
    while queued.recv_many(&mut waiting, MAX_BATCH).await > 0 {
        while let Some(first) = waiting.first() {
            let tournament = Arc::clone(&first.tournament);
            let is_same = |other: &mut QueuedGame| other.tournament == tournament;
            let batch = waiting.extract_if(.., is_same).collect();
            write_batch(&store, tournament, batch).await;
        }
    }
}

async fn write_batch(
    store: &SharedStore,
    tournament: Arc<StoredTournament>,
    batch: Vec<QueuedGame>,
) {
    let (games, replies): (Vec<_>, Vec<_>) =
        batch.into_iter().map(|queued| (queued.game, queued.reply)).unzip();
    let stored = store.run(move |store| add_if_current(store, &tournament, &games)).await;

    for (index, reply) in replies.into_iter().enumerate() {
        let own = match &stored {
            Ok(ids) => Ok(ids.as_ref().map(|ids| ids[index])),
            Err(status) => Err(status.clone()),
        };
        // A caller that has left will send its game again, or find it among the results.
        _ = reply.send(own);
    }
}

fn add_if_current(
    store: &mut Store,
    tournament: &StoredTournament,
    games: &[TournamentGame],
) -> Result<Option<Vec<i64>>, ArenaError> {
    if store.tournament(&tournament.name)?.as_ref() != Some(tournament) {
        return Ok(None);
    }
    store.add_tournament_games(tournament.id, games).map(Some)
}
