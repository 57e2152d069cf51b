//! Takes a tournament through the steps of a run.

use std::collections::HashSet;

use tokio_util::sync::CancellationToken;
use tracing::{info, warn};
use turnwire_core::{Catalog, Wire};
use turnwire_proto::Rpc;
use turnwire_referee::paths::prepare_folder;
use turnwire_referee::{
    ArenaError, DEFAULT_STARTUP, Entrant, GameSettings, RunContext, RunObserver, SandboxRequest,
    warn_of_odd_times,
};
use turnwire_scheduler::Scheduler;

use super::confinement::confined_run;
use super::entrants::EntrantMaker;
use super::game_loop::GameLoop;
use super::greeting::greet_all;
use super::open::Tournament;
use super::progress::Progress;
use crate::runner::Runner;
use crate::standard_opening::standard_opening_note;

impl Tournament<'_> {
    /// Plays the games that are not yet stored, `jobs` at a time. The `observer` sees each game as
    /// it is played, and `report` is told how far the run has come.
    pub async fn run<G: Wire + Rpc>(
        &mut self,
        catalog: &Catalog<G>,
        jobs: usize,
        stop: CancellationToken,
        observer: Option<&dyn RunObserver>,
        report: &mut dyn FnMut(Progress<'_>),
    ) -> Result<(), ArenaError> {
        let seats = self.defaults.seats;
        self.storage.stop_waiting_on(stop.clone());
        let mut context =
            RunContext::new(self.game_settings::<G>()?, Scheduler::new(jobs, 1), stop);
        let sandbox = self.sandbox_request()?;
        // Any number of other shards may share this machine, so no program can keep a core.
        let shard = self.shard.filter(|shard| shard.count() > 1);
        let seats_at_once = if shard.is_some() { usize::MAX } else { jobs * seats };
        self.confine(&mut context, &sandbox, seats_at_once).await?;
        let maker = EntrantMaker { file: self.file, entries: &self.entries, context: &context };
        let mut entrants = maker.create_all(&self.settings.schedule(seats), catalog).await?;
        check_times_and_logs(&entrants, &context.settings)?;

        let stored = self.begin(&sandbox, context.settings.openings.as_ref())?;
        let mut game_loop = GameLoop {
            storage: &mut self.storage,
            settings: &mut self.settings,
            stored,
            shard,
            machine: self.machine.clone(),
            seats,
            absent: HashSet::new(),
        };
        let unplayed = game_loop.unplayed_games()?;
        if unplayed.games.is_empty() {
            return Ok(());
        }
        if let Some(note) = standard_opening_note(&entrants, &context.settings) {
            info!("{note}");
        }

        let maker = EntrantMaker { file: self.file, entries: &self.entries, context: &context };
        let playing = game_loop.entrants_that_may_play(&unplayed);
        let preparing = build_and_greet(&mut entrants, &playing, &maker, jobs, report);
        context
            .stop
            .run_until_cancelled(preparing)
            .await
            .unwrap_or(Err(ArenaError::Interrupted))?;

        let absent = entrants.iter().filter(|entrant| entrant.is_absent());
        game_loop.absent = absent.map(|entrant| entrant.name.clone()).collect();
        let runner = Runner::new(&entrants, &context, observer, None);
        game_loop.play_to_the_end(unplayed, &runner, jobs, report)
    }

    fn game_settings<G: Wire>(&self) -> Result<GameSettings, ArenaError> {
        let keys = &self.file.keys;
        Ok(GameSettings {
            reply_limit: self.file.reply_limit(self.defaults.reply_limit)?,
            startup: keys.startup.map_or(DEFAULT_STARTUP, |time| time.0),
            nodes: keys.nodes.map(|nodes| nodes.0),
            openings: self.file.openings::<G>()?,
            max_moves: keys.max_moves.map(|moves| moves.0.get()),
            logs: Some(self.file.folder_of_run("logs", self.shard)),
            keeps_messages: true,
            form: self.form,
        })
    }

    /// Gives `context` the sandbox that is asked for, or warns that there is none.
    async fn confine(
        &self,
        context: &mut RunContext,
        request: &SandboxRequest,
        seats_at_once: usize,
    ) -> Result<(), ArenaError> {
        let run = confined_run(self.file, &self.entries, &self.storage, seats_at_once);
        if request.is_on.is_none() && run.has_programs() {
            warn!(
                "the entrants' programs run as you, and can read and change each other's files and \
                 the store. --sandbox confines them, and --no-sandbox hides this warning"
            );
        }
        context.confine(request, run).await
    }
}

/// Warns of times that look like a mistake, and makes the folder for logs if one is needed.
fn check_times_and_logs<G: Wire + Rpc>(
    entrants: &[Entrant<G>],
    settings: &GameSettings,
) -> Result<(), ArenaError> {
    let longest_move_time = entrants.iter().filter_map(|entrant| entrant.move_time).max();
    warn_of_odd_times(longest_move_time, settings.reply_limit);
    match &settings.logs {
        Some(logs) if entrants.iter().any(Entrant::is_started) => prepare_folder(logs),
        _ => Ok(()),
    }
}

/// Builds and greets the entrants with the `playing` indices.
async fn build_and_greet<G: Wire + Rpc>(
    entrants: &mut [Entrant<G>],
    playing: &[usize],
    maker: &EntrantMaker<'_>,
    jobs: usize,
    report: &mut dyn FnMut(Progress<'_>),
) -> Result<(), ArenaError> {
    if maker.entries.class_commands.is_some() {
        let names: Vec<&str> = playing.iter().map(|&index| &*entrants[index].name).collect();
        let faults = maker.build_all(&names, jobs, report).await?;
        for (&index, fault) in playing.iter().zip(faults) {
            if let Some(fault) = fault {
                entrants[index].give_up(fault);
            }
        }
    }
    greet_all(entrants, playing, jobs, maker.context, report).await
}
