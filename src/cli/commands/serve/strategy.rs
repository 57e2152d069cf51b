//! `turnwire strategy` serves one of our engines by gRPC.

use std::path::Path;

use anyhow::Result;
use clap::Args;
use tracing::info;
use turnwire_core::EngineSpec;

use super::engines::{EngineChoice, files_for_game, load};
use crate::cli::flags::{ExplicitFlags, game_parser};
use crate::cli::games::{Playable, with_game};
use crate::serving::strategy::StrategyFlags;

#[derive(Args)]
pub(crate) struct StrategyCommand {
    /// The game
    #[arg(value_parser = game_parser())]
    pub game: String,
    #[command(flatten)]
    choice: EngineChoice,
    #[command(flatten)]
    strategy: StrategyFlags,
}

impl StrategyCommand {
    pub async fn run(&self, config: &Path, explicit: &ExplicitFlags<'_>) -> Result<()> {
        with_game!(&self.game, G => self.serve::<G>(config, explicit).await)
    }

    /// What a variable names may be meant for another game's strategy. A flag must fit this game.
    async fn serve<G: Playable>(&self, config: &Path, explicit: &ExplicitFlags<'_>) -> Result<()> {
        let catalog = G::catalog(config);
        let spec = match &self.choice.engine {
            Some(spec) if explicit.contains("engine") => spec.clone(),
            Some(EngineSpec { name, .. }) if !catalog.has(name) => {
                self.choice.ensure_some_game_has_engine(config)?;
                info!("{} has no engine {name}, so {} plays", G::NAME, catalog.default);
                EngineSpec::named(catalog.default)
            }
            _ => self.choice.shared_engine(&catalog)?,
        };
        let weights = if explicit.contains("weights") {
            self.choice.weights.clone()
        } else {
            files_for_game(&self.choice.weights, G::NAME)?
        };
        self.strategy.serve(load(&catalog, spec, weights)?.engine).await
    }
}
