//! Opens a tournament, and takes it through the steps of a run.

use std::time::Duration;

use tokio_util::sync::CancellationToken;
use tracing::warn;
use turnwire_core::{Catalog, FormSetting, Wire, excerpt};
use turnwire_proto::Rpc;
use turnwire_referee::paths::prepare_folder;
use turnwire_referee::{
    ArenaError, ConfinedRun, DEFAULT_STARTUP, Entrant, GameSettings, PlayerSpec, RunContext,
    RunObserver, SandboxRequest, file_name, warn_of_odd_times,
};
use turnwire_scheduler::Scheduler;
use turnwire_store::{Store, TournamentResults};

use super::confinement::{check_same_sandbox, requested_sandbox, submissions};
use super::entrants::create_entrants;
use super::file::TournamentFile;
use super::game_loop::GameLoop;
use super::greeting::greet_all;
use super::lock::TournamentLock;
use super::progress::Progress;
use super::ranking::compute_standings;
use super::settings::Settings;
use super::standings::Standings;
use crate::runner::Runner;

/// A tournament, and the store that holds its games so far.
pub struct Tournament<'a> {
    file: &'a TournamentFile,
    store: Store,
    /// Its number in the store, once it has run.
    id: Option<i64>,
    settings: Settings,
    /// The names of the entrants whose games are to be played again.
    redo: &'a [String],
    /// The form in which we write to an entrant that has no `xml` key.
    pub form: FormSetting,
    /// What the flags say of the sandbox.
    pub sandbox_flags: SandboxRequest,
}

impl<'a> Tournament<'a> {
    /// Checks the file against the settings in the store. Nothing is written yet.
    pub fn open(
        file: &'a TournamentFile,
        mut store: Store,
        redo: &'a [String],
    ) -> Result<Self, ArenaError> {
        let stored = store.tournament(&file.name())?;
        let mut known_entrants = Vec::new();
        let settings = match &stored {
            Some(stored) => {
                let earlier: Settings = serde_json::from_str(&stored.settings_json)
                    .map_err(ArenaError::file(store.path()))?;
                known_entrants.extend(earlier.entrant_names().map(str::to_owned));
                known_entrants.retain(|name| !redo.contains(name));
                earlier.updated(&file.keys, redo).map_err(|change| file.error(change))?
            }
            None => Settings::from_keys(&file.keys),
        };

        check_directories(file, &known_entrants)?;
        for name in redo {
            if !settings.entrant_names().any(|entrant| entrant == name) {
                let name = excerpt(name);
                return Err(file.error(format!("--redo names {name}, and no entrant is called so")));
            }
        }

        let id = stored.map(|stored| stored.id);
        Ok(Self {
            file,
            store,
            id,
            settings,
            redo,
            form: FormSetting::Auto,
            sandbox_flags: SandboxRequest::default(),
        })
    }

    /// The standings from the games that are stored.
    pub fn standings<G: Wire>(&mut self) -> Result<Standings, ArenaError> {
        let results = match self.id {
            Some(id) => self.store.results(id)?,
            None => TournamentResults::new(),
        };
        let schedule = self.settings.schedule(G::SEATS.len());
        Ok(compute_standings(self.file.name(), G::NAME, &schedule, &results))
    }

    /// Its number in the store, once it has run.
    pub fn id(&self) -> Option<i64> {
        self.id
    }

    /// The store that holds its games.
    pub fn store(&mut self) -> &mut Store {
        &mut self.store
    }

