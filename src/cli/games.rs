//! The list of the games, and what the commands need from each.

use std::path::Path;
use std::sync::Arc;

use turnwire_analysis::{Analyzable, AnyReviewer, Reviewer};
use turnwire_core::{Catalog, Checkable, LogError, LoggedGame, Question, excerpt};
use turnwire_parcheesi::Parcheesi;
use turnwire_referee::LuckOfRoll;
use turnwire_santorini::Santorini;
use turnwire_search::Trainable;
use turnwire_strategy::Servable;
use turnwire_tablut::Tablut;

use super::errors::UsageError;
use super::game_facts::GameFacts;

/// Every game has an engine of this name.
pub(super) const STRONGEST_ENGINE: &str = "best";

/// Runs `$body` once for each game, with `$G` as the game's type.
macro_rules! each_game {
    ($G:ident => $body:expr) => {
        $crate::cli::games::each_game!(
            $G => $body;
            turnwire_parcheesi::Parcheesi,
            turnwire_santorini::Santorini,
            turnwire_tablut::Tablut
        )
    };
    ($G:ident => $body:expr; $($game:ty),+) => {{
        $({
            type $G = $game;
            $body;
        })+
    }};
}

/// Evaluates `$body`, an `anyhow::Result`, with `$G` as the type of the game called `$name`.
macro_rules! with_game {
    ($name:expr, $G:ident => $body:expr) => {
        'found: {
            $crate::cli::games::each_game!($G => {
                if <$G as turnwire_core::Game>::NAME.eq_ignore_ascii_case($name) {
                    let result = $body;
                    break 'found result;
                }
            });
            Err(anyhow::Error::from($crate::cli::games::unknown_game($name)))
        }
    };
}

pub(super) use each_game;
pub(super) use with_game;

pub(super) fn all_games() -> Vec<GameFacts> {
    let mut games = Vec::new();
    each_game!(G => games.push(G::FACTS));
    games
}

pub(super) fn game_names() -> Vec<&'static str> {
    all_games().iter().map(|game| game.name).collect()
}

/// The game called `name`, in any letter case.
pub(super) fn find_game(name: &str) -> Result<GameFacts, UsageError> {
    let found = all_games().into_iter().find(|game| game.name.eq_ignore_ascii_case(name));
    found.ok_or_else(|| unknown_game(name))
}

/// How the network of the game called `name` is trained.
pub(super) fn training_of(name: &str) -> anyhow::Result<Box<dyn Trainable>> {
    with_game!(name, G => Ok(G::TRAINING()))
}

/// The engines that analyse the game `G`. They ignore Santorini's look-ahead file.
pub(super) fn analysis_catalog<G: Playable>() -> Catalog<G> {
    G::catalog(Path::new(""))
}

/// Our strongest engine, as the reviewer of the game `G`.
pub(super) fn reviewer<G: Playable>(nodes: u64) -> anyhow::Result<Arc<dyn AnyReviewer>> {
    Ok(Arc::new(Reviewer::new(analysis_catalog::<G>().engine(STRONGEST_ENGINE)?, nodes)))
}

pub(super) fn unknown_game(name: &str) -> UsageError {
    UsageError::new(format!("there is no game called {}", excerpt(name)))
}

/// What the commands need from a game, beyond its rules and its wire.
pub(super) trait Playable: Analyzable + Checkable + Servable {
    const FACTS: GameFacts;
    /// How its network is trained.
    const TRAINING: fn() -> Box<dyn Trainable>;
    /// What a roll of its dice was worth, if it has dice.
    const LUCK_OF_ROLL: Option<LuckOfRoll<Self>> = None;
    /// Finds its balanced openings, if it has any.
    const OPENING_FINDER: Option<OpeningFinder> = None;
    /// Reads a log of its course's server, if that writes any.
    const LOG_READER: Option<LogReader<Self>> = None;

    /// Its engines. `config` is the file that `--config` names.
    fn catalog(config: &Path) -> Catalog<Self>;

    /// The number of sequences of `depth` moves from the opening. A game with dice has none.
    fn perft(_depth: u32) -> Option<u64> {
        None
    }

    /// What `play` prints when its player is asked `question`.
    fn narrate(_question: &Question<Self>) -> Option<String> {
        None
    }
}

/// The balanced opening that a seed gives, in the game's notation. Most seeds give none.
pub(super) type OpeningFinder = fn(u64) -> Option<String>;

pub(super) type LogReader<G> = fn(&str) -> Result<LoggedGame<G>, LogError>;

impl Playable for Parcheesi {
    const FACTS: GameFacts = GameFacts::new::<Self>(8100);
    const TRAINING: fn() -> Box<dyn Trainable> = turnwire_parcheesi_engine::training;
    const LUCK_OF_ROLL: Option<LuckOfRoll<Self>> =
        Some(turnwire_parcheesi_engine::luck_of_latest_roll);

    fn catalog(_config: &Path) -> Catalog<Self> {
        turnwire_parcheesi_engine::catalog()
    }
}

impl Playable for Santorini {
    const FACTS: GameFacts = GameFacts {
        exact_engine: Some("course"),
        reads_config: true,
        ..GameFacts::new::<Self>(8101)
    };
    const TRAINING: fn() -> Box<dyn Trainable> = turnwire_santorini_engine::training;
    const OPENING_FINDER: Option<OpeningFinder> = Some(turnwire_santorini_engine::balanced_opening);

    fn catalog(config: &Path) -> Catalog<Self> {
        turnwire_santorini_engine::catalog(config)
    }

    fn perft(depth: u32) -> Option<u64> {
        Some(turnwire_santorini::Board::CORNERS.perft(turnwire_santorini::Color::Blue, depth))
    }
}

impl Playable for Tablut {
    const FACTS: GameFacts = GameFacts {
        administrators_dial_us: false,
        has_time_limit: true,
        ..GameFacts::new::<Self>(8102)
    };
    const TRAINING: fn() -> Box<dyn Trainable> = turnwire_tablut_engine::training;
    const OPENING_FINDER: Option<OpeningFinder> = Some(turnwire_tablut_engine::balanced_opening);
    const LOG_READER: Option<LogReader<Self>> = Some(turnwire_tablut::read_server_log);

    fn catalog(_config: &Path) -> Catalog<Self> {
        turnwire_tablut_engine::catalog()
    }

    fn perft(depth: u32) -> Option<u64> {
        Some(turnwire_tablut::Position::OPENING.perft(depth))
    }

    fn narrate(question: &Question<Self>) -> Option<String> {
        turnwire_tablut::State::of_question(question).map(|state| format!("\n{state}\n"))
    }
}
