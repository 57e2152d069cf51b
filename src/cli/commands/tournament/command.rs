//! `turnwire tournament` plays the games that a file describes, and writes the standings.

use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::Args;
use indicatif::ProgressBar;
use tracing::{info, warn};
use turnwire_competition::remote::ArenaClient;
use turnwire_competition::tournament::{Progress, Storage, Tournament, TournamentFile};
use turnwire_core::printable;
use turnwire_referee::RunObserver;
use turnwire_store::Store;

use super::outputs::OutputFlags;
use super::spread::SpreadFlags;
use crate::arguments::count_parser;
use crate::cli::errors::UsageError;
use crate::cli::flags::{DEFAULT_STORE, ExplicitFlags, PageFlags, SandboxFlags, XmlFlag};
use crate::cli::games::{Playable, find_game, game_names, with_game};
use crate::cli::progress::{progress_bar, report_finished_game};
use crate::signals::stop_on_signal;

#[derive(Args)]
pub(crate) struct TournamentCommand {
    /// The tournament's file, in TOML
    file: PathBuf,
    /// Where its games are kept [default: turnwire.db, beside the file]
    #[arg(long, value_name = "FILE")]
    store: Option<PathBuf>,
    /// Where the programs' logs and a league's builds are kept [default: beside the file]
    #[arg(long, value_name = "FOLDER")]
    work_folder: Option<PathBuf>,
    /// How many games run side by side
    #[arg(long, value_name = "N", default_value = "1", value_parser = count_parser())]
    jobs: usize,
    /// Play this entrant's games again, after a resubmission. The old ones stay in the store
    #[arg(long, value_name = "NAME")]
    redo: Vec<String>,
    /// Play nothing, and show the standings so far
    #[arg(long)]
    standings: bool,
    #[command(flatten)]
    outputs: OutputFlags,
    #[command(flatten)]
    page: PageFlags,
    #[command(flatten)]
    xml: XmlFlag,
    #[command(flatten)]
    spread: SpreadFlags,
    #[command(flatten)]
    sandbox: SandboxFlags,
}

/// How much one run does.
#[derive(Clone, Copy, PartialEq)]
enum Action {
    Read,
    Prepare,
    Play,
}

impl TournamentCommand {
    pub async fn run(&self, config: &Path, explicit: &ExplicitFlags<'_>) -> Result<()> {
        let action = self.action(explicit)?;
        self.check_flags(action, explicit)?;

        let mut file = TournamentFile::read(&self.file)?;
        file.work_folder.clone_from(&self.work_folder);
        let game = find_game(file.game()).map_err(|_| file.unknown_game(&game_names()))?;
        if let (Some(shard), Action::Play) = (self.spread.shard, action) {
            file.check_can_split(shard.count())?;
        }
        let store = self.store.clone().unwrap_or_else(|| file.folder().join(DEFAULT_STORE));
        self.outputs.prepare(&self.file, &store)?;

        let storage = self.open_storage(&store, action)?;
        let own_folders = [self.outputs.html.as_deref(), self.spread.folder_of_stores(&store)];
        let folders: Vec<&Path> = own_folders.into_iter().flatten().collect();
        let mut tournament =
            with_game!(game.name, G => self.open::<G>(&file, storage, &folders, action))?;
        tournament.form = self.xml.form_for(&game, explicit);
        let hidden = [&own_folders[..], &[self.outputs.csv.as_deref()]].concat();
        tournament.sandbox_flags = self.sandbox.request(&hidden, explicit)?;

        match action {
            Action::Read => {}
            Action::Prepare => with_game!(game.name, G => Ok(tournament.prepare::<G>()?))?,
            Action::Play => {
                tournament.machine = self.spread.measure_machine();
                let live_run = self.page.serve_run(file.name(), &store, config).await?;
                let observer = live_run.as_ref().map(|run| run as &dyn RunObserver);
                with_game!(game.name, G => self.play::<G>(&mut tournament, observer, config).await)?;
            }
        }
        self.outputs.write(game.name, &mut tournament)
    }

    /// A `--redo` or `--prepare` on the command line overrides a variable that asks only to read.
    fn action(&self, explicit: &ExplicitFlags) -> Result<Action, UsageError> {
        let first_given = |ids: [&'static str; 2]| ids.into_iter().find(|id| explicit.contains(id));
        let changing = first_given(["redo", "prepare"]);
        if let (Some(reading), Some(changing)) = (first_given(["standings", "machines"]), changing)
        {
            let problem =
                format!("--{reading} plays nothing, so it cannot be used with --{changing}");
            return Err(UsageError::new(problem));
        }

        if (self.standings || self.outputs.machines) && changing.is_none() {
            return Ok(Action::Read);
        }
        Ok(if self.spread.prepare { Action::Prepare } else { Action::Play })
    }

    fn check_flags(&self, action: Action, explicit: &ExplicitFlags) -> Result<(), UsageError> {
        if action == Action::Play && self.spread.shard.is_some() && !self.redo.is_empty() {
            return Err(UsageError::new(
                "with --redo, each shard would set aside what the others have played. Run it once \
                 with --redo and --prepare, and then run the shards",
            ));
        }
        if self.spread.arena.is_some() {
            self.check_flags_beside_arena(explicit)?;
        }

        let playing_flags = ["jobs", "xml", "web_listen", "shard", "machine"];
        match action {
            Action::Read if self.standings => {
                explicit.warn_no_effect(&playing_flags, "with --standings")
            }
            Action::Read | Action::Prepare => {
                explicit.warn_no_effect(&playing_flags, "where nothing is played")
            }
            Action::Play => {}
        }
        if self.outputs.html.is_none() {
            explicit.warn_no_effect(&["no_output"], "without --html");
        }
        if !self.page.has_address() {
            explicit.warn_no_effect(&["web_hosts"], "without --web-listen");
        }
        Ok(())
    }

    fn check_flags_beside_arena(&self, explicit: &ExplicitFlags) -> Result<(), UsageError> {
        let flags_for_a_file = [
            ("store", explicit.contains("store")),
            ("html", self.outputs.html.is_some()),
            ("web-listen", self.page.has_address()),
        ];
        let Some((flag, _)) = flags_for_a_file.into_iter().find(|&(_, is_set)| is_set) else {
            return Ok(());
        };
        Err(UsageError::new(format!(
            "--{flag} needs a store on this machine, and with --arena the games go to the arena's. \
             `turnwire merge ADDRESS --store FILE` copies them here"
        )))
    }

    fn open_storage(&self, store: &Path, action: Action) -> Result<Storage> {
        Ok(match (&self.spread.arena, action) {
            (Some(address), _) => ArenaClient::new(address)?.into(),
            (None, Action::Read) => Store::open(store)?.into(),
            (None, Action::Prepare | Action::Play) => Store::open_for_writing(store)?.into(),
        })
    }

    fn open<'a, G: Playable>(
        &self,
        file: &'a TournamentFile,
        storage: Storage,
        own_folders: &[&Path],
        action: Action,
    ) -> Result<Tournament<'a>> {
        if action == Action::Read {
            return Ok(Tournament::open_to_read::<G>(file, storage, own_folders)?);
        }
        let shard = self.spread.shard.filter(|_| action == Action::Play);
        Ok(Tournament::open_to_run::<G>(file, storage, own_folders, &self.redo, shard)?)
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
