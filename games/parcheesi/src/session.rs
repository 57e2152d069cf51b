use turnwire_core::{Dialler, Phase, ProtocolError, Question};

use crate::xml::{self, Request};
use crate::{Board, Color, DoublesPenalty, Parcheesi, Situation, Turn};

/// No message tells of an ejection. But a player that is still in the game hardly ever stays off
/// the board for this long.
const ROLLS_UNTIL_ABSENT: u8 = 24;

/// The order of messages: `start-game`, then any number of the others, and `start-game` again at
/// any time.
#[derive(Default)]
pub struct Session {
    color: Option<Color>,
    doubles: u8,
    has_won: bool,
    /// By colour, for how many of our rolls in a row it has had no pawn in play.
    unseen: [u8; 4],
}

impl Session {
    fn absent(&mut self, board: &Board, us: Color) -> [bool; 4] {
        Color::ALL.map(|color| {
            let unseen = &mut self.unseen[color as usize];
            let is_idle = color != us && board.after_ejection(color) == *board;
            *unseen = if is_idle { unseen.saturating_add(1) } else { 0 };
            *unseen >= ROLLS_UNTIL_ABSENT
        })
    }

    fn color(&self, tag: &str) -> Result<Color, ProtocolError> {
        self.color.ok_or_else(|| {
            ProtocolError(format!("{tag} is out of order: the first message must be start-game"))
        })
    }
}

impl turnwire_core::Session<Parcheesi> for Session {
    fn new(_: Dialler, _: usize) -> Self {
        Self::default()
    }

    fn read_question(&mut self, message: &[u8]) -> Result<Question<Parcheesi>, ProtocolError> {
        Ok(match xml::read_request(message)? {
            Request::StartGame(color) => {
                *self = Self { color: Some(color), ..Self::default() };
                Question::Greet(color)
            }
            Request::DoMove(board, dice) => {
                let (color, earlier_doubles) = (self.color("do-move")?, self.doubles);
                self.doubles = if dice.is_double() { (earlier_doubles + 1).min(2) } else { 0 };
                Question::Choose(Situation {
                    board,
                    color,
                    dice,
                    earlier_doubles,
                    absent: self.absent(&board, color),
                })
            }
            Request::DoublesPenalty => {
                self.doubles = 0;
                Question::Notify(DoublesPenalty(self.color("doubles-penalty")?))
            }
        })
    }

    /// No message announces the end, so our own win is the only one that we can see.
    fn record_move(&mut self, situation: &Situation, turn: &Turn) {
        self.has_won =
            situation.play(turn).is_ok_and(|played| played.board.has_won(situation.color));
    }

    fn phase(&self) -> Phase {
        if self.color.is_some() && !self.has_won { Phase::Playing } else { Phase::Waiting }
    }
}
