//! Adds up the reviews of one player's games.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use serde::Serialize;
use turnwire_referee::Score;

use crate::review::{Mistake, PHASES, SeatReview, Tally};

/// How many moves each list of a report has, unless it is told otherwise.
pub const REPORT_LENGTH: usize = 10;

/// Where a player goes wrong. Its fields are the keys of the JSON report.
#[derive(Serialize)]
pub struct Report {
    /// How many games were reviewed.
    pub games: usize,
    /// How many of them it has forfeited.
    pub forfeits: usize,
    /// Its accuracy in each phase of each kind of game.
    pub by_phase: Vec<Accuracy>,
    /// The same for each seat.
    pub by_seat: Vec<Accuracy>,
    /// How often it did not play a win that was certain.
    pub missed_win_count: usize,
    /// The worst of those moves.
    pub missed_wins: Vec<GameMistake>,
    /// How many games it lost after a move that let its opponent force a win.
    pub avoidable_loss_count: usize,
    /// The worst of those moves, each the last such move of its game.
    pub avoidable_losses: Vec<GameMistake>,
    /// Its worst moves of any kind, the worst first.
    pub mistakes: Vec<GameMistake>,
}

/// How well a player has moved in some part of its games.
#[derive(Serialize)]
pub struct Accuracy {
    /// The kind of game, such as `tablut`.
    pub game_name: String,
    /// The phase, or the seat.
    pub name: String,
    /// The moves in which it had a choice.
    pub moves: u64,
    /// The share of those that were no mistake.
    pub accuracy: f64,
    /// The chance of winning that it gave up in an average move.
    pub mean_loss: f64,
}

/// A mistake, and where it was made.
#[derive(Clone, Serialize)]
pub struct GameMistake {
    /// The game's number.
    pub game: i64,
    /// The kind of game.
    pub game_name: String,
    /// The seat that moved.
    pub seat: String,
    /// The move.
    #[serde(flatten)]
    pub mistake: Mistake,
}

/// Collects reviews, in any order, for a [`Report`].
#[derive(Default)]
pub struct ReportBuilder {
    games: BTreeSet<i64>,
    forfeits: usize,
    by_phase: BTreeMap<(String, usize), Tally>,
    by_seat: BTreeMap<(String, String), Tally>,
    avoidable_losses: Vec<GameMistake>,
    mistakes: Vec<GameMistake>,
}

impl ReportBuilder {
    /// Adds the review of one seat in the game with this number.
    pub fn add(&mut self, game: i64, review: SeatReview) {
        let SeatReview { game_name, seat, score, has_forfeited, by_phase, mistakes } = review;
        self.games.insert(game);
        self.forfeits += usize::from(has_forfeited);
        for (phase, tally) in by_phase.iter().enumerate() {
            self.by_phase.entry((game_name.clone(), phase)).or_default().add(tally);
            self.by_seat.entry((game_name.clone(), seat.clone())).or_default().add(tally);
        }

        let locate = |mistake| GameMistake {
            game,
            game_name: game_name.clone(),
            seat: seat.clone(),
            mistake,
        };
        let losing_move = mistakes.iter().rfind(|mistake| mistake.loses_in.is_some());
        if let Some(losing_move) = losing_move.filter(|_| score == Score::Loss) {
            self.avoidable_losses.push(locate(losing_move.clone()));
        }
        self.mistakes.extend(mistakes.into_iter().map(locate));
    }

    /// The report, with at most `length` moves in each of its lists.
    pub fn finish(self, length: usize) -> Report {
        let is_missed_win = |found: &&GameMistake| found.mistake.missed_win_in.is_some();
        let missed_wins: Vec<_> = self.mistakes.iter().filter(is_missed_win).cloned().collect();
        let by_phase = self.by_phase.into_iter().filter_map(|((game_name, phase), tally)| {
            Accuracy::new(game_name, PHASES[phase].1.to_owned(), tally)
        });
        let by_seat = self.by_seat.into_iter();
        Report {
            games: self.games.len(),
            forfeits: self.forfeits,
            by_phase: by_phase.collect(),
            by_seat: by_seat
                .filter_map(|((game_name, seat), tally)| Accuracy::new(game_name, seat, tally))
                .collect(),
            missed_win_count: missed_wins.len(),
            missed_wins: worst(missed_wins, length),
            avoidable_loss_count: self.avoidable_losses.len(),
            avoidable_losses: worst(self.avoidable_losses, length),
            mistakes: worst(self.mistakes, length),
        }
    }
}

impl Accuracy {
    fn new(game_name: String, name: String, tally: Tally) -> Option<Self> {
        let moves = tally.moves as f64;
        (tally.moves > 0).then(|| Self {
            game_name,
            name,
            moves: tally.moves,
            accuracy: 1.0 - tally.mistakes as f64 / moves,
            mean_loss: tally.total_loss / moves,
        })
    }
}

/// The `length` worst. A mistake is listed once if it was made again in the same position, or if one
/// game overlooks the same move turn after turn.
fn worst(mut mistakes: Vec<GameMistake>, length: usize) -> Vec<GameMistake> {
    let place = |found: &GameMistake| (found.game, found.mistake.number);
    mistakes.sort_by(|first, second| {
        let by_loss = second.mistake.loss.total_cmp(&first.mistake.loss);
        by_loss.then(place(first).cmp(&place(second)))
    });

    let mut by_position = HashSet::new();
    let mut by_game = HashSet::new();
    let is_new = |GameMistake { game, mistake, .. }: &GameMistake| {
        by_position.insert((mistake.position.clone(), mistake.played.clone()))
            && by_game.insert((*game, mistake.best.clone()))
    };
    mistakes.into_iter().filter(is_new).take(length).collect()
}
