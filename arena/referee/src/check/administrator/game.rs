//! Follows one game of an administrator, and decides what it shows.

use std::collections::BTreeSet;

use turnwire_core::{Audit, AuditError, Checkable, Question};

use super::findings::{FAIR_GAME_STEP, explained_failure, rejection_step};
use crate::check::finding::Finding;
use crate::program::{EXIT_TIMEOUT, Process};

/// What we know of the game in progress.
pub(super) struct ObservedGame<G: Checkable> {
    /// Knows what the rules say must come next.
    pub audit: G::Audit,
    /// The indices of the connections that have been asked anything.
    asked_connections: BTreeSet<usize>,
    /// How many times we have been asked to move.
    pub turns: u64,
    /// Whether the administrator plays some seats itself, so that its boards cannot be followed.
    has_own_players: bool,
    illegal_move: Option<IllegalMove>,
    /// The message that held our latest move.
    pub last_move_sent: Option<String>,
}

/// The illegal move that we made in a game.
struct IllegalMove {
    /// The index of the connection that it was sent on.
    connection: usize,
    /// The name of the step that it is made for.
    step_name: String,
    /// Which move it was, and which rule it breaks.
    description: String,
    board: String,
    /// How many exceptions the administrator had printed before it.
    earlier_exceptions: usize,
    reaction: Reaction,
}

/// The latest message that an administrator has sent since our illegal move.
#[derive(PartialEq)]
enum Reaction {
    Nothing,
    Turn,
    Notification,
}

impl<G: Checkable> ObservedGame<G> {
    pub fn new() -> Self {
        Self {
            audit: G::Audit::default(),
            asked_connections: BTreeSet::new(),
            turns: 0,
            has_own_players: false,
            illegal_move: None,
            last_move_sent: None,
        }
    }

    /// The game that follows this one on the same connections. It may begin with no greeting, so
    /// if we had every seat of this game, we assume that we still do.
    pub fn successor(&self) -> Self {
        let mut next = Self::new();
        if !self.has_own_players {
            next.asked_connections.extend(0..G::SEATS.len());
        }
        next
    }

    /// Whether we have been asked to move yet.
    pub fn has_begun(&self) -> bool {
        self.turns > 0
    }

    /// Whether as many of our connections have been asked as the game has seats.
    pub fn has_all_seats(&self) -> bool {
        self.asked_connections.len() == G::SEATS.len()
    }

    pub fn has_illegal_move(&self) -> bool {
        self.illegal_move.is_some()
    }

    /// Takes in a question that came on `connection`, and checks that it follows from the game.
    pub fn observe_question(
        &mut self,
        connection: usize,
        question: &Question<G>,
    ) -> Result<(), AuditError> {
        self.asked_connections.insert(connection);
        let is_turn = matches!(question, Question::Choose(_));
        if is_turn {
            if !self.has_begun() && self.asked_connections.len() < G::SEATS.len() {
                self.has_own_players = true;
            }
            self.turns += 1;
        }

        if let Some(illegal_move) = &mut self.illegal_move {
            if is_turn && illegal_move.connection == connection {
                return Err(AuditError("it asked the same player to move again".to_owned()));
            }
            // A notification that needs no reply may have been sent before the illegal move.
            if G::ACKNOWLEDGES_NOTIFICATIONS {
                illegal_move.reaction =
                    if is_turn { Reaction::Turn } else { Reaction::Notification };
            }
        }

        if self.has_own_players {
            return Ok(());
        }
        self.audit.check_question(connection, question)
    }

    /// Notes that we answer on `connection` with `chosen`, an illegal move of this `kind`.
    pub fn record_illegal_move(
        &mut self,
        connection: usize,
        kind: &str,
        situation: &G::Situation,
        chosen: &G::Move,
        earlier_exceptions: usize,
    ) {
        let rule = match G::judge(situation, chosen) {
            Err(illegal) => illegal.0,
            Ok(_) => String::new(),
        };
        self.illegal_move = Some(IllegalMove {
            connection,
            step_name: rejection_step(kind),
            description: format!("we played {chosen}, which is illegal: {rule}"),
            board: situation.to_string(),
            earlier_exceptions,
            reaction: Reaction::Nothing,
        });
    }

    /// What is wrong, if anything, with the administrator having no more to say in this game.
    pub async fn judge_silence(&self, mut process: Option<&mut Process>) -> Option<Finding> {
        if !self.has_begun() || self.audit.is_over() {
            return None;
        }

        // One that has players of its own may have finished the game among them, unseen by us.
        let problem = match &self.illegal_move {
            None if self.has_own_players => return None,
            None => "it hung up or fell silent before the game was over, after a legal move",
            Some(illegal_move) => {
                if illegal_move.has_caused_crash(process.as_deref_mut()).await {
                    "it crashed, which is not to reject a move"
                } else if illegal_move.reaction == Reaction::Nothing && !self.has_own_players {
                    "it hung up or fell silent, in place of going on without that player"
                } else {
                    return None;
                }
            }
        };

        let failure = explained_failure(problem.to_owned(), process).await;
        Some(Finding { sent: self.last_move_sent.clone(), ..failure })
    }

    /// The finding for this game, which has ended, with `failure` if something went wrong. A fair
    /// game that went well is reported only if it is the first.
    pub fn finding(&self, failure: Option<Finding>, is_first_game: bool) -> Option<Finding> {
        if let Some(illegal_move) = &self.illegal_move {
            return Some(illegal_move.finding(failure));
        }
        if failure.is_some() {
            return failure;
        }
        if !self.has_own_players && !self.audit.is_over() {
            let problem = "it began a game before the last was over";
            let sent = self.last_move_sent.clone();
            return Some(Finding { sent, ..Finding::failed(FAIR_GAME_STEP, problem) });
        }

        if !is_first_game {
            return None;
        }
        if self.has_own_players {
            let warning = "it plays some seats itself, \
                           so only the form and order of its messages were checked";
            return Some(Finding::warned(FAIR_GAME_STEP, warning));
        }
        Some(Finding::passed(FAIR_GAME_STEP))
    }
}

impl IllegalMove {
    /// Whether the administrator has failed or thrown an exception since this move. We can tell
    /// only if we started it. One that has gone on to send a notification did not crash on it.
    async fn has_caused_crash(&self, process: Option<&mut Process>) -> bool {
        let Some(process) = process else { return false };
        if self.reaction == Reaction::Notification {
            return false;
        }
        match process.wait_for_exit(EXIT_TIMEOUT).await {
            Some(status) => !status.success(),
            None => process.exception_count() > self.earlier_exceptions,
        }
    }

    /// The step passes unless something went wrong after this move, which is then blamed on it.
    fn finding(&self, failure: Option<Finding>) -> Finding {
        let Some(failure) = failure else { return Finding::passed(&self.step_name) };

        let mut problem = self.description.clone();
        if let Some(consequence) = &failure.problem {
            problem += &format!("\nand then {consequence}");
        }
        Finding {
            name: self.step_name.clone(),
            problem: Some(problem),
            board: Some(self.board.clone()),
            ..failure
        }
    }
}