    /// Plays the games that are not yet stored, `jobs` at a time. The `observer` sees each game as
    /// it is played, and `report` is told how far the run has come.
    pub async fn run<G: Wire + Rpc>(
        &mut self,
        catalog: &Catalog<G>,
        jobs: usize,
        stop: CancellationToken,
        observer: Option<&dyn RunObserver>,
        mut report: impl FnMut(Progress<'_>),
    ) -> Result<(), ArenaError> {
        let _lock = TournamentLock::acquire(self.store.path(), &self.file.name())?;
        let game_settings = self.game_settings(G::REPLY_LIMIT)?;
        let mut context = RunContext::new(game_settings, Scheduler::new(jobs, 1), stop);
        self.confine(&mut context, jobs * G::SEATS.len()).await?;
        let entrants = self.prepare_entrants(catalog, &context).await?;

        let tournament_id = self.begin()?;
        let schedule = self.settings.schedule(G::SEATS.len());
        let mut game_loop = GameLoop { store: &mut self.store, tournament_id, schedule };
        let unplayed = game_loop.unplayed_games()?;
        if unplayed.games.is_empty() {
            return Ok(());
        }

        greet_all(&entrants, &unplayed.games, jobs, &context, &mut report).await?;
        let runner = Runner::new(&entrants, &context, observer);
        game_loop.play_to_the_end(unplayed, &runner, jobs, &mut report)
    }

    fn game_settings(&self, default_reply_limit: Duration) -> Result<GameSettings, ArenaError> {
        let keys = &self.file.keys;
        let logs = self.file.folder().join(format!("{}-logs", file_name(&self.file.name())));
        Ok(GameSettings {
            reply_limit: self.file.reply_limit(default_reply_limit)?,
            startup: keys.startup.map_or(DEFAULT_STARTUP, |time| time.0),
            nodes: keys.nodes.map(|nodes| nodes.0),
            opening: keys.openings.map(|opening| opening.0),
            logs: Some(logs),
            keeps_messages: true,
            form: self.form,
        })
    }

    /// Gives `context` the sandbox that is asked for, or warns that there is none.
    async fn confine(
        &mut self,
        context: &mut RunContext,
        seats_at_once: usize,
    ) -> Result<(), ArenaError> {
        let request = requested_sandbox(self.file, &self.sandbox_flags);
        if let Some(earlier) = self.settings.sandbox {
            check_same_sandbox(self.file, earlier, &request)?;
        }
        let submissions = submissions(self.file);
        if request.is_on.is_none() && !submissions.is_empty() {
            warn!(
                "the entrants' programs run as you, and can read and change each other's files and \
                 the store. --sandbox confines them, and --no-sandbox hides this warning"
            );
        }

        self.settings.sandbox = (request.is_on == Some(true)).then(|| request.limits());
        let has_remote_player = self.file.players.iter().any(PlayerSpec::is_started_by_others);
        let store = Some(self.store.path());
        let run = ConfinedRun { submissions, has_remote_player, store, seats_at_once };
        context.confine(&request, run).await
    }

    /// Creates the entrants, and the folder for their logs if they need one.
    async fn prepare_entrants<G: Wire + Rpc>(
        &self,
        catalog: &Catalog<G>,
        context: &RunContext,
    ) -> Result<Vec<Entrant<G>>, ArenaError> {
        let mut entrants = create_entrants(self.file, catalog, context).await?;
        // The schedule numbers the entrants in the order in which they joined.
        entrants.sort_by_cached_key(|entrant| {
            self.settings.entrant_names().position(|name| name == entrant.name)
        });

        let longest_move_time = entrants.iter().filter_map(|entrant| entrant.move_time).max();
        warn_of_odd_times(longest_move_time, context.settings.reply_limit);
        if let Some(logs) = &context.settings.logs
            && entrants.iter().any(Entrant::is_started)
        {
            prepare_folder(logs)?;
        }
        Ok(entrants)
    }

    /// Stores the settings, sets aside the games to redo, and returns the tournament's number.
    fn begin(&mut self) -> Result<i64, ArenaError> {
        let settings_json =
            serde_json::to_string(&self.settings).map_err(ArenaError::file(self.store.path()))?;
        let id = self.store.begin_tournament(&self.file.name(), &settings_json, self.redo)?;
        self.id = Some(id);
        Ok(id)
    }
}

/// Checks that each entrant's folder is there. One of the `known_entrants` may have removed its
/// own in an earlier run, which must not stop the others.
fn check_directories(file: &TournamentFile, known_entrants: &[String]) -> Result<(), ArenaError> {
    for entrant in &file.keys.entrants {
        match file.check_directory(entrant) {
            Err(error) if known_entrants.contains(entrant.name.get_ref()) => {
                warn!("{error}, so that entrant forfeits any games that it has left");
            }
            result => result?,
        }
    }
    Ok(())
}
