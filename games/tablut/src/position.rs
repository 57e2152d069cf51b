use crate::bits::{CAMP_MIDDLES, CAMPS, Direction, EDGE, THRONE, beside, each_way, reach, squares};
use crate::{Board, Move, Side};

/// A board, and the side to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Position {
    /// The pieces.
    pub board: Board,
    /// Who moves.
    pub side: Side,
}

impl Position {
    /// Before the first move.
    pub const OPENING: Self = Self { board: Board::OPENING, side: Side::White };

    /// Every legal move, by origin and then by destination, each row by row.
    #[inline(always)]
    pub fn moves(&self) -> impl Iterator<Item = Move> + use<> {
        let occupied = self.board.occupied();
        squares(self.board.pieces(self.side)).flat_map(move |from| {
            squares(reach(from.bit(), occupied)).map(move |to| Move { from, to })
        })
    }

    /// How many legal moves there are.
    #[inline(always)]
    pub fn count_moves(&self) -> u32 {
        // Pieces block each other, so no two reach a square from the same direction.
        let (pieces, occupied) = (self.board.pieces(self.side), self.board.occupied());
        Direction::ALL.map(|direction| direction.slide(pieces, occupied).count_ones()).iter().sum()
    }

    /// The bitboard of the squares on which an arriving piece of the mover would take a soldier.
    #[inline(always)]
    pub fn capturing_squares(&self) -> u128 {
        let (victims, anvils) = (self.board.soldiers(self.side.opponent()), self.anvils());
        each_way(|direction| direction.step(victims & direction.step(anvils)))
    }

    /// The bitboard of the squares on which an arriving black soldier would take the king.
    #[inline(always)]
    pub fn regicide_squares(&self) -> u128 {
        let (king, black) = (self.board.king.bit(), self.board.soldiers(Side::Black));
        if king & (THRONE | beside(THRONE)) == 0 {
            return each_way(|direction| direction.step(king & direction.step(black | CAMPS)));
        }
        let gaps = beside(king) & !THRONE & !black;
        if gaps.is_power_of_two() { gaps } else { 0 }
    }

    /// The squares against which the mover can take a soldier.
    #[inline(always)]
    fn anvils(&self) -> u128 {
        let camps = if self.side == Side::White { CAMPS & !CAMP_MIDDLES } else { CAMPS };
        self.board.pieces(self.side) | THRONE | camps
    }

    /// The position after a move, and whether the move wins. Unchecked: `step` should be one of
    /// [`Self::moves`].
    #[inline(always)]
    pub fn after(mut self, step: Move) -> (Self, bool) {
        let (us, to) = (self.side, step.to.bit());
        let wins = if step.from == self.board.king {
            self.board.king = step.to;
            to & EDGE != 0
        } else {
            // The soldier is lifted first, so that it is no anvil for its own move.
            self.board.soldiers[us as usize] &= !step.from.bit();
            let wins = us == Side::Black && self.regicide_squares() & to != 0;
            self.board.soldiers[us as usize] |= to;
            wins
        };
        let anvils = self.anvils();
        self.side = us.opponent();
        self.board.soldiers[self.side as usize] &=
            !each_way(|way| way.step(to) & way.back().step(anvils));
        (self, wins)
    }

    /// The number of sequences of exactly `depth` moves. Nothing follows a win, and repetition is
    /// ignored.
    pub fn perft(&self, depth: u32) -> u64 {
        match depth {
            0 => 1,
            1 => self.count_moves().into(),
            _ => self
                .moves()
                .map(|step| self.after(step))
                .filter(|(_, wins)| !wins)
                .map(|(next, _)| next.perft(depth - 1))
                .sum(),
        }
    }
}
