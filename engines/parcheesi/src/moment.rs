use turnwire_parcheesi::{Board, Color, Dice, Situation};

/// The game just before a roll, which is what the network values.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Moment {
    pub board: Board,
    /// Who rolls. Once the game is over, who has won.
    pub color: Color,
    pub earlier_doubles: u8,
    pub absent: [bool; 4],
}

/// What a roll leads to.
pub(crate) enum Rolled {
    Moves(Situation),
    Punished(Moment),
}

impl Moment {
    /// The first moment of a game that `absent` take no part in.
    pub fn opening(absent: [bool; 4]) -> Self {
        Self::next_player(Board::OPENING, Color::Yellow, absent)
    }

    /// The moment after a turn of `situation` has led to `board`.
    pub fn after(situation: &Situation, board: Board) -> Self {
        let Situation { color, earlier_doubles, absent, .. } = *situation;
        if situation.dice.is_double() || board.has_won(color) {
            Self { board, color, earlier_doubles: (earlier_doubles + 1).min(2), absent }
        } else {
            Self::next_player(board, color, absent)
        }
    }

    fn next_player(board: Board, previous: Color, absent: [bool; 4]) -> Self {
        let color = previous
            .opponents()
            .into_iter()
            .find(|&color| !absent[color as usize])
            .unwrap_or(previous);
        Self { board, color, earlier_doubles: 0, absent }
    }

    pub fn is_over(&self) -> bool {
        self.board.has_won(self.color)
    }

    /// Makes the `roll`th of the 36 rolls.
    pub fn roll(&self, roll: u8) -> Rolled {
        let Self { board, color, earlier_doubles, absent } = *self;
        let dice = Dice::rolled(roll, board.all_entered(color));
        if dice.is_double() && earlier_doubles == 2 {
            Rolled::Punished(Self::next_player(board.after_penalty(color), color, absent))
        } else {
            let mut situation = Situation::new(board, color, dice);
            (situation.earlier_doubles, situation.absent) = (earlier_doubles, absent);
            Rolled::Moves(situation)
        }
    }
}
