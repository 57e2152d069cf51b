//! What a player's end of a connection remembers from one message to the next.

use turnwire_core::{Dialler, Phase, ProtocolError, Question, Session};

use crate::before_roll::doubles_after;
use crate::xml::{self, Request};
use crate::{Board, Color, Dice, DoublesPenalty, Parcheesi, Situation, Turn};

/// No message reports an ejection, so we guess. A player that is still in the game hardly ever has
/// no pawn in play for this many of our rolls.
const ROLLS_UNTIL_ABSENT: u8 = 24;

/// Turns messages into questions, by adding what earlier messages said.
///
/// The first message must be `start-game`. Any message may follow, and another `start-game` begins
/// a new game.
#[derive(Default)]
pub struct ParcheesiSession {
    /// Our colour, once `start-game` has given it.
    color: Option<Color>,
    /// How many doubles we have just rolled in a row.
    doubles: u8,
    has_won: bool,
    /// By colour, for how many of our rolls in a row it has had no pawn in play.
    rolls_off_board: [u8; 4],
}

impl ParcheesiSession {
    /// Our colour, or an error that says that the message called `tag` came too early.
    fn our_color(&self, tag: &str) -> Result<Color, ProtocolError> {
        self.color.ok_or_else(|| {
            ProtocolError(format!("{tag} is out of order: the first message must be start-game"))
        })
    }

    /// Takes note of one of our rolls, and returns it with all that we know of the game.
    fn record_roll(&mut self, board: Board, color: Color, dice: Dice) -> Situation {
        let earlier_doubles = self.doubles;
        self.doubles = doubles_after(earlier_doubles, dice);

        for opponent in color.opponents() {
            let has_pawn_in_play = board.after_ejection(opponent) != board;
            let rolls = &mut self.rolls_off_board[opponent as usize];
            *rolls = if has_pawn_in_play { 0 } else { rolls.saturating_add(1) };
        }
        let absent = self.rolls_off_board.map(|rolls| rolls >= ROLLS_UNTIL_ABSENT);

        Situation { board, color, dice, earlier_doubles, absent }
    }
}

impl Session<Parcheesi> for ParcheesiSession {
    fn new(_: Dialler, _: usize) -> Self {
        Self::default()
    }

    fn read_question(&mut self, message: &[u8]) -> Result<Question<Parcheesi>, ProtocolError> {
        match xml::read_request(message)? {
            Request::StartGame(color) => {
                *self = Self { color: Some(color), ..Self::default() };
                Ok(Question::Greet(color))
            }
            Request::DoMove(board, dice) => {
                let color = self.our_color("do-move")?;
                Ok(Question::Choose(self.record_roll(board, color, dice)))
            }
            Request::DoublesPenalty => {
                self.doubles = 0;
                let color = self.our_color("doubles-penalty")?;
                Ok(Question::Notify(DoublesPenalty(color)))
            }
        }
    }

    /// No message announces the end of a game, so our own win is the only one that we can see.
    fn record_move(&mut self, situation: &Situation, turn: &Turn) {
        let played = situation.play(turn);
        self.has_won = played.is_ok_and(|played| played.board.has_won(situation.color));
    }

    fn phase(&self) -> Phase {
        if self.color.is_some() && !self.has_won { Phase::Playing } else { Phase::Waiting }
    }
}
