//! Checks the games that other machines report, against a tournament's schedule and the rules.

use std::collections::HashMap;

use turnwire_core::{Wire, excerpt};
use turnwire_referee::{
    Discrepancy, GameRecord, Openings, OpeningsSpec, ScheduledGame, VerifySettings, verify,
};
use turnwire_store::{StoreError, TournamentGame, TournamentResults};

use super::file::{MAX_ENTRANTS, MAX_GAMES, MAX_ROUNDS};
use super::schedule::{Schedule, known_games};
use super::settings::Settings;

/// Entrants that have left stay in the settings, so these may have more than a file can.
const MAX_STORED_ENTRANTS: usize = 2 * MAX_ENTRANTS;
/// The limit on a game's messages, once they are unpacked.
const MAX_MESSAGE_BYTES: u64 = 128 << 20;

/// One game's rules, without its type.
#[derive(Clone, Copy)]
pub struct GameRules {
    name: &'static str,
    seats: usize,
    built_in_openings: fn(&OpeningsSpec) -> Option<Openings>,
    verify: fn(&GameRecord, &ScheduledGame, &VerifySettings) -> Result<(), Discrepancy>,
}

impl GameRules {
    /// The rules of `G`.
    pub fn of<G: Wire>() -> Self {
        Self {
            name: G::NAME,
            seats: G::SEATS.len(),
            built_in_openings: OpeningsSpec::built_in::<G>,
            verify: verify::<G>,
        }
    }
}

/// Why some text cannot be a tournament's settings.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say it all")]
pub enum InvalidSettings {
    #[error("the settings cannot be read: {0}")]
    Json(#[from] serde_json::Error),
    #[error("there is no game called {}", excerpt(.0))]
    UnknownGame(String),
    #[error("the settings have an impossible number of {0}")]
    OutOfRange(&'static str),
}

/// Why a reported game is refused.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say it all")]
pub enum RefusedGame {
    #[error("the schedule has no such fixture")]
    UnknownFixture,
    #[error("its players, or their submissions, are not those of its fixture")]
    OtherPlayers,
    #[error("its messages cannot be unpacked: {0}")]
    Messages(#[from] StoreError),
    #[error("the rules do not bear it out: {0}")]
    Rules(#[from] Discrepancy),
}

/// The games that one tournament expects.
pub struct GameCheck {
    rules: GameRules,
    schedule: Schedule,
    verify_settings: VerifySettings,
    games: HashMap<String, ScheduledGame>,
}

impl GameCheck {
    /// Reads a tournament's settings. It expects no game until it has been given the results.
    pub fn new(settings_json: &str, known_rules: &[GameRules]) -> Result<Self, InvalidSettings> {
        let settings: Settings = serde_json::from_str(settings_json)?;
        let game = settings.game();
        let rules = known_rules.iter().find(|rules| rules.name == game);
        let &rules = rules.ok_or(InvalidSettings::UnknownGame(game))?;
        let schedule = settings.schedule(rules.seats);
        check_ranges(&schedule).map_err(InvalidSettings::OutOfRange)?;

        let openings = match settings.openings() {
            None => None,
            Some(OpeningsSpec::File(_)) if settings.opening_list.is_empty() => {
                return Err(InvalidSettings::OutOfRange("openings"));
            }
            Some(OpeningsSpec::File(_)) => Some(Openings::Listed(settings.opening_list[..].into())),
            Some(spec) => (rules.built_in_openings)(spec),
        };
        let verify_settings = VerifySettings { openings, max_moves: settings.max_moves() };
        Ok(Self { rules, schedule, verify_settings, games: HashMap::new() })
    }

    /// Whether its games depend on the results so far.
    pub fn has_rounds(&self) -> bool {
        self.schedule.format.has_rounds()
    }

    /// Expects the games that `results` decide.
    pub fn expect_games(&mut self, results: &TournamentResults) {
        let games = known_games(&self.schedule, results).games;
        self.games = games.into_iter().map(|game| (game.label.clone(), game)).collect();
    }

    /// Checks that `game` is expected, and that its messages lead to its result.
    pub fn check(&self, game: &TournamentGame) -> Result<(), RefusedGame> {
        let scheduled = game.label.as_ref().and_then(|label| self.games.get(label));
        let scheduled = scheduled.ok_or(RefusedGame::UnknownFixture)?;

        let entrants =
            scheduled.players.iter().flatten().map(|&index| &self.schedule.entrants[index]);
        let expected = entrants.map(|entrant| (&entrant.name, &entrant.version));
        if !game.record.seats.iter().map(|seat| (&seat.player, &seat.version)).eq(expected) {
            return Err(RefusedGame::OtherPlayers);
        }

        let exchanges = game.exchanges(MAX_MESSAGE_BYTES)?;
        let record = GameRecord { exchanges, ..game.record.clone() };
        Ok((self.rules.verify)(&record, scheduled, &self.verify_settings)?)
    }
}

/// Checks that `schedule` could have come from a file. The error names what is out of range.
fn check_ranges(schedule: &Schedule) -> Result<(), &'static str> {
    let entrants = schedule.entrants.len();
    if entrants > MAX_STORED_ENTRANTS || !(2..=entrants).contains(&schedule.initial_entrants) {
        return Err("entrants");
    }

    let is_possible = |group: &Vec<usize>| {
        (1..=schedule.seats).contains(&group.len()) && group.iter().all(|&one| one < entrants)
    };
    let rounds = schedule.rounds.max(schedule.drawn_rounds.len());
    if rounds > MAX_ROUNDS as usize || !schedule.drawn_rounds.iter().flatten().all(is_possible) {
        return Err("rounds");
    }
    if !(1..=entrants).contains(&schedule.pools) || schedule.advancing == 0 {
        return Err("groups");
    }

    let playing = schedule.playing(&schedule.everyone()).len();
    let pairs = (playing * playing.saturating_sub(1).max(rounds) / 2).max(1);
    if !(1..=MAX_GAMES / pairs as u64).contains(&schedule.games_per_group) {
        return Err("games");
    }
    Ok(())
}
