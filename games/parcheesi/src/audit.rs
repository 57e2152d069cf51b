//! Checks another program's administrator: its boards, its dice and its order of turns.

use turnwire_core::{Answer, Audit, AuditError, Question};

use crate::before_roll::MAX_DOUBLES;
use crate::{BeforeRoll, Board, Color, Dice, DoublesPenalty, Parcheesi, Situation, Turn};

/// Follows one game, and knows what the administrator should send next.
pub struct ParcheesiAudit {
    /// The game as it should be now. Its absent colours are those that should have been ejected.
    expected: BeforeRoll,
    /// Whether anyone has rolled yet. The spec lets any colour roll first.
    has_started: bool,
    winner: Option<Color>,
}

impl Default for ParcheesiAudit {
    fn default() -> Self {
        Self { expected: BeforeRoll::opening([false; 4]), has_started: false, winner: None }
    }
}

impl ParcheesiAudit {
    /// Checks that `color` is the one to roll.
    fn check_order(&self, color: Color) -> Result<(), AuditError> {
        let next = self.expected.color;
        let problem = if let Some(winner) = self.winner {
            format!("{winner} has won")
        } else if self.expected.absent[color as usize] {
            "it should have been ejected".to_owned()
        } else if color == next || !self.has_started {
            return Ok(());
        } else if self.expected.earlier_doubles > 0 {
            format!("{next}'s double earns another")
        } else {
            format!("it is {next}'s turn. A player with no move is asked too")
        };
        Err(AuditError(format!("{color} is asked to roll, but {problem}")))
    }

    /// Checks the board and the dice that a player is given.
    fn check_situation(&self, situation: &Situation) -> Result<(), AuditError> {
        let Situation { board, color, dice, .. } = *situation;
        if board != self.expected.board {
            return Err(AuditError(format!(
                "the board does not follow from the last move. It should be\n{}",
                self.expected.board
            )));
        }
        if !can_be_rolled(dice, &board, color) {
            return Err(AuditError(format!(
                "no roll gives {color} the dice {dice}: \
                 a double has its undersides exactly when no pawn is at start"
            )));
        }
        if self.expected.earns_penalty(dice) {
            return Err(AuditError(format!(
                "{color}'s third double in a row should be doubles-penalty"
            )));
        }
        Ok(())
    }

    /// Checks that `color` has rolled enough doubles to be given the penalty.
    fn check_penalty(&self, color: Color) -> Result<(), AuditError> {
        let doubles = self.expected.earlier_doubles;
        if doubles < MAX_DOUBLES {
            return Err(AuditError(format!(
                "{color} is punished after {doubles} doubles, and not at its third"
            )));
        }
        Ok(())
    }

    fn record_turn(&mut self, situation: &Situation, turn: &Turn) {
        // One connection can only guess at doubles and ejections. The audit sees every seat.
        let BeforeRoll { earlier_doubles, absent, .. } = self.expected;
        let situation = Situation { earlier_doubles, absent, ..*situation };
        let Situation { board, color, .. } = situation;

        self.has_started = true;
        match situation.play(turn) {
            Ok(played) if played.board.has_won(color) => self.winner = Some(color),
            Ok(played) => self.expected = BeforeRoll::after_turn(&situation, played.board),
            Err(_) => self.expected = BeforeRoll { board, color, ..self.expected }.after_ejection(),
        }
    }

    fn record_penalty(&mut self, color: Color) {
        self.has_started = true;
        self.expected = BeforeRoll { color, ..self.expected }.after_penalty();
    }
}

impl Audit<Parcheesi> for ParcheesiAudit {
    fn check_question(
        &mut self,
        _: usize,
        question: &Question<Parcheesi>,
    ) -> Result<(), AuditError> {
        match question {
            Question::Greet(_) => Ok(()),
            Question::Choose(situation) => {
                self.check_order(situation.color)?;
                self.check_situation(situation)
            }
            &Question::Notify(DoublesPenalty(color)) => {
                self.check_order(color)?;
                self.check_penalty(color)
            }
        }
    }

    fn record_answer(
        &mut self,
        _: usize,
        question: &Question<Parcheesi>,
        answer: &Answer<Parcheesi>,
    ) {
        match (question, answer) {
            (Question::Choose(situation), Answer::Move(turn)) => self.record_turn(situation, turn),
            (&Question::Notify(DoublesPenalty(color)), _) => self.record_penalty(color),
            _ => {}
        }
    }

    fn is_over(&self) -> bool {
        self.winner.is_some()
    }
}

/// Whether some roll gives `color` these dice, in any order.
fn can_be_rolled(dice: Dice, board: &Board, color: Color) -> bool {
    let faces = sorted_faces(dice);
    let all_entered = board.all_entered(color);
    (0..36).any(|roll| sorted_faces(Dice::rolled(roll, all_entered)) == faces)
}

fn sorted_faces(dice: Dice) -> Vec<u8> {
    let mut faces = dice.faces().to_vec();
    faces.sort_unstable();
    faces
}
