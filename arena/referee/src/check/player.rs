use std::sync::Arc;

use turnwire_core::{Checkable, Engine, FaultKind, Script, ShowsRule, derive_seed};
use turnwire_proto::Rpc;

use super::finding::{Finding, Status};
use super::report::{Report, Reporter};
use super::script::{MOVE_TIME, follow, provoke};
use super::whole_game::WholeGame;
use crate::referee::{ScheduledGame, game_seed, play};
use crate::{ArenaError, Entrant, RunContext};

/// After this many steps in a row that got no answer, the rest would only take time.
const SILENCES: usize = 2;
/// How many games a player that refuses set-up positions may play, to come upon each rule.
const GAMES_FOR_RULES: u64 = 8;
const READS_BOTH_FORMS: &str = "it reads the spec's spaces";

/// The check of a player: every script, and then whole games. A failure does not stop it.
pub struct PlayerCheck<G: Checkable> {
    /// Who plays the other seats.
    pub opponent: Arc<dyn Engine<G>>,
    /// The seat of a player that cannot be told its own.
    pub seat: Option<usize>,
    /// How many whole games it plays.
    pub games: u64,
    /// Gives those games.
    pub seed: u64,
}

/// A check in progress.
struct Run<'a, G: Checkable> {
    check: PlayerCheck<G>,
    /// The player, and its opponent.
    entrants: [Entrant<G>; 2],
    context: &'a RunContext,
    reporter: Reporter<'a>,
    /// The whole games so far. Some may be played before their own step, to stand in for a script.
    played: Vec<WholeGame<G>>,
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
        if !entrant.is_legacy() {
            entrant.move_time.get_or_insert(MOVE_TIME);
        }
        if !entrant.takes_any_seat() {
            self.seat.get_or_insert(entrant.assumed_seat().unwrap_or(0));
        }
        let entrants = [entrant, Entrant::engine("random", Arc::clone(&self.opponent))];
        let run = Run {
            check: self,
            entrants,
            context,
            reporter,
            played: Vec::new(),
            keeps_history: None,
        };
        run.all_steps().await
    }
}

