//! Decides which steps a player's check has, and runs them in order.

use std::sync::Arc;

use turnwire_core::{Checkable, Engine, FaultKind, Script, ShowsRule};
use turnwire_proto::Rpc;

use super::out_of_order::check_refusal;
use super::script::{CHECK_MOVE_TIME, run_script};
use super::whole_game::WholeGame;
use crate::check::finding::{Finding, Status, StepGroup};
use crate::check::{FailedGame, Report, Reporter};
use crate::{ArenaError, Entrant, RunContext, ScheduledGame, engine_seed, game_seed, play};

/// After this many steps in a row that got no answer, the rest are skipped.
const MAX_UNANSWERED_STEPS: usize = 2;
/// A player that refuses set-up positions plays up to this many games, to come upon each rule.
const MAX_GAMES_TO_FIND_RULE: u64 = 8;
/// The name of the step that warns of a player that reads only the compact form.
const SPACED_FORM_STEP: &str = "it reads the spec's spaces";

/// The indices of the two entrants.
const PLAYER: usize = 0;
const OPPONENT: usize = 1;

/// The check of a player: every script, and then whole games. A failure does not stop it.
pub struct PlayerCheck<G: Checkable> {
    /// The engine that plays the other seats.
    pub opponent: Arc<dyn Engine<G>>,
    /// The seat of a player that cannot be told its own.
    pub seat: Option<usize>,
    /// How many whole games it plays.
    pub games: u64,
    /// The seed of those games.
    pub seed: u64,
}

/// A check in progress.
struct RunningCheck<'a, G: Checkable> {
    options: PlayerCheck<G>,
    /// The [`PLAYER`] and its [`OPPONENT`].
    entrants: [Entrant<G>; 2],
    context: &'a RunContext,
    reporter: Reporter<'a>,
    /// The whole games so far. Some may be played before their own step, in place of a script.
    played_games: Vec<WholeGame<G>>,
    failed_games: Vec<FailedGame>,
    /// Whether it refuses a board that cannot follow from the game so far, once that is known.
    keeps_history: Option<bool>,
}

impl<G: Checkable + Rpc> PlayerCheck<G> {
    /// Checks `entrant`, and tells `reporter` of each step as it ends.
    pub async fn run(
        mut self,
        mut entrant: Entrant<G>,
        context: &RunContext,
        reporter: Reporter<'_>,
    ) -> Result<Report, ArenaError> {
        if entrant.move_time.is_none() && !entrant.is_legacy() {
            entrant.move_time = Some(CHECK_MOVE_TIME);
        }
        self.seat = self.seat.or(entrant.fixed_seat());

        let opponent = Entrant::engine("random", Arc::clone(&self.opponent));
        let check = RunningCheck {
            options: self,
            entrants: [entrant, opponent],
            context,
            reporter,
            played_games: Vec::new(),
            failed_games: Vec::new(),
            keeps_history: None,
        };
        check.run_all_steps().await
    }
}

