//! `turnwire tournament` plays the games that a file describes, and writes the standings.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use clap::Args;
use indicatif::ProgressBar;
use tracing::{info, warn};
use turnwire_competition::tournament::{Progress, Standings, Tournament, TournamentFile};
use turnwire_core::printable;
use turnwire_page::{ReplayPacker, export_site};
use turnwire_referee::RunObserver;
use turnwire_referee::paths::{prepare_file, prepare_folder};
use turnwire_store::Store;

use crate::arguments::count_parser;
use crate::cli::errors::UsageError;
use crate::cli::flags::{DEFAULT_STORE, ExplicitFlags, PageFlags, SandboxFlags, XmlFlag};
use crate::cli::games::{Playable, find_game, game_names, with_game};
use crate::cli::output::print;
use crate::cli::progress::{progress_bar, report_finished_game};
use crate::signals::stop_on_signal;

#[derive(Args)]
pub(crate) struct TournamentCommand {
    /// The tournament's file, in TOML
    file: PathBuf,
    /// Where its games are kept [default: turnwire.db, beside the file]
    #[arg(long, value_name = "FILE")]
    store: Option<PathBuf>,
    /// How many games run side by side
    #[arg(long, value_name = "N", default_value = "1", value_parser = count_parser())]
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
    /// Leave what programs have printed out of the web pages
    #[arg(long)]
    no_output: bool,
    /// Show pseudonyms on the web pages, and no messages. The printed standings say who is who
    #[arg(long)]
    pseudonyms: bool,
    #[command(flatten)]
    page: PageFlags,
    #[command(flatten)]
    xml: XmlFlag,
    #[command(flatten)]
    sandbox: SandboxFlags,
}

impl TournamentCommand {
    pub async fn run(&self, config: &Path, explicit: &ExplicitFlags<'_>) -> Result<()> {
        self.check_flags(explicit)?;
        let plays_games = self.plays_games(explicit);

        let file = TournamentFile::read(&self.file)?;
        let game = find_game(file.game()).map_err(|_| file.unknown_game(&game_names()))?;
        let store = self.store.clone().unwrap_or_else(|| file.folder().join(DEFAULT_STORE));
        self.prepare_outputs(&store)?;

        let mut tournament =
            with_game!(game.name, G => self.open::<G>(&file, &store, plays_games))?;
        tournament.form = self.xml.form_for(&game, explicit);
        let outputs = [self.csv.as_deref(), self.html.as_deref()];
        tournament.sandbox_flags = self.sandbox.request(&outputs, explicit)?;

        if plays_games {
            let live_run = self.page.serve_run(file.name(), &store, config).await?;
            let observer = live_run.as_ref().map(|run| run as &dyn RunObserver);
            with_game!(game.name, G => self.play::<G>(&mut tournament, observer, config).await)?;
        }
        self.write_results(game.name, &mut tournament)
    }

