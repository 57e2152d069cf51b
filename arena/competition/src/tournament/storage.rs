//! Where a tournament's settings and games are kept: in a file, or in an arena's store.

use std::fmt;
use std::path::Path;

use tokio_util::sync::CancellationToken;
use turnwire_referee::ArenaError;
use turnwire_store::{
    Detail, SeatResult, SettingsChange, Store, StoredTournament, TournamentGame, TournamentResults,
};

use crate::remote::ArenaClient;

/// A store, on this machine or another.
pub enum Storage {
    /// A file that we have open.
    File(Box<Store>),
    /// The store of an arena.
    Arena(Box<ArenaClient>),
}

impl From<Store> for Storage {
    fn from(store: Store) -> Self {
        Self::File(Box::new(store))
    }
}

impl From<ArenaClient> for Storage {
    fn from(client: ArenaClient) -> Self {
        Self::Arena(Box::new(client))
    }
}

impl Storage {
    /// The path of its file, if that is on this machine.
    pub(super) fn path(&self) -> Option<&Path> {
        match self {
            Self::File(store) => Some(store.path()),
            Self::Arena(_) => None,
        }
    }

    /// The file of the token that it needs, if it is an arena's.
    pub(super) fn token_file(&self) -> Option<&Path> {
        match self {
            Self::File(_) => None,
            Self::Arena(client) => client.address().token_file.as_deref(),
        }
    }

    /// An error about what it holds.
    pub(super) fn error(&self, problem: impl ToString) -> ArenaError {
        match self {
            Self::File(store) => ArenaError::file(store.path())(problem),
            Self::Arena(_) => ArenaError::Remote(self.to_string(), problem.to_string()),
        }
    }

    /// Once `stop` is cancelled, we no longer wait for a store that is busy or away.
    pub(super) fn stop_waiting_on(&mut self, stop: CancellationToken) {
        match self {
            Self::File(store) => store.stop_waiting = stop,
            Self::Arena(client) => client.stop_waiting = stop,
        }
    }

    pub(super) fn tournaments(&mut self) -> Result<Vec<StoredTournament>, ArenaError> {
        match self {
            Self::File(store) => store.tournaments(),
            Self::Arena(client) => client.tournaments(None),
        }
    }

    pub(super) fn tournament(
        &mut self,
        name: &str,
    ) -> Result<Option<StoredTournament>, ArenaError> {
        match self {
            Self::File(store) => store.tournament(name),
            Self::Arena(client) => Ok(client.tournaments(Some(name))?.pop()),
        }
    }

    /// The tournament as it is now stored, or `None` if another change came first.
    pub(super) fn save(
        &mut self,
        change: &SettingsChange<'_>,
    ) -> Result<Option<StoredTournament>, ArenaError> {
        let id = match self {
            Self::File(store) => store.save_tournament(change)?,
            Self::Arena(client) => client.save_tournament(change)?,
        };
        let name = change.name.to_owned();
        Ok(id.map(|id| StoredTournament { id, name, settings_json: change.settings_json.into() }))
    }

    /// Stores a game, and returns the number of the one that counts for its label.
    pub(super) fn add_game(
        &mut self,
        tournament: &StoredTournament,
        game: TournamentGame,
    ) -> Result<i64, ArenaError> {
        match self {
            Self::File(store) => Ok(store.add_tournament_games(tournament.id, &[game])?[0]),
            Self::Arena(client) => client.add_game(&tournament.name, game),
        }
    }

    /// Passes all of a tournament's games to `take`, the oldest first, some at a time.
    pub(super) fn read_games(
        &mut self,
        tournament: &StoredTournament,
        detail: Detail,
        mut take: impl FnMut(Vec<TournamentGame>) -> Result<(), ArenaError>,
    ) -> Result<(), ArenaError> {
        let mut last_id = 0;
        loop {
            let games = match self {
                Self::File(store) => store.tournament_games(tournament.id, last_id, detail)?,
                Self::Arena(client) => client.games(&tournament.name, last_id, detail)?,
            };
            match games.last() {
                Some(last) if last.id > last_id => last_id = last.id,
                _ => return Ok(()),
            }
            take(games)?;
        }
    }

    /// The results of the games that count.
    pub(super) fn results(
        &mut self,
        tournament: &StoredTournament,
    ) -> Result<TournamentResults, ArenaError> {
        if let Self::File(store) = self {
            return store.results(tournament.id);
        }
        let mut results = TournamentResults::new();
        self.read_games(tournament, Detail::Results, |games| {
            results.extend(games.into_iter().filter_map(labelled_results));
            Ok(())
        })?;
        Ok(results)
    }
}

fn labelled_results(game: TournamentGame) -> Option<(String, Vec<SeatResult>)> {
    let TournamentGame { id, label, record, .. } = game;
    let results = record.seats.into_iter().map(|seat| SeatResult {
        game_id: id,
        player: seat.player,
        score: seat.score,
        forfeit_kind: seat.forfeit.map(|forfeit| forfeit.kind),
        thinking: seat.thinking,
        moves_hash: record.moves_hash,
        is_capped: record.capped_at.is_some(),
        machine: record.machine.clone(),
    });
    Some((label?, results.collect()))
}

impl fmt::Display for Storage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::File(store) => store.path().display().fmt(f),
            Self::Arena(client) => client.address().fmt(f),
        }
    }
}
