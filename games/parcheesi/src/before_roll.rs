//! The order of turns: who rolls next, and what a double leads to.
//!
//! The referee, the audit and the engines all use this one copy of these rules.

use crate::{Board, Color, Dice, Situation};

/// A player may roll this many doubles in a row. One more earns the penalty.
pub(crate) const MAX_DOUBLES: u8 = 2;

/// The game just before a roll of the dice.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BeforeRoll {
    /// Where the pawns are.
    pub board: Board,
    /// Who rolls. Once the game is over, this is the winner.
    pub color: Color,
    /// How many doubles it has just rolled in a row: 0, 1 or 2.
    pub earlier_doubles: u8,
    /// By colour, who is out of the game. These colours are skipped.
    pub absent: [bool; 4],
}

/// What a roll leads to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AfterRoll {
    /// The player must choose a turn. The game goes on from [`BeforeRoll::after_turn`].
    Choose(Situation),
    /// It was a third double. The game goes on from [`BeforeRoll::after_penalty`].
    Penalty,
}

impl BeforeRoll {
    /// The start of a game. The first colour that is not `absent` rolls first.
    #[inline]
    pub fn opening(absent: [bool; 4]) -> Self {
        let last_color = Color::Yellow;
        Self { board: Board::OPENING, color: last_color, earlier_doubles: 0, absent }.pass_dice()
    }

    /// Whether [`Self::color`] has won.
    #[inline]
    pub fn is_over(&self) -> bool {
        self.board.has_won(self.color)
    }

    /// What follows from `roll`, which is one of the 36 rolls of two dice, counted from 0.
    #[inline]
    pub fn roll(&self, roll: u8) -> AfterRoll {
        let Self { board, color, earlier_doubles, absent } = *self;
        let dice = Dice::rolled(roll, board.all_entered(color));
        if self.earns_penalty(dice) {
            AfterRoll::Penalty
        } else {
            AfterRoll::Choose(Situation { board, color, dice, earlier_doubles, absent })
        }
    }

    /// Whether `dice` would be the third double in a row.
    #[inline]
    pub(crate) fn earns_penalty(&self, dice: Dice) -> bool {
        dice.is_double() && self.earlier_doubles == MAX_DOUBLES
    }

    /// The game after a turn in `situation` has led to `board`. A double earns another roll, and a
    /// win ends the game.
    #[inline]
    pub fn after_turn(situation: &Situation, board: Board) -> Self {
        let Situation { color, dice, earlier_doubles, absent, .. } = *situation;
        let earlier_doubles = doubles_after(earlier_doubles, dice);
        let same_player = Self { board, color, earlier_doubles, absent };
        if dice.is_double() || same_player.is_over() {
            same_player
        } else {
            same_player.pass_dice()
        }
    }

    /// The game after a third double: the player's furthest pawn starts again, and its turn ends.
    #[inline]
    #[must_use]
    pub fn after_penalty(mut self) -> Self {
        self.board = self.board.after_penalty(self.color);
        self.pass_dice()
    }

    /// The game after the player is ejected: its pawns leave the board, and it never rolls again.
    #[must_use]
    pub(crate) fn after_ejection(mut self) -> Self {
        self.absent[self.color as usize] = true;
        self.board = self.board.after_ejection(self.color);
        self.pass_dice()
    }

    /// The game as it starts, once it is known who is absent: their pawns leave the board, and the
    /// dice pass on if they were to roll.
    #[must_use]
    pub(crate) fn without_absent(mut self) -> Self {
        for color in Color::ALL.into_iter().filter(|&color| self.absent[color as usize]) {
            self.board = self.board.after_ejection(color);
        }
        if self.absent[self.color as usize] { self.pass_dice() } else { self }
    }

    /// Gives the dice to the next colour that is in the game. A lone player keeps them.
    #[inline]
    fn pass_dice(self) -> Self {
        let mut opponents = self.color.opponents().into_iter();
        let next = opponents.find(|&color| !self.absent[color as usize]);
        Self { color: next.unwrap_or(self.color), earlier_doubles: 0, ..self }
    }
}

