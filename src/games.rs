//! The one place that names the games. All else is generic over [`Playable`].

use std::path::Path;
use std::time::Duration;

use turnwire_core::{Catalog, Checkable, Picture, Question};
use turnwire_parcheesi::Parcheesi;
use turnwire_santorini::Santorini;
use turnwire_tablut::Tablut;

use crate::serving::Servable;

/// Runs `$body` once for each game, with `$G` as its type.
macro_rules! each_game {
    ($G:ident => $body:expr) => {
        $crate::games::each_game!($G => $body; turnwire_parcheesi::Parcheesi, turnwire_santorini::Santorini, turnwire_tablut::Tablut)
    };
    ($G:ident => $body:expr; $($game:ty),+) => {{
        $({
            type $G = $game;
            $body;
        })+
    }};
}

/// Returns `$body` for the game called `$name`, with `$G` as its type.
macro_rules! with_game {
    ($name:expr, $G:ident => $body:expr) => {{
        $crate::games::each_game!($G => if <$G as turnwire_core::Game>::NAME.eq_ignore_ascii_case($name) { return $body });
        Err($crate::process::Usage(format!("there is no game called {}", turnwire_core::excerpt($name))).into())
    }};
}

pub(crate) use each_game;
pub(crate) use with_game;

pub(crate) fn names() -> Vec<&'static str> {
    let mut names = Vec::new();
    each_game!(G => names.push(<G as turnwire_core::Game>::NAME));
    names
}

/// What the command knows of a game, beyond its rules and its wire.
pub(crate) trait Playable: Checkable + Picture + Servable {
    /// Whether administrators dial the gateway. If not, it only ever dials them.
    const IS_DIALLED: bool = true;
    const TABLE_PORT: u16;
    /// Whether the administrator's limit on a move is a setting of each contest.
    const HAS_TIME_LIMIT: bool = false;
    /// An engine that owes an exact answer, and so can be held to no deadline.
    const EXACT_ENGINE: Option<&'static str> = None;
    /// Whether any of its engines reads the file that `--config` names.
    const READS_CONFIG: bool = false;
    /// Whether its games can begin from varied openings.
    const HAS_OPENINGS: bool = true;

    fn catalog(config: &Path) -> Catalog<Self>;

    /// The number of sequences of `depth` moves from the opening, if no dice come between them.
    fn perft(_depth: u32) -> Option<u64> {
        None
    }

    /// What `play` prints when it hears `question`.
    fn narrate(_question: &Question<Self>) -> Option<String> {
        None
    }

    /// When a player must have answered, unless `--deadline` says otherwise.
    fn deadline(engine: &str, time_limit: Option<Duration>) -> Option<Duration> {
        let limit = time_limit.or(Self::HAS_TIME_LIMIT.then_some(Self::REPLY_LIMIT));
        let less_margin = limit.map(|limit| limit - (limit / 4).min(Duration::from_secs(2)));
        less_margin.or((Self::EXACT_ENGINE != Some(engine)).then_some(Duration::from_secs(8)))
    }
}

impl Playable for Parcheesi {
    const TABLE_PORT: u16 = 8100;
    const HAS_OPENINGS: bool = false;

    fn catalog(_: &Path) -> Catalog<Self> {
        turnwire_parcheesi_engine::catalog()
    }
}

impl Playable for Santorini {
    const TABLE_PORT: u16 = 8101;
    const EXACT_ENGINE: Option<&'static str> = Some("course");
    const READS_CONFIG: bool = true;

    fn catalog(config: &Path) -> Catalog<Self> {
        turnwire_santorini_engine::catalog(config)
    }

    fn perft(depth: u32) -> Option<u64> {
        Some(turnwire_santorini::Board::CORNERS.perft(turnwire_santorini::Color::Blue, depth))
    }
}

impl Playable for Tablut {
    const IS_DIALLED: bool = false;
    const TABLE_PORT: u16 = 8102;
    const HAS_TIME_LIMIT: bool = true;

    fn catalog(_: &Path) -> Catalog<Self> {
        turnwire_tablut_engine::catalog()
    }

    fn perft(depth: u32) -> Option<u64> {
        Some(turnwire_tablut::Position::OPENING.perft(depth))
    }

    fn narrate(question: &Question<Self>) -> Option<String> {
        turnwire_tablut::State::asking(question).map(|state| format!("\n{state}\n"))
    }
}
