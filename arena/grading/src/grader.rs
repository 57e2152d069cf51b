//! Builds, checks and plays one submission.

use std::fs;
use std::sync::Arc;

use turnwire_analysis::AnyReviewer;
use turnwire_core::{Catalog, Checkable, Engine};
use turnwire_proto::Rpc;
use turnwire_referee::check::{Finding, PlayerCheck, Reporter, Status};
use turnwire_referee::{ArenaError, Build, BuildFailure, Entrant, RunContext, log_path};
use turnwire_submissions::Prepared;

use crate::level_games::LevelGames;
use crate::program_output::read_log;
use crate::results::{PlayedGame, Results};
use crate::rubric::Rubric;
use crate::settings::GradingSettings;

/// The defaults of `turnwire check`, so that a student who runs that sees the same games.
const CHECK_GAMES: u64 = 4;
const CHECK_SEED: u64 = 1;

/// Grades submissions for the game `G`, on any number of threads.
pub(crate) struct Grader<'a, G: Checkable> {
    pub catalog: &'a Catalog<G>,
    pub rubric: &'a Rubric,
    pub settings: &'a GradingSettings,
    pub context: &'a RunContext,
    pub reviewer: &'a dyn AnyReviewer,
    pub seed: u64,
}

impl<G: Checkable + Rpc> Grader<'_, G> {
    /// Grades the submission called `name`, and removes its copy.
    pub async fn grade(&self, name: &str, prepared: &Prepared) -> Result<Results, ArenaError> {
        let mut results = Results::default();
        self.build_check_and_play(name, prepared, &mut results).await?;

        self.context.forget_folder(&prepared.directory);
        // An unconfined program may have removed it already.
        _ = fs::remove_dir_all(&prepared.directory);
        if let Some(logs) = &self.context.settings.logs {
            let log = log_path(logs, name);
            results.output = read_log(&log);
            _ = fs::remove_file(log);
        }
        Ok(results)
    }

    /// Each stage runs only if the one before it leaves no `problem`.
    async fn build_check_and_play(
        &self,
        name: &str,
        prepared: &Prepared,
        results: &mut Results,
    ) -> Result<(), ArenaError> {
        self.build(name, prepared, results).await?;
        if results.problem.is_none() {
            self.check(self.entrant(name, prepared).await?, results).await?;
        }
        if results.problem.is_none() {
            self.play_levels(self.entrant(name, prepared).await?, results).await?;
        }
        Ok(())
    }

    async fn build(
        &self,
        name: &str,
        prepared: &Prepared,
        results: &mut Results,
    ) -> Result<(), ArenaError> {
        let Some(command) = &prepared.build else { return Ok(()) };
        let time_limit = self.settings.build_limit;
        let build = Build { name, directory: &prepared.directory, command, time_limit };
        match self.context.build(&build).await? {
            Ok(()) => results.is_built = true,
            Err(failure) => {
                results.has_build_timed_out = matches!(failure, BuildFailure::TimedOut(_));
                results.problem = Some(failure.to_string());
            }
        }
        Ok(())
    }

    async fn entrant(&self, name: &str, prepared: &Prepared) -> Result<Entrant<G>, ArenaError> {
        let mut entrant = Entrant::new(&prepared.player, self.catalog, self.context).await?;
        name.clone_into(&mut entrant.name);
        entrant.move_time = Some(self.settings.move_time);
        entrant.set_directory(prepared.directory.clone());
        if !entrant.has_placeholder("{port}") {
            entrant.set_port(self.settings.port);
        }
        Ok(entrant)
    }

    async fn check(&self, entrant: Entrant<G>, results: &mut Results) -> Result<(), ArenaError> {
        if let Err(problem) = entrant.check_takes_any_seat() {
            results.problem = Some(problem.to_string());
            return Ok(());
        }

        let opponent = self.engine("random")?;
        let check = PlayerCheck { opponent, seat: None, games: CHECK_GAMES, seed: CHECK_SEED };
        let report = check.run(entrant, self.context, Reporter::new(|_| {})).await?;

        let is_reached =
            |step: &Finding| step.status != Status::Skipped && !step.is_player_absent();
        results.is_built |= report.findings.iter().any(is_reached);
        results.problem = why_it_stopped_answering(&report.findings);
        results.checks = report.findings;
        for failed in report.failed_games {
            results.games.push(PlayedGame::new(failed.step, None, failed.seat, failed.record));
        }
        Ok(())
    }

    async fn play_levels(
        &self,
        entrant: Entrant<G>,
        results: &mut Results,
    ) -> Result<(), ArenaError> {
        let mut entrants = [entrant, Entrant::engine("random", self.engine("random")?)];
        for level in &self.rubric.levels {
            let level_games = LevelGames {
                level,
                engine: self.engine(&level.engine)?,
                random_engine: self.engine("random")?,
                seed: self.seed,
            };
            for mut game in level_games.play(&mut entrants, self.context).await? {
                game.review = Some(self.reviewer.begin(&game.exchanges, game.own_seat()).finish());
                results.games.push(game);
            }
        }
        Ok(())
    }

    fn engine(&self, name: &str) -> Result<Arc<dyn Engine<G>>, ArenaError> {
        self.catalog.engine(name).map_err(|error| ArenaError::Usage(error.to_string()))
    }
}

/// If the check gave up on the player, its last fault. Each game would only wait for it in vain.
fn why_it_stopped_answering(steps: &[Finding]) -> Option<String> {
    let is_given_up = |step: &Finding| step.status == Status::Skipped && step.group.is_some();
    if !steps.iter().any(is_given_up) {
        return None;
    }
    let last_fault = steps.iter().rfind(|step| step.has_failed())?.problem.as_ref()?;
    Some(format!("it did not answer, so it played no level: {last_fault}"))
}
