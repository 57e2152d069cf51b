//! Counts one player's wins, draws, losses and forfeits, and its time.

use std::collections::BTreeMap;
use std::time::Duration;

use serde::Serialize;
use turnwire_core::{FaultKind, printable};
use turnwire_referee::{Score, ThinkingTime};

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
    #[serde(skip)]
    pub thinking: ThinkingTime,
}

/// The times of a player that takes clearly longer than its move time.
#[derive(Clone, Copy, Debug, Serialize)]
pub(crate) struct Overrun {
    move_time_ms: f64,
    mean_ms: f64,
    max_ms: f64,
}

impl Overrun {
    /// A sentence for a report.
    pub fn note(&self, player: &str) -> String {
        let Self { move_time_ms, mean_ms, max_ms } = self;
        format!(
            "{} overran its move time of {move_time_ms} ms: it took {mean_ms:.0} ms a move on \
             average, and {max_ms:.0} ms at worst.",
            printable(player)
        )
    }
}

/// A time in milliseconds, to the nearest microsecond below.
pub(crate) fn milliseconds(time: Duration) -> f64 {
    time.as_micros() as f64 / 1000.0
}

/// A sentence for a report, if any games reached the cap on their length.
pub(crate) fn capped_games_note(capped_games: u64) -> Option<String> {
    (capped_games > 0).then(|| {
        format!(
            "The cap on a game's length (max-moves) made a draw of {capped_games} of the games."
        )
    })
}

impl Tally {
    pub fn new(name: &str) -> Self {
        Self { name: name.to_owned(), ..Self::default() }
    }

    pub fn add(&mut self, score: Score, forfeit_kind: Option<FaultKind>, thinking: ThinkingTime) {
        self.thinking.add(thinking);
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

    /// Its times, if they are too long.
    pub fn overrun(&self) -> Option<Overrun> {
        let thinking = Some(self.thinking).filter(ThinkingTime::is_overrun)?;
        Some(Overrun {
            move_time_ms: milliseconds(thinking.allowed?),
            mean_ms: milliseconds(thinking.mean()?),
            max_ms: milliseconds(thinking.longest),
        })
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