impl<G: Checkable + Rpc> RunningCheck<'_, G> {
    fn player(&self) -> &Entrant<G> {
        &self.entrants[PLAYER]
    }

    async fn run_all_steps(mut self) -> Result<Report, ArenaError> {
        let mut scripts = G::scripts();
        if let Some(seat) = self.options.seat {
            scripts.retain(|script| script.seat == seat);
        }
        // A set-up position may make a player exit. If we cannot start it again, those come last.
        let is_remote = self.player().is_remote();
        let (late_scripts, early_scripts): (Vec<_>, Vec<_>) =
            scripts.iter().partition(|script| is_remote && script.shown_by.is_some());

        for script in early_scripts {
            self.script_step(script).await?;
        }
        for number in 0..self.options.games {
            self.game_step(number).await?;
        }
        for script in late_scripts {
            self.script_step(script).await?;
        }
        self.report_extra_games();
        self.out_of_order_step().await?;

        let subject = self.player().name.clone();
        let report = self.reporter.finish(G::NAME, subject);
        Ok(Report { failed_games: self.failed_games, ..report })
    }

    async fn script_step(&mut self, script: &Script<G>) -> Result<(), ArenaError> {
        let group = if G::tests_a_rule(script) { StepGroup::Rules } else { StepGroup::Messages };
        if self.has_stopped_answering() {
            self.skip_unanswered(script.name, group);
            return Ok(());
        }

        // A player that keeps history would refuse a set-up position, so real games stand in.
        let finding = if let Some(shows_rule) = script.shown_by
            && self.keeps_history().await?
        {
            self.find_rule_in_games(script.name, shows_rule).await?
        } else {
            self.run_script_in_readable_form(script).await?
        };
        let is_tested = finding.status != Status::Skipped;
        self.reporter.add(if is_tested { finding.in_group(group) } else { finding });
        Ok(())
    }

    async fn game_step(&mut self, number: u64) -> Result<(), ArenaError> {
        if self.has_stopped_answering() {
            self.skip_unanswered(&self.game_name(number), StepGroup::Games);
            return Ok(());
        }

        let finding = self.whole_game(number).await?.finding.clone();
        self.reporter.add(finding.in_group(StepGroup::Games));
        Ok(())
    }

    /// A game that was played only in place of scripts is a step of its own if it failed.
    fn report_extra_games(&mut self) {
        if self.keeps_history != Some(true) {
            return;
        }
        for game in self.played_games.iter().skip(self.options.games as usize) {
            if game.finding.has_failed() && !game.finding.is_player_absent() {
                self.reporter.add(game.finding.clone().in_group(StepGroup::Games));
            }
        }
    }

    async fn out_of_order_step(&mut self) -> Result<(), ArenaError> {
        let Some(message) = G::OUT_OF_ORDER else { return Ok(()) };
        if !self.player().is_legacy() || self.has_stopped_answering() {
            return Ok(());
        }

        if let Some(finding) = check_refusal(message, self.player(), self.context).await? {
            self.reporter.add(finding);
        }
        Ok(())
    }

    fn has_stopped_answering(&self) -> bool {
        let newest_first = self.reporter.findings().iter().rev();
        let unanswered_steps = newest_first
            .filter(|finding| finding.status != Status::Skipped)
            .take_while(|finding| is_unanswered(finding))
            .count();
        unanswered_steps >= MAX_UNANSWERED_STEPS
    }

    fn skip_unanswered(&mut self, step_name: &str, group: StepGroup) {
        let finding = Finding::skipped(step_name, "the player has stopped answering");
        self.reporter.add(finding.in_group(group));
    }

    /// Runs `script`, and warns if it turns out that the player reads only the compact form.
    async fn run_script_in_readable_form(
        &mut self,
        script: &Script<G>,
    ) -> Result<Finding, ArenaError> {
        let was_already_compact = self.player().spaced_form_failure().is_some();
        let mut finding = run_script(script, self.player(), self.context).await?;
        if was_already_compact {
            return Ok(finding);
        }
        let Some(fault) = self.player().spaced_form_failure() else { return Ok(finding) };

        // A program that we start found its form in a trial, before the script. A remote one has
        // just failed this script on the spaced form, so it gets a second try.
        if self.player().is_remote() {
            let second_try = run_script(script, self.player(), self.context).await?;
            let has_failed_both_forms = self.player().spaced_form_failure().is_none();
            if second_try.is_player_absent() || has_failed_both_forms {
                return Ok(finding);
            }
            finding = second_try;
        }

        let warning = format!(
            "it reads only compact XML, such as <id>0</id>, so it is checked in that form\n\
             on the spec's <id> 0 </id>: {fault}"
        );
        self.reporter.add(Finding::warned(SPACED_FORM_STEP, warning));
        Ok(finding)
    }

    /// Whether the player keeps track of the game. It is tested the first time that this is asked.
    async fn keeps_history(&mut self) -> Result<bool, ArenaError> {
        if let Some(keeps_history) = self.keeps_history {
            return Ok(keeps_history);
        }
        let keeps_history = self.test_for_history().await?;
        self.keeps_history = Some(keeps_history);
        Ok(keeps_history)
    }

    /// A player keeps track of the game if it fails on an easy board that is out of sequence, and
    /// yet plays a whole game well. Both are in one seat, since it may simply be wrong in another.
    async fn test_for_history(&mut self) -> Result<bool, ArenaError> {
        if !self.player().is_legacy() {
            return Ok(false);
        }
        let Some(probe) = G::history_probe(self.seat_in_game(0)) else { return Ok(false) };

        let probe_finding = run_script(&probe, self.player(), self.context).await?;
        if !probe_finding.has_failed() || probe_finding.is_player_absent() {
            return Ok(false);
        }

        // The probe may have made it exit. Its absence then says nothing against its play.
        let game_finding = &self.whole_game(0).await?.finding;
        Ok(!game_finding.has_failed() || game_finding.is_player_absent())
    }

    /// Looks in whole games for a move that shows the rule that the script `step_name` tests.
    async fn find_rule_in_games(
        &mut self,
        step_name: &str,
        shows_rule: ShowsRule<G>,
    ) -> Result<Finding, ArenaError> {
        for number in 0..self.options.games.max(MAX_GAMES_TO_FIND_RULE) {
            let game = self.whole_game(number).await?;
            if game.moves.iter().any(|(situation, chosen)| shows_rule(situation, chosen)) {
                return Ok(Finding::passed(step_name));
            }
            if game.finding.has_failed() {
                break;
            }
        }

        let reason = "it refuses a board that cannot follow from the game so far, \
                      and legal play did not lead to this position";
        Ok(Finding::skipped(step_name, reason))
    }

    /// The whole game with this number, from 0. It is played if it has not been yet.
    async fn whole_game(&mut self, number: u64) -> Result<&WholeGame<G>, ArenaError> {
        for next in self.played_games.len() as u64..=number {
            let game = self.play_game(next).await?;
            self.played_games.push(game);
        }
        Ok(&self.played_games[number as usize])
    }

    async fn play_game(&mut self, number: u64) -> Result<WholeGame<G>, ArenaError> {
        let seat = self.seat_in_game(number);
        let mut players = vec![Some(OPPONENT); G::SEATS.len()];
        players[seat] = Some(PLAYER);

        let game = ScheduledGame {
            label: (number + 1).to_string(),
            players,
            seed: game_seed(self.options.seed, number),
            opening_index: number,
            engine_seed: engine_seed(self.options.seed, number),
        };
        let record = play(&self.entrants, &game, self.context, None).await?;
        let step = self.game_name(number);
        let reviewed = WholeGame::review(&step, seat, &record);
        if reviewed.finding.has_failed() && !reviewed.finding.is_player_absent() {
            self.failed_games.push(FailedGame { step, seat, record });
        }
        Ok(reviewed)
    }

    /// The player takes each seat in turn, unless it has a fixed one.
    fn seat_in_game(&self, number: u64) -> usize {
        self.options.seat.unwrap_or(number as usize % G::SEATS.len())
    }

    fn game_name(&self, number: u64) -> String {
        format!("whole game {}, as {}", number + 1, G::SEATS[self.seat_in_game(number)])
    }
}

fn is_unanswered(finding: &Finding) -> bool {
    finding.is_player_absent() || finding.kind == Some(FaultKind::Late)
}
