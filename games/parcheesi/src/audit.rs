use turnwire_core::{Answer, AuditError, Question};

use crate::{Board, Color, Dice, DoublesPenalty, Parcheesi, Situation};

/// Follows an administrator's boards, dice and order of play.
#[derive(Default)]
pub struct Audit {
    /// `None` until the first turn.
    board: Option<Board>,
    /// Who rolls next. The spec lets any colour begin.
    next: Option<Color>,
    doubles: u8,
    ejected: [bool; 4],
    winner: Option<Color>,
}

impl Audit {
    fn check_turn(&self, color: Color) -> Result<(), AuditError> {
        match (self.winner, self.next) {
            (Some(winner), _) => {
                Err(AuditError(format!("{color} is asked to roll, but {winner} has won")))
            }
            _ if self.ejected[color as usize] => Err(AuditError(format!(
                "{color} is asked to roll, but it should have been ejected"
            ))),
            (_, Some(next)) if next != color && self.doubles > 0 => Err(AuditError(format!(
                "{color} is asked to roll, but {next}'s double earns another"
            ))),
            (_, Some(next)) if next != color => Err(AuditError(format!(
                "{color} is asked to roll, but it is {next}'s turn. A player with no move is asked too"
            ))),
            _ => Ok(()),
        }
    }

    fn check_roll(
        &self,
        &Situation { board, color, dice, .. }: &Situation,
    ) -> Result<(), AuditError> {
        let expected = self.board.unwrap_or(Board::OPENING);
        let sorted = |dice: Dice| {
            let mut faces = dice.faces().to_vec();
            faces.sort_unstable();
            faces
        };
        if board != expected {
            Err(AuditError(format!(
                "the board does not follow from the last move. It should be\n{expected}"
            )))
        } else if (0..36)
            .all(|roll| sorted(Dice::rolled(roll, board.all_entered(color))) != sorted(dice))
        {
            Err(AuditError(format!(
                "no roll gives {color} the dice {dice}: a double has its undersides exactly when no pawn is at start"
            )))
        } else if dice.is_double() && self.doubles == 2 {
            Err(AuditError(format!("{color}'s third double in a row should be doubles-penalty")))
        } else {
            Ok(())
        }
    }

    fn pass_turn(&mut self, color: Color, board: Board) {
        self.next = color
            .opponents()
            .into_iter()
            .chain([color])
            .find(|&color| !self.ejected[color as usize]);
        (self.board, self.doubles) = (Some(board), 0);
    }
}

impl turnwire_core::Audit<Parcheesi> for Audit {
    fn check_question(
        &mut self,
        _: usize,
        question: &Question<Parcheesi>,
    ) -> Result<(), AuditError> {
        match question {
            Question::Greet(_) => Ok(()),
            Question::Choose(situation) => {
                self.check_turn(situation.color).and_then(|()| self.check_roll(situation))
            }
            &Question::Notify(DoublesPenalty(color)) => match self.check_turn(color) {
                Ok(()) if self.doubles < 2 => Err(AuditError(format!(
                    "{color} is punished after {} doubles, and not at its third",
                    self.doubles
                ))),
                checked => checked,
            },
        }
    }

    fn record_answer(
        &mut self,
        _: usize,
        question: &Question<Parcheesi>,
        answer: &Answer<Parcheesi>,
    ) {
        match (question, answer) {
            (&Question::Choose(situation @ Situation { color, .. }), Answer::Move(turn)) => {
                match situation.play(turn) {
                    Ok(played) if played.board.has_won(color) => self.winner = Some(color),
                    Ok(played) if situation.dice.is_double() => {
                        (self.board, self.next, self.doubles) =
                            (Some(played.board), Some(color), self.doubles + 1);
                    }
                    Ok(played) => self.pass_turn(color, played.board),
                    Err(_) => {
                        self.ejected[color as usize] = true;
                        self.pass_turn(color, situation.board.after_ejection(color));
                    }
                }
            }
            (&Question::Notify(DoublesPenalty(color)), _) => {
                self.pass_turn(color, self.board.unwrap_or(Board::OPENING).after_penalty(color))
            }
            _ => {}
        }
    }

    fn is_over(&self) -> bool {
        self.winner.is_some()
    }
}
