use std::path::Path;

use anyhow::Result;
use clap::Args;
use tracing::info;

use super::require_engine;
use crate::commands::flags;
use crate::commands::typed_flags::TypedFlags;
use crate::games::Playable;
use crate::process::Usage;
use crate::serving::StrategyFlags;

#[derive(Args)]
pub struct StrategyCommand {
    #[command(flatten)]
    typed: TypedFlags,
    /// The game
    #[arg(value_parser = flags::game())]
    pub game: String,
    /// Who chooses the moves [default: best; for Santorini, course if there is a strategy.config]
    #[arg(long, value_name = "NAME", value_parser = super::engine_name)]
    engine: Option<String>,
    #[command(flatten)]
    flags: StrategyFlags,
}

impl StrategyCommand {
    pub async fn run<G: Playable>(&self, config: &Path) -> Result<()> {
        let catalog = G::catalog(config);
        let mut name = self.engine.as_deref().unwrap_or(catalog.default);
        // The variable may be meant for another game's strategy.
        if !catalog.has(name) && !self.typed.has("engine") {
            require_engine(Some(name), config)?;
            info!("{} has no engine {name}, so {} plays", G::NAME, catalog.default);
            name = catalog.default;
        }
        self.flags.serve(catalog.engine(name).map_err(Usage::new)?).await
    }
}
