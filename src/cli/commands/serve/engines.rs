//! Chooses each game's engine from `--engine`, `--GAME-engine` and `--weights`.

use std::path::{Path, PathBuf};

use clap::Args;
use turnwire_core::{Catalog, EngineSpec, NamedEngine, UnexpectedValue, excerpt};
use turnwire_search::game_of_weights;

use super::per_game::GameFlag;
use crate::cli::errors::UsageError;
use crate::cli::games::{Playable, each_game, find_game};

pub(super) const ENGINE: GameFlag<EngineSpec> = GameFlag {
    suffix: "engine",
    value_name: "NAME",
    help: "Its engine, in place of --engine",
    parse: |text| {
        let expected = "an engine, perhaps with options, as in best:weights=FILE,contempt=0";
        text.parse().map_err(|_| UnexpectedValue::new(expected, text))
    },
};

/// The flags that name an engine for any game.
#[derive(Args)]
pub(super) struct EngineChoice {
    /// Who chooses the moves, perhaps with options, as in best:contempt=0. Without it, Santorini
    /// plays course if there is a strategy.config [default: best]
    #[arg(long, value_name = "NAME")]
    pub engine: Option<EngineSpec>,
    /// A network that `train` wrote, for the engine of the game that it is for. Repeat it for more
    /// games
    #[arg(long, value_name = "FILE")]
    pub weights: Vec<PathBuf>,
}

impl EngineChoice {
    /// Refuses the name of an engine that no game has, which is surely a mistake.
    pub fn ensure_some_game_has_engine(&self, config: &Path) -> Result<(), UsageError> {
        let Some(EngineSpec { name, .. }) = &self.engine else { return Ok(()) };
        each_game!(G => {
            if G::catalog(config).has(name) {
                return Ok(());
            }
        });
        Err(UsageError::new(format!("no game has an engine called {}", excerpt(name))))
    }

    /// Loads the engine that is named for this game. Failing that, it loads the one that is named
    /// for all games if this game has it, and otherwise the game's default.
    pub fn choose<G: Playable>(
        &self,
        catalog: &Catalog<G>,
        for_this_game: Option<EngineSpec>,
    ) -> Result<NamedEngine<G>, UsageError> {
        let spec = match for_this_game {
            Some(spec) => spec,
            None => self.shared_engine(catalog)?,
        };
        load(catalog, spec, files_for_game(&self.weights, G::NAME)?)
    }

    /// What `--engine` means for one of several games. Its weights are for one game alone.
    pub fn shared_engine<G: Playable>(
        &self,
        catalog: &Catalog<G>,
    ) -> Result<EngineSpec, UsageError> {
        let named = self.engine.clone().filter(|spec| catalog.has(&spec.name));
        let mut spec = named.unwrap_or_else(|| EngineSpec::named(catalog.default));
        spec.options.weights = files_for_game(spec.options.weights.as_slice(), G::NAME)?.pop();
        Ok(spec)
    }
}

/// Loads the engine of `spec`, with the network in `weights`, if that has one.
pub(super) fn load<G: Playable>(
    catalog: &Catalog<G>,
    mut spec: EngineSpec,
    mut weights: Vec<PathBuf>,
) -> Result<NamedEngine<G>, UsageError> {
    weights.extend(spec.options.weights);
    if weights.len() > 1 {
        return Err(UsageError::new(format!("{} is given more than one weights file", G::NAME)));
    }
    spec.options.weights = weights.pop();

    let engine = catalog.load(&spec).map_err(UsageError::new)?;
    Ok(NamedEngine { name: spec.name, engine })
}

/// Those of the weights `files` that are not for another of our games.
pub(super) fn files_for_game(files: &[PathBuf], game: &str) -> Result<Vec<PathBuf>, UsageError> {
    let mut own_files = Vec::new();
    for file in files {
        let stated_game = game_of_weights(file).map_err(UsageError::new)?;
        // A file for an unknown game is kept, so that loading it says what is wrong.
        if stated_game == game || find_game(&stated_game).is_err() {
            own_files.push(file.clone());
        }
    }
    Ok(own_files)
}