impl<G: Checkable + Rpc> Run<'_, G> {
    fn player(&self) -> &Entrant<G> {
        &self.entrants[0]
    }

    async fn all_steps(mut self) -> Result<Report, ArenaError> {
        let mut scripts = G::scripts();
        scripts.retain(|script| self.check.seat.is_none_or(|seat| seat == script.seat));
        // A set-up position may make a player exit. If we cannot start it again, those come last.
        let is_remote = self.player().is_remote();
        let (last, first): (Vec<_>, Vec<_>) =
            scripts.iter().partition(|script| is_remote && script.shown_by.is_some());

        for script in first {
            self.script_step(script).await?;
        }
        for number in 0..self.check.games {
            self.game_step(number).await?;
        }
        for script in last {
            self.script_step(script).await?;
        }
        self.report_extra_games();
        if let Some(message) = G::OUT_OF_ORDER
            && self.player().is_legacy()
            && !self.has_stopped_answering()
            && let Some(finding) = provoke(message, self.player(), self.context).await?
        {
            self.reporter.add(finding);
        }
        let subject = self.player().name.clone();
        Ok(self.reporter.finish(G::NAME, subject))
    }

    /// A game that stood in for scripts is a step of its own only if it failed.
    fn report_extra_games(&mut self) {
        if self.keeps_history != Some(true) {
            return;
        }
        for game in self.played.iter().skip(self.check.games as usize) {
            if game.finding.has_failed() && !game.finding.is_unavailable() {
                self.reporter.add(game.finding.clone());
            }
        }
    }

    fn has_stopped_answering(&self) -> bool {
        let is_silent =
            |finding: &&Finding| finding.is_unavailable() || finding.kind == Some(FaultKind::Late);
        let asked =
            self.reporter.findings().iter().filter(|finding| finding.status != Status::Skipped);
        asked.rev().take_while(is_silent).count() >= SILENCES
    }

    fn skip_for_silence(&mut self, name: &str) {
        self.reporter.add(Finding::new(name, Status::Skipped, "the player has stopped answering"));
    }

    async fn script_step(&mut self, script: &Script<G>) -> Result<(), ArenaError> {
        if self.has_stopped_answering() {
            self.skip_for_silence(script.name);
            return Ok(());
        }
        let finding = match script.shown_by {
            Some(shows_rule) if self.keeps_history(script.seat).await? => {
                self.find_in_games(script.name, shows_rule).await?
            }
            _ => self.follow_in_its_form(script).await?,
        };
        self.reporter.add(finding);
        Ok(())
    }

    /// Follows `script`, and warns if it turns out that the player reads only the compact form.
    async fn follow_in_its_form(&mut self, script: &Script<G>) -> Result<Finding, ArenaError> {
        let had_failed_spaced = self.player().spaced_form_failure().is_some();
        let mut finding = follow(script, self.player(), self.context).await?;
        let Some(fault) = self.player().spaced_form_failure().filter(|_| !had_failed_spaced) else {
            return Ok(finding);
        };
        // A program that we start has had a trial. Any other has only now failed, and gets a second try.
        if self.player().is_remote() {
            let again = follow(script, self.player(), self.context).await?;
            if again.is_unavailable() || self.player().spaced_form_failure().is_none() {
                return Ok(finding);
            }
            finding = again;
        }
        let problem = format!(
            "it reads only compact XML, such as <id>0</id>, so it is checked in that form\n\
             on the spec's <id> 0 </id>: {fault}"
        );
        self.reporter.add(Finding::new(READS_BOTH_FORMS, Status::Warned, problem));
        Ok(finding)
    }

    /// A player keeps track of the game if it fails on an easy board that is out of sequence, and
    /// yet plays a whole game well.
    async fn keeps_history(&mut self, seat: usize) -> Result<bool, ArenaError> {
        if let Some(known) = self.keeps_history {
            return Ok(known);
        }
        let mut keeps_history = false;
        if let Some(probe) = G::history_probe(seat).filter(|_| self.player().is_legacy()) {
            let probed = follow(&probe, self.player(), self.context).await?;
            if probed.has_failed() && !probed.is_unavailable() {
                let game = &self.game(0).await?.finding;
                keeps_history = !game.has_failed() || game.is_unavailable();
            }
        }
        Ok(*self.keeps_history.insert(keeps_history))
    }

    /// Looks in whole games for a move that shows what the script called `name` would have.
    async fn find_in_games(
        &mut self,
        name: &str,
        shows_rule: ShowsRule<G>,
    ) -> Result<Finding, ArenaError> {
        for number in 0..self.check.games.max(GAMES_FOR_RULES) {
            let game = self.game(number).await?;
            if game.moves.iter().any(|(situation, chosen)| shows_rule(situation, chosen)) {
                return Ok(Finding::passed(name));
            }
            if game.finding.has_failed() {
                break;
            }
        }
        let reason = "it refuses a board that cannot follow from the game so far, and legal play did not \
                      lead to this position";
        Ok(Finding::new(name, Status::Skipped, reason))
    }

    async fn game_step(&mut self, number: u64) -> Result<(), ArenaError> {
        if self.has_stopped_answering() {
            self.skip_for_silence(&self.game_name(number));
        } else {
            let finding = self.game(number).await?.finding.clone();
            self.reporter.add(finding);
        }
        Ok(())
    }

    fn seat_in_game(&self, number: u64) -> usize {
        self.check.seat.unwrap_or(number as usize % G::SEATS.len())
    }

    fn game_name(&self, number: u64) -> String {
        format!("whole game {}, as {}", number + 1, G::SEATS[self.seat_in_game(number)])
    }

    /// The whole game with this number, from 0. It is played if it has not been yet.
    async fn game(&mut self, number: u64) -> Result<&WholeGame<G>, ArenaError> {
        for next in self.played.len() as u64..=number {
            let seat = self.seat_in_game(next);
            let fixture = ScheduledGame {
                label: (next + 1).to_string(),
                players: (0..G::SEATS.len())
                    .map(|other| Some(usize::from(other != seat)))
                    .collect(),
                seed: game_seed(self.check.seed, next),
                engine_seed: derive_seed(!self.check.seed, next),
            };
            let record = play(&self.entrants, &fixture, self.context, None).await?;
            self.played.push(WholeGame::review(&self.game_name(next), seat, &record));
        }
        Ok(&self.played[number as usize])
    }
}