    fn open<'a, G: Playable>(
        &self,
        file: &'a TournamentFile,
        store: &Path,
        plays_games: bool,
    ) -> Result<Tournament<'a>> {
        let outputs = self.html.as_deref();
        Ok(if plays_games {
            let store = Store::open_for_writing(store)?;
            Tournament::open_to_run::<G>(file, store, outputs.as_slice(), &self.redo)?
        } else {
            Tournament::open_to_read::<G>(file, Store::open(store)?, outputs.as_slice())?
        })
    }

    fn check_flags(&self, explicit: &ExplicitFlags) -> Result<(), UsageError> {
        if self.standings && explicit.contains("standings") && explicit.contains("redo") {
            let problem = "--standings plays nothing, so it cannot be used with --redo";
            return Err(UsageError::new(problem));
        }
        if !self.plays_games(explicit) {
            explicit.warn_no_effect(&["jobs", "xml", "web_listen"], "with --standings");
        }
        if self.html.is_none() {
            explicit.warn_no_effect(&["no_output"], "without --html");
        }
        if !self.page.has_address() {
            explicit.warn_no_effect(&["web_hosts"], "without --web-listen");
        }
        Ok(())
    }

    /// A `--redo` on the command line overrides a variable that asks only for the standings.
    fn plays_games(&self, explicit: &ExplicitFlags) -> bool {
        !self.standings || explicit.contains("redo")
    }

    /// Checks that the results can be written, before any time is spent on games.
    fn prepare_outputs(&self, store: &Path) -> Result<()> {
        if let Some(folder) = &self.html {
            prepare_folder(folder)?;
        }

        let Some(csv) = &self.csv else { return Ok(()) };
        prepare_file(csv)?;
        for (input, description) in [(store, "the store"), (&self.file, "the tournament's file")] {
            if canonical_path(csv) == canonical_path(input) {
                let csv = csv.display();
                bail!(UsageError::new(format!("--csv {csv} would overwrite {description}")));
            }
        }
        Ok(())
    }

    async fn play<G: Playable>(
        &self,
        tournament: &mut Tournament<'_>,
        observer: Option<&dyn RunObserver>,
        config: &Path,
    ) -> Result<()> {
        let catalog = G::catalog(config);
        let stop = stop_on_signal();
        // The bar gets its length once the games are scheduled.
        let bar = progress_bar(0, "games");

        let on_progress = &mut |progress: Progress<'_>| report_progress(progress, &bar);
        let result = tournament.run::<G>(&catalog, self.jobs, stop, observer, on_progress).await;
        bar.finish_and_clear();
        Ok(result?)
    }

    /// Writes the standings to each output, even if another output fails.
    fn write_results(&self, game: &str, tournament: &mut Tournament<'_>) -> Result<()> {
        let standings = if self.pseudonyms {
            tournament.standings_with_pseudonyms()?
        } else {
            tournament.standings()?
        };

        let printed =
            if self.json { print(serde_json::to_string(&standings)?) } else { print(&standings) };
        let wrote_csv = self.write_csv(&standings);
        let wrote_html = self.write_html(game, tournament, &standings);

        wrote_csv?;
        wrote_html?;
        printed
    }

    fn write_csv(&self, standings: &Standings) -> Result<()> {
        let Some(path) = &self.csv else { return Ok(()) };
        std::fs::write(path, standings.to_csv()).with_context(|| path.display().to_string())
    }

    fn write_html(
        &self,
        game: &str,
        tournament: &mut Tournament<'_>,
        standings: &Standings,
    ) -> Result<()> {
        let Some(folder) = &self.html else { return Ok(()) };
        let packer = with_game!(game, G => Ok(ReplayPacker::of::<G>()))?;
        Ok(export_site(
            standings,
            tournament.store(),
            &packer,
            self.no_output,
            folder,
            &stop_on_signal(),
        )?)
    }
}

fn report_progress(progress: Progress<'_>, bar: &ProgressBar) {
    match progress {
        Progress::Built { done, total } => {
            bar.set_message("entrants built");
            bar.set_length(total as u64);
            bar.set_position(done as u64);
        }
        Progress::GivenUp { entrant } => {
            warn!("{} did not come twice, and forfeits its games at once", printable(entrant));
        }
        Progress::GreetingFailed { entrant, fault } => {
            warn!("{} could not be greeted: {fault}", printable(entrant));
        }
        Progress::Scheduled { played, total } => {
            info!("{played} of {total} games are played");
            bar.set_message("games");
            bar.set_length(total as u64);
            bar.set_position(played as u64);
            bar.reset_eta();
        }
        Progress::Played { id, record } => report_finished_game(id, record, bar),
        Progress::Replaying { games } => {
            info!("{games} games had a timeout while others ran, and are played again alone");
        }
    }
}

/// The canonical form of a path whose folder exists, though its file may not yet.
fn canonical_path(path: &Path) -> Option<PathBuf> {
    let absolute = std::path::absolute(path).ok()?;
    if let Ok(canonical) = absolute.canonicalize() {
        return Some(canonical);
    }
    let folder = absolute.parent()?.canonicalize().ok()?;
    Some(folder.join(absolute.file_name()?))
}
