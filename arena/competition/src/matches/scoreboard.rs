//! Adds up the games of a match.

use serde::Serialize;
use turnwire_referee::{GameRecord, ScheduledGame, Score, SeatRecord};

use crate::statistics::{AdjustedScores, Estimate, Repeats, SetScores, Sprt, SprtState};
use crate::tally::Tally;

/// The results of the games so far.
pub(super) struct Scoreboard {
    /// The names of the seats.
    pub seats: &'static [&'static str],
    pub games: u64,
    /// One for each entrant.
    pub players: Vec<PlayerScore>,
    /// The first entrant's score in each complete set.
    pub set_scores: SetScores,
    pub repeats: Repeats,
    /// How many of the latest games were all repeats of earlier ones.
    pub repeats_in_a_row: u64,
    pub games_with_a_forfeit: u64,
    pub capped_games: u64,
}

/// One entrant's part of the scoreboard.
pub(super) struct PlayerScore {
    pub tally: Tally,
    /// One for each seat.
    pub by_seat: Vec<SeatScore>,
    /// Its score less its luck in each complete set, if luck is measured.
    adjusted_scores: Option<AdjustedScores>,
    /// Its points and its luck in the set that is being played.
    points_in_set: f64,
    luck_in_set: f64,
}

/// One entrant's results in one seat.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub(super) struct SeatScore {
    pub wins: u64,
    pub draws: u64,
    pub losses: u64,
}

impl Scoreboard {
    pub fn new(names: &[&str], seats: &'static [&'static str], measures_luck: bool) -> Self {
        let new_player = |name: &&str| PlayerScore {
            tally: Tally::new(name),
            by_seat: vec![SeatScore::default(); seats.len()],
            adjusted_scores: measures_luck.then(|| AdjustedScores::new(seats.len())),
            points_in_set: 0.0,
            luck_in_set: 0.0,
        };
        Self {
            seats,
            games: 0,
            players: names.iter().map(new_player).collect(),
            set_scores: SetScores::default(),
            repeats: Repeats::default(),
            repeats_in_a_row: 0,
            games_with_a_forfeit: 0,
            capped_games: 0,
        }
    }

    /// Whether the last game was the last of its set.
    pub fn is_set_complete(&self) -> bool {
        self.games.is_multiple_of(self.seats.len() as u64)
    }

    pub fn add(&mut self, scheduled: &ScheduledGame, record: &GameRecord) {
        self.games += 1;
        self.games_with_a_forfeit +=
            u64::from(record.seats.iter().any(|seat| seat.forfeit.is_some()));
        self.capped_games += u64::from(record.capped_at.is_some());

        let distinct_before = self.repeats.distinct_games();
        self.repeats.add(record.moves_hash, &scheduled.players);
        let is_repeat = self.repeats.distinct_games() == distinct_before;
        self.repeats_in_a_row = if is_repeat { self.repeats_in_a_row + 1 } else { 0 };

        let entrants = scheduled.players.iter().flatten();
        for (seat, (&entrant, result)) in entrants.zip(&record.seats).enumerate() {
            self.players[entrant].add(seat, result);
        }
        if self.is_set_complete() {
            self.finish_set();
        }
    }

    fn finish_set(&mut self) {
        let games = self.seats.len() as f64;
        self.set_scores.add(self.players[0].points_in_set / games);
        for player in &mut self.players {
            if let Some(scores) = &mut player.adjusted_scores {
                scores.add((player.points_in_set - player.luck_in_set) / games);
            }
            player.points_in_set = 0.0;
            player.luck_in_set = 0.0;
        }
    }

    /// How much stronger the first entrant is than the second, in a game for two.
    pub fn elo(&self) -> Option<Estimate> {
        if self.seats.len() != 2 {
            return None;
        }
        self.set_scores.weighted(self.repeats.game_weight()).elo()
    }

    /// The scores of `player` less its luck, if luck is measured.
    pub fn adjusted_scores(&self, player: &PlayerScore) -> Option<AdjustedScores> {
        Some(player.adjusted_scores?.weighted(self.repeats.game_weight()))
    }

    /// How far a `test` of the first entrant has come.
    pub fn sprt_state(&self, test: Sprt) -> SprtState {
        if let Some(scores) = self.adjusted_scores(&self.players[0]) {
            return test.state(|mean| scores.log_likelihood(mean), self.seats.len());
        }
        let scores = self.set_scores.weighted(self.repeats.game_weight());
        test.state(|mean| scores.log_likelihood(mean), self.seats.len())
    }

    pub fn rests_mostly_on_forfeits(&self) -> bool {
        2 * self.games_with_a_forfeit > self.games
    }
}

impl PlayerScore {
    fn add(&mut self, seat: usize, result: &SeatRecord) {
        let forfeit_kind = result.forfeit.as_ref().map(|forfeit| forfeit.kind);
        self.tally.add(result.score, forfeit_kind, result.thinking);
        self.points_in_set += result.score.points(self.by_seat.len());
        self.luck_in_set += result.luck;

        let in_seat = &mut self.by_seat[seat];
        match result.score {
            Score::Win => in_seat.wins += 1,
            Score::Draw => in_seat.draws += 1,
            Score::Loss => in_seat.losses += 1,
        }
    }
}
