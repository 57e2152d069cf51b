//! The move generator: which moves a position has, and what each one captures.

use crate::bits::{
    CAMP_MIDDLES, CAMPS, Direction, EDGE, THRONE, beside, between, each_way, reach, squares,
};
use crate::{Board, Move, Side};

/// A board, and the side to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Position {
    /// The pieces.
    pub board: Board,
    /// The side to move.
    pub side: Side,
}

impl Position {
    /// The position before the first move.
    pub const OPENING: Self = Self { board: Board::OPENING, side: Side::White };

    /// Every legal move, by origin and then by destination, each row by row.
    #[inline(always)]
    pub fn moves(&self) -> impl Iterator<Item = Move> + use<> {
        let occupied = self.board.occupied();
        squares(self.board.pieces(self.side)).flat_map(move |from| {
            let destinations = reach(from.bit(), occupied);
            squares(destinations).map(move |to| Move { from, to })
        })
    }

    /// How many legal moves there are.
    #[inline(always)]
    pub fn count_moves(&self) -> u32 {
        let pieces = self.board.pieces(self.side);
        let occupied = self.board.occupied();

        // Pieces block each other, so no two reach a square from the same direction. Each square
        // that is reached in a direction is therefore exactly one move.
        let counts = Direction::ALL.map(|direction| direction.slide(pieces, occupied).count_ones());
        counts.iter().sum()
    }

    /// The bitboard of the squares on which an arriving piece of the mover would capture a soldier.
    #[inline(always)]
    pub fn capturing_squares(&self) -> u128 {
        let victims = self.board.soldiers(self.side.opponent());
        sandwiching_squares(victims, self.hostile_squares())
    }

    /// The bitboard of the squares on which an arriving black soldier would capture the king.
    #[inline(always)]
    pub fn regicide_squares(&self) -> u128 {
        let king = self.board.king.bit();
        let black = self.board.soldiers(Side::Black);

        let is_away_from_throne = king & (THRONE | beside(THRONE)) == 0;
        if is_away_from_throne {
            // Here the king is captured from two sides, like a soldier.
            return sandwiching_squares(king, black | CAMPS);
        }

        // On or beside the throne he must be surrounded, so exactly one gap may be left. A
        // bitboard has exactly one square when it is a power of two.
        let gaps = beside(king) & !THRONE & !black;
        if gaps.is_power_of_two() { gaps } else { 0 }
    }

    /// The squares against which the mover can capture a soldier: its own pieces, the throne and
    /// the camps. The middle square of a camp does not count against black.
    #[inline(always)]
    fn hostile_squares(&self) -> u128 {
        let camps = if self.side == Side::White { CAMPS & !CAMP_MIDDLES } else { CAMPS };
        self.board.pieces(self.side) | THRONE | camps
    }

    /// The position after a move, and whether the move wins.
    ///
    /// Nothing is checked: `chosen` should be one of [`Self::moves`].
    #[inline(always)]
    pub fn after(mut self, chosen: Move) -> (Self, bool) {
        let mover = self.side;
        let destination = chosen.to.bit();

        let wins = if chosen.from == self.board.king {
            self.board.king = chosen.to;
            destination & EDGE != 0
        } else {
            // The soldier is lifted first, so that its old square does not help it to capture.
            self.board.soldiers[mover as usize] &= !chosen.from.bit();
            let captures_king = mover == Side::Black && self.regicide_squares() & destination != 0;
            self.board.soldiers[mover as usize] |= destination;
            captures_king
        };

        // An enemy soldier is captured if it is next to the destination, with a hostile square
        // directly behind it.
        let sandwiched = between(destination, self.hostile_squares());
        self.side = mover.opponent();
        self.board.soldiers[self.side as usize] &= !sandwiched;
        (self, wins)
    }

    /// Whether `chosen`, which should be one of [`Self::moves`], wins at once.
    pub(crate) fn is_winning_move(&self, chosen: Move) -> bool {
        let (_, wins) = self.after(chosen);
        wins
    }

    /// The number of sequences of exactly `depth` moves. Nothing follows a win, and repetition is
    /// ignored.
    pub fn perft(&self, depth: u32) -> u64 {
        match depth {
            0 => 1,
            1 => self.count_moves().into(),
            _ => self
                .moves()
                .map(|legal_move| self.after(legal_move))
                .filter(|(_, wins)| !wins)
                .map(|(next, _)| next.perft(depth - 1))
                .sum(),
        }
    }
}

/// The squares that complete a line of three: one of `hostile`, one of `victims`, and that square.
#[inline(always)]
fn sandwiching_squares(victims: u128, hostile: u128) -> u128 {
    each_way(|direction| {
        let next_to_hostile = victims & direction.step(hostile);
        direction.step(next_to_hostile)
    })
}
