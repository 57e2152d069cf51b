//! The result of a match, as a table and as JSON.

use std::fmt;

use serde::Serialize;
use turnwire_core::printable;
use turnwire_referee::columns;

use crate::statistics::{Estimate, SprtState, success_rate};
use crate::tally::Tally;

/// The result of a [`Match`](crate::Match).
#[derive(Debug, Serialize)]
pub struct MatchReport {
    pub(crate) games: u64,
    pub(crate) players: Vec<PlayerReport>,
    pub(crate) seed: u64,
    /// How much stronger the first player is than the second, in a game for two.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) elo: Option<Estimate>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) sprt: Option<SprtState>,
}

/// One player's line of the report.
#[derive(Debug, Serialize)]
pub(crate) struct PlayerReport {
    #[serde(flatten)]
    tally: Tally,
    win_rate: Estimate,
}

impl PlayerReport {
    pub fn new(tally: Tally) -> Self {
        let win_rate = success_rate(tally.wins, tally.games());
        Self { tally, win_rate }
    }

    fn cells(&self) -> [String; 6] {
        [
            self.tally.name.clone(),
            self.tally.wins.to_string(),
            self.tally.draws.to_string(),
            self.tally.losses.to_string(),
            self.win_rate.format_as_percentage(),
            self.tally.forfeit_summary(),
        ]
    }
}

impl fmt::Display for MatchReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let header = ["player", "wins", "draws", "losses", "win rate (95%)", "forfeits"];
        writeln!(f, "{}", columns(header, self.players.iter().map(PlayerReport::cells)))?;
        write!(f, "{} games, seed {}", self.games, self.seed)?;

        if let Some(elo) = self.elo {
            let first_player = printable(&self.players[0].tally.name);
            write!(f, "\nElo of {first_player}: {}", elo.format_as_elo())?;
        }
        if let Some(sprt) = &self.sprt {
            write!(f, "\n{sprt}")?;
        }
        Ok(())
    }
}
