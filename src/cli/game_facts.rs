//! A game's constants as plain data.

use std::time::Duration;

use turnwire_core::{Wire, excerpt};
use turnwire_strategy::Servable;

use super::errors::UsageError;

/// The deadline for an answer when the administrator's limit is not known.
const DEFAULT_DEADLINE: Duration = Duration::from_secs(8);
/// We answer a quarter of the administrator's limit early, but no earlier than this.
const MAX_DEADLINE_MARGIN: Duration = Duration::from_secs(2);

/// The constants of one game. A function that takes these need not be generic over the game, and so
/// is compiled once and not once for each game.
#[derive(Clone, Copy)]
pub(super) struct GameFacts {
    pub name: &'static str,
    /// The seats' names, in the order of play.
    pub seats: &'static [&'static str],
    /// The seat with a given name, in any letter case.
    pub find_seat: fn(&str) -> Option<usize>,

    /// The course's port for each seat.
    pub course_ports: &'static [u16],
    /// The default port of its strategy.
    pub grpc_port: u16,
    /// The default port of its standing table.
    pub table_port: u16,

    /// How long an engine thinks by default.
    pub move_time: Duration,
    /// How long a referee waits for a reply by default.
    pub reply_limit: Duration,
    /// Whether the administrator's limit on a move is a setting of each contest.
    pub has_time_limit: bool,
    /// An engine that must finish its search to be correct, and so has no default deadline.
    pub exact_engine: Option<&'static str>,

    /// Whether a message tells a player its seat. If none does, the port that it dials decides.
    pub tells_seat: bool,
    /// Whether administrators dial the gateway. If not, the gateway dials them.
    pub administrators_dial_us: bool,
    /// Whether its messages can be written in two forms, which `--xml` chooses between.
    pub has_forms: bool,
    /// Whether any of its engines reads the file that `--config` names.
    pub reads_config: bool,
    /// Whether its games can begin from varied and from balanced openings.
    pub has_openings: bool,
}

impl GameFacts {
    /// The constants that `G`'s traits declare, with the most common value for each of the others.
    pub const fn new<G: Wire + Servable>(table_port: u16) -> Self {
        Self {
            name: G::NAME,
            seats: G::SEATS,
            find_seat: G::seat,
            course_ports: G::PORTS,
            grpc_port: G::GRPC_PORT,
            table_port,
            move_time: G::MOVE_TIME,
            reply_limit: G::REPLY_LIMIT,
            has_time_limit: false,
            exact_engine: None,
            tells_seat: G::TELLS_SEAT,
            administrators_dial_us: true,
            has_forms: G::HAS_FORMS,
            reads_config: false,
            has_openings: G::BALANCED_OPENINGS.is_some(),
        }
    }

    /// The seat called `role`, in any letter case. With no role, it is the first seat.
    pub fn seat(&self, role: Option<&str>) -> Result<usize, UsageError> {
        let Some(role) = role else { return Ok(0) };
        (self.find_seat)(role).ok_or_else(|| {
            let roles = self.seats.join(" or ");
            UsageError::new(format!("a role in {} is {roles}, not {}", self.name, excerpt(role)))
        })
    }

    /// When `engine` must have answered, unless `--deadline` says otherwise. `time_limit` is the
    /// administrator's limit on a move, if a flag gives it.
    pub fn default_deadline(&self, engine: &str, time_limit: Option<Duration>) -> Option<Duration> {
        let default_limit = self.has_time_limit.then_some(self.reply_limit);
        match time_limit.or(default_limit) {
            Some(limit) => {
                let margin = (limit / 4).min(MAX_DEADLINE_MARGIN);
                Some(limit - margin)
            }
            None if self.exact_engine == Some(engine) => None,
            None => Some(DEFAULT_DEADLINE),
        }
    }
}
