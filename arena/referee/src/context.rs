//! What the games of one run share.

use std::path::Path;

use tokio_util::sync::CancellationToken;
use turnwire_core::{Budget, Engine, Game};
use turnwire_scheduler::{EngineCrash, Scheduler};

use crate::confinement::{ConfinedRun, SandboxRequest};
use crate::error::ArenaError;
use crate::listeners::SharedListeners;
use crate::program::{Build, BuildFailure, Launcher};
use crate::settings::GameSettings;

/// The settings and resources of one run: a match, a tournament or a check.
pub struct RunContext {
    /// How its games are played.
    pub settings: GameSettings,
    /// Once this is cancelled, its games end unscored.
    pub stop: CancellationToken,
    /// Starts its programs.
    pub(crate) launcher: Launcher,
    /// Limits how many of our engines search at once.
    scheduler: Scheduler,
    /// Where it waits for programs that someone else has started.
    pub(crate) listeners: SharedListeners,
}

impl RunContext {
    /// A context whose games end, unscored, once `stop` is cancelled.
    pub fn new(settings: GameSettings, scheduler: Scheduler, stop: CancellationToken) -> Self {
        Self {
            settings,
            stop,
            launcher: Launcher::default(),
            scheduler,
            listeners: SharedListeners::default(),
        }
    }

    /// Confines the programs of this `run`, if `request` says so. It fails if this machine cannot.
    pub async fn confine(
        &mut self,
        request: &SandboxRequest,
        run: ConfinedRun<'_>,
    ) -> Result<(), ArenaError> {
        self.launcher.sandbox = request.create(run, self.settings.logs.as_deref()).await?;
        Ok(())
    }

    /// Builds a submission. The inner error is the submission's fault, and the outer one is ours.
    pub async fn build(&self, build: &Build<'_>) -> Result<Result<(), BuildFailure>, ArenaError> {
        self.launcher.build(build, self.settings.logs.as_deref()).await
    }

    /// Frees what the run keeps of a folder whose programs have all ended.
    pub fn forget_folder(&self, directory: &Path) {
        if let Some(sandbox) = &self.launcher.sandbox {
            sandbox.forget(directory);
        }
    }

    /// Waits for a core from the scheduler, and lets `engine` choose a move. The engine searches on
    /// the calling thread, which is why each game has a thread of its own.
    pub(crate) async fn run_engine<G: Game>(
        &self,
        engine: &dyn Engine<G>,
        situation: &G::Situation,
        budget: Budget,
    ) -> Result<G::Move, EngineCrash> {
        let reservation = self.scheduler.reserve(budget).await;
        reservation.run_here(&self.stop, |limits| engine.choose(situation, limits))
    }
}
