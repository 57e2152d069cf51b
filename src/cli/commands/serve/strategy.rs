//! `turnwire strategy` serves one of our engines by gRPC.

use std::path::Path;

use anyhow::Result;
use clap::Args;
use tracing::info;

use super::engines::{ensure_some_game_has_engine, parse_engine_name};
use crate::cli::errors::UsageError;
use crate::cli::flags::{ExplicitFlags, game_parser};
use crate::cli::games::{Playable, with_game};
use crate::serving::strategy::StrategyFlags;

#[derive(Args)]
pub(crate) struct StrategyCommand {
    /// The game
    #[arg(value_parser = game_parser())]
    pub game: String,
    /// Who chooses the moves [default: best; for Santorini, course if there is a strategy.config]
    #[arg(long, value_name = "NAME", value_parser = parse_engine_name)]
    engine: Option<String>,
    #[command(flatten)]
    strategy: StrategyFlags,
}

impl StrategyCommand {
    pub async fn run(&self, config: &Path, explicit: &ExplicitFlags<'_>) -> Result<()> {
        with_game!(&self.game, G => self.serve::<G>(config, explicit).await)
    }

    async fn serve<G: Playable>(&self, config: &Path, explicit: &ExplicitFlags<'_>) -> Result<()> {
        let catalog = G::catalog(config);
        let mut name = self.engine.as_deref().unwrap_or(catalog.default);

        // A name that comes from the variable may be meant for another game's strategy.
        if !catalog.has(name) && !explicit.contains("engine") {
            ensure_some_game_has_engine(name, config)?;
            info!("{} has no engine {name}, so {} plays", G::NAME, catalog.default);
            name = catalog.default;
        }

        let engine = catalog.engine(name).map_err(UsageError::new)?;
        self.strategy.serve(engine).await
    }
}
