use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};
use clap::Args;
use tracing::{info, warn};
use turnwire_arena::tournament::{Progress, Tournament, TournamentFile};
use turnwire_arena::web::{Room, export};
use turnwire_arena::{Live, Store};
use turnwire_core::printable;

use super::contest::log_faults;
use super::serve::PageFlags;
use super::{flags, progress_bar};
use crate::games::{Playable, each_game, names, with_game};
use crate::process::{print, stop_on_signal};

#[derive(Args)]
pub struct Run {
    /// The tournament's file, in TOML
    file: PathBuf,
    /// Where its games are kept [default: turnwire.db, beside the file]
    #[arg(long, value_name = "FILE")]
    store: Option<PathBuf>,
    /// How many games run side by side
    #[arg(long, value_name = "N", default_value = "1", value_parser = flags::few())]
    jobs: usize,
    /// Play this entrant's games again, after a resubmission. The old ones stay in the store
    #[arg(long, value_name = "NAME", conflicts_with = "standings")]
    redo: Vec<String>,
    /// Play nothing, and show the standings so far
    #[arg(long)]
    standings: bool,
    /// Print the standings as one line of JSON
    #[arg(long)]
    json: bool,
    /// Also write the standings to this file, as CSV
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Also write the standings and every replay to this folder, as static web pages
    #[arg(long, value_name = "FOLDER")]
    html: Option<PathBuf>,
    #[command(flatten)]
    page: PageFlags,
}

impl Run {
    pub async fn run(&self, config: &Path) -> Result<()> {
        let file = TournamentFile::read(&self.file)?;
        if !names().iter().any(|name| name.eq_ignore_ascii_case(file.game())) {
            return Err(file.unknown_game(&names()).into());
        }
        with_game!(file.game(), G => self.play::<G>(&file, config).await)
    }

    async fn play<G: Playable>(&self, file: &TournamentFile, config: &Path) -> Result<()> {
        let store = self.store.clone().unwrap_or_else(|| file.folder().join(flags::STORE));
        let mut tournament = Tournament::open(file, Store::open(&store)?, &self.redo)?;
        if let Some(folder) = &self.html {
            // A folder that cannot be made should not be found out after the last game.
            std::fs::create_dir_all(folder).with_context(|| folder.display().to_string())?;
        }
        if !self.standings {
            let (catalog, bar) = (G::catalog(config)?, progress_bar(0));
            let live = self.show(&store, config).await?;
            let report = |progress: Progress<'_>| match progress {
                Progress::Unwell(name, fault) => {
                    warn!("{} could not be greeted: {fault}", printable(name))
                }
                Progress::Scheduled(played, known) => {
                    info!("{played} of {known} games are played");
                    bar.set_length(known as u64);
                    bar.set_position(played as u64);
                }
                Progress::Played(number, record) => {
                    log_faults(number, record, &bar);
                    bar.inc(1);
                }
                Progress::Replaying(games) => info!(
                    "{games} games had a timeout while others ran, and are played again alone"
                ),
            };
            let result = tournament
                .run::<G>(&catalog, self.jobs, stop_on_signal()?, live.as_ref(), report)
                .await;
            bar.finish_and_clear();
            result?;
        }
        let standings = tournament.standings::<G>()?;
        if let Some(path) = &self.csv {
            std::fs::write(path, standings.to_csv()).with_context(|| path.display().to_string())?;
        }
        if let Some(folder) = &self.html {
            export::<G>(&mut tournament, &standings, folder)?;
        }
        if self.json { print(serde_json::to_string(&standings)?) } else { print(standings) }
    }

    /// Serves the web page while the games are played, if it is asked for.
    async fn show(&self, store: &Path, config: &Path) -> Result<Option<Arc<Live>>> {
        if !self.page.is_asked_for() {
            return Ok(None);
        }
        let mut page = self.page.page(store)?;
        each_game!(G => Room::new(G::catalog(config)?.ready()).add_to(&mut page));
        let live = Arc::clone(&page.live);
        self.page.serve(page, "127.0.0.1").await?;
        Ok(Some(live))
    }
}
