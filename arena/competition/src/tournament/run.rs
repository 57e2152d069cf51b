//! Takes a tournament through the steps of a run.

use std::collections::HashSet;

use tokio_util::sync::CancellationToken;
use tracing::{info, warn};
use turnwire_core::{Catalog, Wire, excerpt};
use turnwire_proto::Rpc;
use turnwire_referee::paths::prepare_folder;
use turnwire_referee::{
    ArenaError, DEFAULT_STARTUP, Entrant, GameSettings, RunContext, RunObserver, warn_of_odd_times,
};
use turnwire_scheduler::Scheduler;

use super::confinement::{check_same_sandbox, confined_run, requested_sandbox};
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
        self.store.stop_waiting = stop.clone();
        let mut context =
            RunContext::new(self.game_settings::<G>()?, Scheduler::new(jobs, 1), stop);
        self.confine(&mut context, jobs * seats).await?;
        let maker = EntrantMaker { file: self.file, entries: &self.entries, context: &context };
        let mut entrants = maker.create_all(&self.settings.schedule(seats), catalog).await?;
        check_times_and_logs(&entrants, &context.settings)?;

        let tournament_id = self.begin()?;
        let mut game_loop = GameLoop {
            store: &mut self.store,
            settings: &mut self.settings,
            tournament_name: self.file.name(),
            tournament_id,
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
            logs: Some(self.file.own_folder("logs")),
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
        let request = requested_sandbox(self.file, &self.entries, &self.sandbox_flags);
        if let Some(earlier) = self.settings.sandbox {
            check_same_sandbox(self.file, earlier, &request)?;
        }
        let run = confined_run(self.file, &self.entries, self.store.path(), seats_at_once);
        if request.is_on.is_none() && run.has_programs() {
            warn!(
                "the entrants' programs run as you, and can read and change each other's files and \
                 the store. --sandbox confines them, and --no-sandbox hides this warning"
            );
        }

        self.settings.sandbox = (request.is_on == Some(true)).then(|| request.limits());
        context.confine(&request, run).await
    }

    /// Stores the settings, sets aside the games to redo, and returns the tournament's number.
    fn begin(&mut self) -> Result<i64, ArenaError> {
        if self.id.is_none() && self.file.keys.seed.is_none() {
            warn!(
                "the file has no `seed`, so the seed is 0 and anyone can rehearse the dice and the \
                 openings. A tournament that begins with seed = \"random\" draws a secret one"
            );
        }
        for name in &self.redo {
            info!("the games of {} are played again", excerpt(name));
        }

        self.settings.pseudonym_salt.get_or_insert_with(rand::random);
        let id = self.settings.save(&mut self.store, &self.file.name(), &self.redo)?;
        self.id = Some(id);
        Ok(id)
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
