//! Judges the moves that one seat has made in one game.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use turnwire_core::{Budget, Engine, GamePhase, Line, SearchLimits, Stepwise};
use turnwire_referee::{Exchange, RecordedMove, Score, SeatRecord, recorded_moves};

/// The positions that each search of a review visits, unless it is told otherwise.
pub const DEFAULT_NODES: u64 = 5_000;
/// The phases in which moves are judged, and their names. No engine ranks the moves of a setup.
pub(crate) const PHASES: [(GamePhase, &str); 3] =
    [(GamePhase::Opening, "opening"), (GamePhase::Middle, "middle"), (GamePhase::End, "end")];

/// What a review has found of one seat in one game. The store keeps it as JSON.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SeatReview {
    pub(crate) game_name: String,
    pub(crate) seat: String,
    pub(crate) score: Score,
    pub(crate) has_forfeited: bool,
    /// In the order of [`PHASES`].
    pub(crate) by_phase: [Tally; 3],
    pub(crate) mistakes: Vec<Mistake>,
}

/// Counts the moves in which a player had a choice.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Tally {
    pub moves: u64,
    pub mistakes: u64,
    pub total_loss: f64,
}

/// A move that gave up much of the mover's chance, or a win that was certain.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Mistake {
    /// Its number in its game, from 1.
    #[serde(rename = "move")]
    pub number: usize,
    /// The position before it, in the game's notation.
    pub position: String,
    /// The move itself.
    pub played: String,
    /// The engine's move.
    pub best: String,
    /// How much lower the mover's chance of winning is than after `best`, from 0 to 1.
    pub loss: f64,
    /// If `best` wins by force and this is not known to: in how many turns.
    pub missed_win_in: Option<u32>,
    /// If this loses by force and `best` is not known to: in how many turns of the opponent.
    pub loses_in: Option<u32>,
}

/// A review in progress, of any game. It goes a move at a time, so that other work can come between.
pub trait GameReview: Send {
    /// Judges the next move, and returns whether there was one. Only the interrupt of `limits`
    /// counts, and if that stops a search, the review must be dropped.
    fn judge_next(&mut self, limits: &SearchLimits<'_>) -> bool;

    /// What it has found so far.
    fn result(&self) -> &SeatReview;

    /// Judges all the moves that are left.
    fn finish(&mut self) -> SeatReview {
        while self.judge_next(&SearchLimits::new(Budget::of_nodes(0))) {}
        self.result().clone()
    }
}

pub(crate) struct ReviewOf<G: Stepwise> {
    engine: Arc<dyn Engine<G>>,
    nodes: u64,
    moves: std::vec::IntoIter<RecordedMove<G>>,
    result: SeatReview,
}

/// One move matters less among more players. This is 5% for two, and 1.25% for four.
pub(crate) fn min_mistake_loss(seats: usize) -> f64 {
    0.2 / (seats * seats) as f64
}

impl<G: Stepwise> ReviewOf<G> {
    pub fn new(
        engine: Arc<dyn Engine<G>>,
        nodes: u64,
        exchanges: &[Exchange],
        seat: &SeatRecord,
    ) -> Self {
        let mut moves = recorded_moves::<G>(exchanges);
        moves.retain(|recorded| G::SEATS[recorded.seat] == seat.seat);
        let result = SeatReview {
            game_name: G::NAME.to_owned(),
            seat: seat.seat.clone(),
            score: seat.score,
            has_forfeited: seat.forfeit.is_some(),
            by_phase: Default::default(),
            mistakes: Vec::new(),
        };
        Self { engine, nodes, moves: moves.into_iter(), result }
    }

    /// `None` if the move is not judged: it is a forfeit, a part of the setup, or the only one.
    fn judge(&mut self, recorded: &RecordedMove<G>, limits: &SearchLimits<'_>) -> Option<()> {
        let played = recorded.played.as_ref()?;
        let position = G::position_of(&recorded.situation, 0)?;
        let phase = PHASES.iter().position(|&(phase, _)| phase == G::phase(&position))?;
        let is_played = |other: &G::Move| G::is_same_move(&position, other, played);
        if G::legal_moves(&position).iter().all(is_played) {
            return None;
        }

        let best = self.engine.lines(&recorded.situation, 1, limits).pop()?;
        let mut tally = Tally { moves: 1, ..Tally::default() };
        if !is_played(&best.moves[0]) {
            // Both moves get the same kind of search, so that their chances can be compared.
            let mut after_best = self.engine.line_after(&position, &best.moves[0], limits)?;
            after_best.wins_in = best.wins_in.or(after_best.wins_in);
            let after_played = self.engine.line_after(&position, played, limits)?;

            let found = compare(recorded, &position, &after_best, &after_played);
            tally.total_loss = found.loss;
            if found.loss >= min_mistake_loss(G::SEATS.len()) || found.missed_win_in.is_some() {
                tally.mistakes = 1;
                self.result.mistakes.push(found);
            }
        }
        self.result.by_phase[phase].add(&tally);
        Some(())
    }
}

fn compare<G: Stepwise>(
    recorded: &RecordedMove<G>,
    position: &G::Position,
    best: &Line<G>,
    played: &Line<G>,
) -> Mistake {
    let loss = (best.chances[recorded.seat] - played.chances[recorded.seat]).max(0.0);
    Mistake {
        number: recorded.number,
        position: G::write_notation(position),
        played: G::write_move(&played.moves[0]),
        best: G::write_move(&best.moves[0]),
        // With four decimals, the number is the same again when it is read from the store.
        loss: (f64::from(loss) * 1e4).round() / 1e4,
        missed_win_in: best.wins_in.filter(|_| played.wins_in.is_none()),
        loses_in: played.loses_in.filter(|_| best.loses_in.is_none()),
    }
}

impl<G: Stepwise> GameReview for ReviewOf<G> {
    fn judge_next(&mut self, limits: &SearchLimits<'_>) -> bool {
        let Some(recorded) = self.moves.next() else { return false };
        let budget = Budget::of_nodes(self.nodes);
        self.judge(&recorded, &SearchLimits { budget, threads: 1, ..*limits });
        true
    }

    fn result(&self) -> &SeatReview {
        &self.result
    }
}

impl Tally {
    pub fn add(&mut self, other: &Self) {
        self.moves += other.moves;
        self.mistakes += other.mistakes;
        self.total_loss = ((self.total_loss + other.total_loss) * 1e4).round() / 1e4;
    }
}
