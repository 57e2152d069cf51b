//! Copies a tournament's games from several stores into one, each game once.

use std::collections::HashSet;

use turnwire_referee::{ArenaError, GameRecord};
use turnwire_store::{Detail, Store, StoredTournament, TournamentGame};

use super::source::MergeSource;

/// One store's part of a tournament.
pub(super) struct Part<'a> {
    pub source: &'a MergeSource,
    pub tournament: &'a StoredTournament,
    /// The entrants that have resubmitted since its games were played.
    pub outdated_players: Vec<String>,
}

/// What merging has done to one tournament.
#[derive(Debug, Default)]
pub struct MergeReport {
    /// The tournament's name.
    pub tournament: String,
    /// The games that were copied, whether they count or not.
    pub added: usize,
    /// The games that the target had already.
    pub already_there: usize,
    /// The added games that do not count, because another was played for the same fixture.
    pub played_twice: usize,
}

/// Is the same for the copies of one game, and differs if a fixture is played again.
#[derive(PartialEq, Eq, Hash)]
struct GameKey {
    started_ms: u64,
    seed: u64,
    players: Vec<String>,
}

impl GameKey {
    fn of(record: &GameRecord) -> Self {
        let players = record.seats.iter().map(|seat| seat.player.clone()).collect();
        Self { started_ms: record.started_ms, seed: record.seed, players }
    }
}

/// The games in the target.
#[derive(Default)]
struct Target {
    games: HashSet<GameKey>,
    /// The labels that have a game which counts.
    labels: HashSet<String>,
    /// The games that some store has set aside. Older copies of them must not count either.
    set_aside: HashSet<GameKey>,
    report: MergeReport,
}

pub(super) fn copy_games(
    parts: &[Part<'_>],
    store: &mut Store,
    tournament: &StoredTournament,
) -> Result<MergeReport, ArenaError> {
    let mut target = Target::default();
    target.report.tournament.clone_from(&tournament.name);
    for part in parts {
        part.source.open()?.read_games(part.tournament, Detail::Results, |games| {
            let uncounted = games.iter().filter(|game| !part.counts(game));
            target.set_aside.extend(uncounted.map(|game| GameKey::of(&game.record)));
            Ok(())
        })?;
    }
    target.read(store, tournament)?;

    for part in parts {
        part.source.open()?.read_games(part.tournament, Detail::Whole, |games| {
            let new: Vec<_> = games.into_iter().filter_map(|game| target.admit(game)).collect();
            store.add_tournament_games(tournament.id, &new).map(drop)
        })?;
    }
    Ok(target.report)
}

impl Part<'_> {
    fn counts(&self, game: &TournamentGame) -> bool {
        let mut players = game.record.seats.iter().map(|seat| &seat.player);
        game.label.is_some() && !players.any(|player| self.outdated_players.contains(player))
    }
}

impl Target {
    /// Learns which games `store` has, and sets aside those that another store has set aside.
    fn read(&mut self, store: &mut Store, tournament: &StoredTournament) -> Result<(), ArenaError> {
        let mut last_id = 0;
        let mut to_set_aside = Vec::new();
        loop {
            let games = store.tournament_games(tournament.id, last_id, Detail::Results)?;
            let Some(last) = games.last() else { return store.set_aside(&to_set_aside) };
            last_id = last.id;

            for TournamentGame { id, label, record, .. } in games {
                let key = GameKey::of(&record);
                match label {
                    Some(_) if self.set_aside.contains(&key) => to_set_aside.push(id),
                    _ => self.labels.extend(label),
                }
                self.games.insert(key);
            }
        }
    }

    /// `game` as it is to be stored, or `None` if the target has it.
    fn admit(&mut self, mut game: TournamentGame) -> Option<TournamentGame> {
        let key = GameKey::of(&game.record);
        if self.set_aside.contains(&key) {
            game.label = None;
        }
        if !self.games.insert(key) {
            self.report.already_there += 1;
            return None;
        }

        self.report.added += 1;
        if let Some(label) = &game.label
            && !self.labels.insert(label.clone())
        {
            self.report.played_twice += 1;
            game.label = None;
        }
        Some(game)
    }
}
