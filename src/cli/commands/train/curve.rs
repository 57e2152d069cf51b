//! The learning curve: one row of figures for each generation.

use turnwire_core::Game;
use turnwire_parcheesi::Parcheesi;
use turnwire_search::Losses;

/// What is known about a generation that has ended.
pub(super) struct Generation {
    /// Its number, from 1.
    pub number: usize,
    /// The games of the run so far.
    pub games: u64,
    /// The positions that it learned from, including those of earlier generations.
    pub positions: usize,
    /// The previous network's losses on the new games.
    pub fresh: Losses,
    /// The losses during the last epoch.
    pub studied: Losses,
    /// The new network's losses on the positions that are held out.
    pub held_out: Losses,
    /// The new network's share of the points in a short test match.
    pub score: f32,
}

/// A column's name, and how to write its cell.
type Column = (&'static str, fn(&Generation) -> String);

const GAMES: Column = ("games", |generation| generation.games.to_string());
const HELD_OUT_ERROR: Column =
    ("held_out_error", |generation| format_loss(generation.held_out.squared_error));

// People's scripts read the curve, so a new column goes at the end.

const TWO_PLAYER_COLUMNS: &[Column] = &[
    ("generation", |generation| generation.number.to_string()),
    GAMES,
    ("positions", |generation| generation.positions.to_string()),
    ("fresh_error", |generation| format_loss(generation.fresh.squared_error)),
    ("studied_error", |generation| format_loss(generation.studied.squared_error)),
    ("score_against_last", |generation| format!("{:.3}", generation.score)),
    HELD_OUT_ERROR,
    ("held_out_policy_loss", |generation| format_loss(generation.held_out.policy_loss)),
];

const PARCHEESI_COLUMNS: &[Column] = &[
    GAMES,
    ("squared_error", |generation| format_loss(generation.studied.squared_error)),
    ("win_rate_against_heuristic", |generation| format!("{:.3}", generation.score)),
    HELD_OUT_ERROR,
];

/// The columns of one game's curve.
pub(super) struct Curve(&'static [Column]);

impl Curve {
    pub fn of(game: &str) -> Self {
        Self(if game == Parcheesi::NAME { PARCHEESI_COLUMNS } else { TWO_PLAYER_COLUMNS })
    }

    pub fn header(&self) -> String {
        self.0.iter().map(|&(name, _)| name).collect::<Vec<_>>().join(",")
    }

    pub fn row(&self, generation: &Generation) -> String {
        self.0.iter().map(|(_, cell)| cell(generation)).collect::<Vec<_>>().join(",")
    }
}

/// A loss as a cell of a curve. It is empty if there were too few positions to measure it.
pub(super) fn format_loss(loss: Option<f64>) -> String {
    loss.map(|loss| format!("{loss:.6}")).unwrap_or_default()
}
