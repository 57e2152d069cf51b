use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};
use clap::Args;
use turnwire_arena::{ArenaError, Entrant, PlayerSpec, Venue, check, parse_duration};

use super::flags::{self, Refereeing};
use crate::games::Playable;
use crate::process::{Failed, Usage, print, stop_on_signal};

#[derive(Args)]
pub struct Check {
    /// The game
    #[arg(value_parser = flags::game(), ignore_case = true)]
    pub game: String,
    /// Whom to check, in any form that `match` takes
    player: PlayerSpec,
    /// Check an administrator: take every seat, audit what it sends, and try illegal moves
    #[arg(long)]
    administrator: bool,
    /// How many whole games a player plays after the scripted positions
    #[arg(long, value_name = "N", default_value = "4")]
    games: u64,
    /// Gives those games, and our moves against an administrator
    #[arg(long, value_name = "S", default_value = "1")]
    seed: u64,
    /// The side of a Tablut client that cannot be told one: white or black
    #[arg(long)]
    role: Option<String>,
    /// The time that a player is given to think, if it can be told one
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    move_time: Option<Duration>,
    #[command(flatten)]
    refereeing: Refereeing,
    /// Print the report as one line of JSON
    #[arg(long)]
    json: bool,
    /// Write the report as JUnit XML, to this file or in place of the text
    #[arg(long, value_name = "FILE", num_args = 0..=1)]
    junit: Option<Option<PathBuf>>,
}

impl Check {
    pub async fn run<G: Playable>(&self, config: &Path) -> Result<()> {
        let (catalog, stop) = (G::catalog(config)?, stop_on_signal()?);
        let venue = Venue::new(self.refereeing.terms::<G>(), stop.clone());
        let opponent = catalog.engine("random").map_err(Usage)?;
        let checking = async {
            if self.administrator {
                return anyhow::Ok(
                    check::administrator::<G>(&self.player, &*opponent, self.seed, &venue).await?,
                );
            }
            let mut entrant = Entrant::<G>::new(&self.player, &catalog, &venue).await?;
            entrant.move_time = self.move_time;
            let seat = self.role.as_deref().map(|role| flags::seat::<G>(Some(role))).transpose()?;
            Ok(check::player(entrant, seat, opponent, self.games, self.seed, &venue).await?)
        };
        let report = stop.run_until_cancelled(checking).await.ok_or(ArenaError::Interrupted)??;
        if let Some(Some(path)) = &self.junit {
            std::fs::write(path, report.to_junit()).with_context(|| path.display().to_string())?;
        }
        match (&self.junit, self.json) {
            (Some(None), _) => print(report.to_junit())?,
            (_, true) => print(serde_json::to_string(&report)?)?,
            (_, false) => print(&report)?,
        }
        if report.has_passed() { Ok(()) } else { Err(Failed.into()) }
    }
}
