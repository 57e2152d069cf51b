//! Counts one player's wins, draws, losses and forfeits.

use std::collections::BTreeMap;

use serde::Serialize;
use turnwire_core::FaultKind;
use turnwire_referee::Score;

/// A player's points from one game. The game is worth one point, which a draw shares out equally.
pub(crate) fn points(score: Score, players: usize) -> f64 {
    match score {
        Score::Win => 1.0,
        Score::Draw => 1.0 / players as f64,
        Score::Loss => 0.0,
    }
}

/// One player's results.
#[derive(Clone, Debug, Default, Serialize)]
pub(crate) struct Tally {
    pub name: String,
    pub wins: u64,
    pub draws: u64,
    /// The games that it lost, including those that it forfeited.
    pub losses: u64,
    pub forfeits: u64,
    forfeits_by_kind: BTreeMap<FaultKind, u64>,
}

impl Tally {
    pub fn new(name: &str) -> Self {
        Self { name: name.to_owned(), ..Self::default() }
    }

    pub fn add(&mut self, score: Score, forfeit_kind: Option<FaultKind>) {
        match score {
            Score::Win => self.wins += 1,
            Score::Draw => self.draws += 1,
            Score::Loss => self.losses += 1,
        }
        if let Some(kind) = forfeit_kind {
            self.forfeits += 1;
            *self.forfeits_by_kind.entry(kind).or_default() += 1;
        }
    }

    pub fn games(&self) -> u64 {
        self.wins + self.draws + self.losses
    }

    /// The forfeits as text, such as `3 (2 illegal, 1 late)`.
    pub fn forfeit_summary(&self) -> String {
        if self.forfeits == 0 {
            return "0".to_owned();
        }
        let kinds: Vec<String> =
            self.forfeits_by_kind.iter().map(|(kind, count)| format!("{count} {kind}")).collect();
        format!("{} ({})", self.forfeits, kinds.join(", "))
    }
}
