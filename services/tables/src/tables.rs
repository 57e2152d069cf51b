//! The settings of one game's tables, and what those tables share.

use std::sync::Arc;
use std::time::Duration;

use tokio_util::task::TaskTracker;
use turnwire_core::{NamedEngine, Wire};
use turnwire_referee::RunContext;

use crate::game_keeper::GameKeeper;
use crate::guest_forms::GuestForms;
use crate::live::LiveGames;

/// The tables of one game. A legacy player that dials in is a *guest*, and is given a game.
pub struct StandingTables<G: Wire> {
    /// The engine that takes the seats that no guest takes.
    pub engine: NamedEngine<G>,
    /// How long an engine thinks about a move, if not the game's default.
    pub move_time: Option<Duration>,
    /// How many guests a table waits for.
    pub guests: usize,
    /// How long the first guest at a table waits for the others.
    pub guest_wait: Duration,
    /// The settings of every game, the engines' scheduler, and the signal to stop.
    pub context: Arc<RunContext>,
    /// Where games are shown while they are played.
    pub live: Arc<LiveGames>,
    /// Where finished games are stored.
    pub keeper: Arc<GameKeeper>,
    /// Has a task for each game, until that is stored.
    pub games: TaskTracker,
    /// What is known of the forms that guests can read.
    pub forms: Arc<GuestForms>,
}
