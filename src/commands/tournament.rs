use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};
use clap::Args;
use tracing::{info, warn};
use turnwire_competition::tournament::{Progress, Tournament, TournamentFile};
use turnwire_core::printable;
use turnwire_page::{GameHandlers, export};
use turnwire_referee::RunObserver;
use turnwire_referee::paths::{prepare_file, prepare_folder};
use turnwire_store::Store;
use turnwire_tables::{LiveGames, LiveRun};

use super::flags::Xml;
use super::matches::log_faults;
use super::serve::PageFlags;
use super::{flags, progress_bar};
use crate::commands::typed_flags::TypedFlags;
use crate::games::{Playable, each_game, names, with_game};
use crate::process::{Usage, print, stop_on_signal};

#[derive(Args)]
pub struct Run {
    #[command(flatten)]
    typed: TypedFlags,
    /// The tournament's file, in TOML
    file: PathBuf,
    /// Where its games are kept [default: turnwire.db, beside the file]
    #[arg(long, value_name = "FILE")]
    store: Option<PathBuf>,
    /// How many games run side by side
    #[arg(long, value_name = "N", default_value = "1", value_parser = flags::few())]
    jobs: usize,
    /// Play this entrant's games again, after a resubmission. The old ones stay in the store
    #[arg(long, value_name = "NAME")]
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
    #[command(flatten)]
    xml: Xml,
}

impl Run {
    pub async fn run(&self, config: &Path) -> Result<()> {
        if self.standings && self.typed.has("standings") && self.typed.has("redo") {
            return Err(
                Usage::new("--standings plays nothing, so it cannot be used with --redo").into()
            );
        }
        let is_page_off = !self.page.is_asked_for();
        self.typed.warn_if(self.only_shows(), &["jobs", "xml", "web_listen"], "with --standings");
        self.typed.warn_if(is_page_off, &["web_hosts"], "without --web-listen");
        let file = TournamentFile::read(&self.file)?;
        if !names().iter().any(|name| name.eq_ignore_ascii_case(file.game())) {
            return Err(file.unknown_game(&names()).into());
        }
        with_game!(file.game(), G => self.play::<G>(&file, config).await)
    }

    async fn play<G: Playable>(&self, file: &TournamentFile, config: &Path) -> Result<()> {
        let store = self.store.clone().unwrap_or_else(|| file.folder().join(flags::STORE));
        self.prepare_outputs(&store)?;
        let mut tournament = if self.only_shows() {
            Tournament::open(file, Store::open(&store)?, &[])?
        } else {
            Tournament::open(file, Store::open_for_writing(&store)?, &self.redo)?
        };
        tournament.form = self.xml.for_game::<G>(&self.typed);
        if !self.only_shows() {
            let (catalog, bar) = (G::catalog(config), progress_bar(0));
            let live = self.show(&store, config).await?;
            let live_run = live.map(|games| LiveRun { games, place: file.name() });
            let observer = live_run.as_ref().map(|run| run as &dyn RunObserver);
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
            let result =
                tournament.run::<G>(&catalog, self.jobs, stop_on_signal()?, observer, report).await;
            bar.finish_and_clear();
            result?;
        }
        let standings = tournament.standings::<G>()?;
        // Each is written even if another cannot be.
        let printed =
            if self.json { print(serde_json::to_string(&standings)?) } else { print(&standings) };
        let csv = self.csv.as_ref().map(|path| {
            std::fs::write(path, standings.to_csv()).with_context(|| path.display().to_string())
        });
        let html =
            self.html.as_ref().map(|folder| export::<G>(&mut tournament, &standings, folder));
        csv.transpose()?;
        html.transpose()?;
        printed
    }

    /// A typed `--redo` beats a variable that asks for the standings.
    fn only_shows(&self) -> bool {
        self.standings && !self.typed.has("redo")
    }

    fn prepare_outputs(&self, store: &Path) -> Result<()> {
        self.html.as_deref().map(prepare_folder).transpose()?;
        let Some(csv) = &self.csv else { return Ok(()) };
        prepare_file(csv)?;
        for (input, what) in [(store, "the store"), (&self.file, "the tournament's file")] {
            if full_path(csv) == full_path(input) {
                return Err(Usage(format!("--csv {} would overwrite {what}", csv.display())).into());
            }
        }
        Ok(())
    }

    /// Serves the web page while the games are played, if it is asked for.
    async fn show(&self, store: &Path, config: &Path) -> Result<Option<Arc<LiveGames>>> {
        if !self.page.is_asked_for() {
            return Ok(None);
        }
        let mut page = self.page.page(store)?;
        each_game!(G => GameHandlers::new(G::catalog(config).available_engines()).add_to(&mut page));
        let live = Arc::clone(&page.live);
        self.page.serve(page, "127.0.0.1").await?;
        Ok(Some(live))
    }
}

/// One spelling of a path whose folder exists, though its file may not yet.
fn full_path(path: &Path) -> Option<PathBuf> {
    let absolute = std::path::absolute(path).ok()?;
    let in_folder = || Some(absolute.parent()?.canonicalize().ok()?.join(absolute.file_name()?));
    absolute.canonicalize().ok().or_else(in_folder)
}