/// How many doubles a player has rolled in a row, once `dice` are counted too.
#[inline]
pub(crate) fn doubles_after(earlier_doubles: u8, dice: Dice) -> u8 {
    // Another program's administrator may fail to punish a third double, so the count is capped.
    if dice.is_double() { (earlier_doubles + 1).min(MAX_DOUBLES) } else { 0 }
}

#[cfg(test)]
mod tests {
    use super::*;

    const ONE_AND_ONE: u8 = 0;
    const ONE_AND_TWO: u8 = 1;
    const NOBODY_ABSENT: [bool; 4] = [false; 4];

    fn green_to_roll(board: &str) -> BeforeRoll {
        BeforeRoll { board: board.parse().unwrap(), ..BeforeRoll::opening(NOBODY_ABSENT) }
    }

    /// Makes `roll`, and plays the first legal turn.
    fn play(game: BeforeRoll, roll: u8) -> BeforeRoll {
        let AfterRoll::Choose(situation) = game.roll(roll) else { panic!("a penalty in {game:?}") };
        BeforeRoll::after_turn(&situation, situation.choices()[0].board)
    }

    #[test]
    fn the_colours_roll_in_order() {
        let mut game = BeforeRoll::opening(NOBODY_ABSENT);
        for color in [Color::Green, Color::Red, Color::Blue, Color::Yellow, Color::Green] {
            assert_eq!(game.color, color);
            game = play(game, ONE_AND_TWO);
        }
    }

    #[test]
    fn absent_colours_are_skipped() {
        let mut game = BeforeRoll::opening([true, false, true, false]);
        for color in [Color::Red, Color::Yellow, Color::Red] {
            assert_eq!(game.color, color);
            game = play(game, ONE_AND_TWO);
        }
    }

    #[test]
    fn the_last_player_in_the_game_rolls_every_time() {
        let game = BeforeRoll::opening([true, true, false, true]);
        assert_eq!(play(game, ONE_AND_TWO).color, Color::Blue);
    }

    #[test]
    fn a_double_earns_another_roll() {
        let game = play(BeforeRoll::opening(NOBODY_ABSENT), ONE_AND_ONE);
        assert_eq!((game.color, game.earlier_doubles), (Color::Green, 1));

        let game = play(game, ONE_AND_TWO);
        assert_eq!((game.color, game.earlier_doubles), (Color::Red, 0));
    }

    #[test]
    fn a_third_double_costs_the_furthest_pawn_and_the_turn() {
        let mut game = green_to_roll("10,S,S,S/S,S,S,S/S,S,S,S/S,S,S,S");
        game = play(game, ONE_AND_ONE);
        game = play(game, ONE_AND_ONE);
        assert_eq!(game.roll(ONE_AND_ONE), AfterRoll::Penalty);
        assert_ne!(game.roll(ONE_AND_TWO), AfterRoll::Penalty);

        let red_to_roll = BeforeRoll { color: Color::Red, ..BeforeRoll::opening(NOBODY_ABSENT) };
        assert_eq!(game.after_penalty(), red_to_roll);
    }

    #[test]
    fn an_ejected_player_leaves_the_board_and_the_order_of_turns() {
        let game = green_to_roll("10,20,S,S/S,S,S,S/S,S,S,S/S,S,S,S");
        assert_eq!(game.after_ejection(), BeforeRoll::opening([true, false, false, false]));
    }

    #[test]
    fn a_win_ends_the_game_whether_or_not_the_roll_is_a_double() {
        let game = green_to_roll("H,H,H,r6/S,S,S,S/S,S,S,S/S,S,S,S");
        assert!(!game.is_over());
        for roll in [ONE_AND_ONE, ONE_AND_TWO] {
            let end = play(game, roll);
            assert!(end.is_over());
            assert_eq!(end.color, Color::Green);
        }
    }
}
