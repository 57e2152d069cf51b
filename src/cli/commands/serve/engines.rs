//! Chooses each game's engine from `--engine` and `--GAME-engine`.

use std::path::Path;

use turnwire_core::{Catalog, NamedEngine, UnexpectedValue, excerpt};

use super::per_game::GameFlag;
use crate::cli::errors::UsageError;
use crate::cli::games::{Playable, each_game};

pub(super) const ENGINE: GameFlag<String> = GameFlag {
    suffix: "engine",
    value_name: "NAME",
    help: "Its engine, in place of --engine",
    parse: parse_engine_name,
};

pub(super) fn parse_engine_name(text: &str) -> Result<String, UnexpectedValue> {
    Ok(text.trim().to_lowercase())
}

/// Loads the engine that is named for this game. Failing that, it loads the one that is named for
/// all games if this game has it, and otherwise the game's default.
pub(super) fn choose_engine<G: Playable>(
    catalog: &Catalog<G>,
    for_this_game: Option<String>,
    for_all_games: Option<&str>,
) -> Result<NamedEngine<G>, UsageError> {
    let name = match (for_this_game, for_all_games) {
        (Some(name), _) => name,
        (None, Some(name)) if catalog.has(name) => name.to_owned(),
        (None, _) => catalog.default.to_owned(),
    };
    let engine = catalog.engine(&name).map_err(UsageError::new)?;
    Ok(NamedEngine { name, engine })
}

/// Refuses the name of an engine that no game has, which is surely a mistake.
pub(super) fn ensure_some_game_has_engine(name: &str, config: &Path) -> Result<(), UsageError> {
    each_game!(G => {
        if G::catalog(config).has(name) {
            return Ok(());
        }
    });
    Err(UsageError::new(format!("no game has an engine called {}", excerpt(name))))
}
