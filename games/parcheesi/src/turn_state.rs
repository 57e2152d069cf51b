//! The rules for a single move, applied to a turn that is partly played.
//!
//! Every square here is given as the mover's progress. A search spends much of its time in this
//! file, so sets of squares are bit masks.

use arrayvec::ArrayVec;

use crate::progress::{ENTRY, HOME, RING_SQUARES, START, is_safety};
use crate::remaining_dice::{BOP_BONUS, HOME_BONUS, RemainingDice};
use crate::{Board, Color, Move, Pawn, Place, Situation};

/// A set of squares. Bit `n` is the square on which the mover's progress is `n`.
type Squares = u128;

/// Every pair of pawn ids.
const PAWN_PAIRS: [(usize, usize); 6] = [(0, 1), (0, 2), (0, 3), (1, 2), (1, 3), (2, 3)];

/// Each of four pawns can use up to four different dice and two different bonuses.
const MAX_NEXT_MOVES: usize = 4 * (4 + 2);

/// Why a move cannot be made.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Obstacle {
    /// No remaining die or bonus pays for it.
    NoDie,
    /// It would go past home.
    Overshoot,
    /// It would pass or land on a blockade.
    Blockade { progress: u8 },
    /// It would land on an opponent that is on a safety.
    Safety { progress: u8 },
}

/// The state of a turn after some of its moves.
#[derive(Clone, Copy)]
pub(crate) struct TurnState<'a> {
    /// The board before the turn.
    before: &'a Board,
    color: Color,
    /// The opponents' blockades, which cannot change during the turn.
    opposing_blockades: Squares,
    /// The opposing pawns that stood alone when the turn began.
    lone_opponents: Squares,

    /// The progress of the mover's pawns, by id.
    pub own_progress: [u8; 4],
    /// Which of `lone_opponents` have been bopped: a bit for each, in their order along the path.
    pub bopped: u16,
    pub remaining: RemainingDice,
}

impl<'a> TurnState<'a> {
    /// The state before the first move.
    #[inline]
    pub fn new(situation: &'a Situation) -> Self {
        let Situation { ref board, color, dice, .. } = *situation;

        let mut occupied = 0;
        let mut opposing_blockades = 0;
        for owner in color.opponents() {
            for progress in board.progress(owner) {
                let square = square_of_opponent(color, owner, progress);
                opposing_blockades |= occupied & square;
                occupied |= square;
            }
        }

        Self {
            before: board,
            color,
            opposing_blockades,
            lone_opponents: occupied & !opposing_blockades,
            own_progress: board.progress(color),
            bopped: 0,
            remaining: RemainingDice::new(dice),
        }
    }

    /// Where one of the mover's pawns is.
    #[inline]
    pub fn place(&self, pawn: Pawn) -> Place {
        Place::from_progress(self.own_progress[pawn.index()], self.color)
    }

    /// The state after one of the mover's pawns makes `step`. The pawn moves from where it really
    /// is, whatever origin `step` claims.
    #[inline]
    pub fn after(&self, step: Move) -> Result<Self, Obstacle> {
        let id = step.pawn().index();
        let origin = self.own_progress[id];

        // The pawn pays for the move, and steps on every square from `first` to `last`.
        let (remaining, first, last) = match step.distance() {
            None => (self.remaining.spend_on_entry(), ENTRY, ENTRY),
            Some(distance) => {
                (self.remaining.spend(distance), origin + 1, origin.saturating_add(distance))
            }
        };
        let mut remaining = remaining.ok_or(Obstacle::NoDie)?;
        if last > HOME {
            return Err(Obstacle::Overshoot);
        }

        let destination: Squares = 1 << last;
        let path = (destination << 1) - (1 << first);
        let blocked = self.blockades() & path;
        if blocked != 0 {
            return Err(Obstacle::Blockade { progress: blocked.trailing_zeros() as u8 });
        }

        let mut bopped = self.bopped;
        let victim = self.bopped_bit(destination) & !bopped;
        if victim != 0 {
            // Only a pawn that is entering may bop on a safety.
            if is_safety(last) && origin != START {
                return Err(Obstacle::Safety { progress: last });
            }
            bopped |= victim;
            remaining = remaining.with_bonus(BOP_BONUS);
        } else if last == HOME {
            remaining = remaining.with_bonus(HOME_BONUS);
        }

        let mut own_progress = self.own_progress;
        own_progress[id] = last;
        Ok(Self { own_progress, bopped, remaining, ..*self })
    }

    /// The bit in [`Self::bopped`] for the lone opponent on `square`, or 0 if there was none.
    #[inline]
    fn bopped_bit(&self, square: Squares) -> u16 {
        if self.lone_opponents & square == 0 {
            return 0;
        }
        let earlier_opponents = self.lone_opponents & (square - 1);
        1 << earlier_opponents.count_ones()
    }

    /// Every blockade on the mover's path, its own included.
    #[inline]
    fn blockades(&self) -> Squares {
        let mut blockades = self.opposing_blockades;
        for (first, second) in PAWN_PAIRS {
            if self.own_progress[first] == self.own_progress[second] {
                blockades |= 1 << self.own_progress[first];
            }
        }
        // Start and home hold any number of pawns.
        blockades & !(1 << START | 1 << HOME)
    }

    /// Two pawns that began the turn as a blockade, and are now together on another square.
    #[inline]
    pub fn moved_blockade(&self) -> Option<(Pawn, Pawn)> {
        let before = self.before.progress(self.color);
        let now = self.own_progress;
        let moved_together = |&(first, second): &(usize, usize)| {
            before[first] == before[second]
                && before[first] != START
                && now[first] == now[second]
                && now[first] != before[first]
                && now[first] != HOME
        };

        let (first, second) = PAWN_PAIRS.into_iter().find(moved_together)?;
        let pawns = self.color.pawns();
        Some((pawns[first], pawns[second]))
    }

    /// Calls `visit` with each move that the written rules allow now, and the state after it. The
    /// moves come by pawn id, and the longest first.
    #[inline]
    pub fn for_each_strict_move(&self, mut visit: impl FnMut(Move, Self)) {
        if self.remaining.is_empty() {
            return;
        }
        let mut visit_if_strict = |step| {
            if let Ok(next) = self.after(step)
                && next.moved_blockade().is_none()
            {
                visit(step, next);
            }
        };

        for pawn in self.color.pawns() {
            match self.place(pawn) {
                Place::Home => {}
                Place::Start => visit_if_strict(Move::Enter(pawn)),
                origin => {
                    for distance in self.remaining.distinct_values() {
                        visit_if_strict(Move::from_place(pawn, origin, distance));
                    }
                }
            }
        }
    }

    /// The moves of [`Self::for_each_strict_move`], as a list.
    pub fn strict_moves(&self) -> ArrayVec<Move, MAX_NEXT_MOVES> {
        let mut moves = ArrayVec::new();
        self.for_each_strict_move(|step, _| moves.push(step));
        moves
    }

    /// The board as it is now.
    #[inline]
    pub fn board(&self) -> Board {
        let mut board = *self.before;
        board.progress[self.color as usize] = self.own_progress;
        if self.bopped == 0 {
            return board;
        }

        for owner in self.color.opponents() {
            for progress in &mut board.progress[owner as usize] {
                let square = square_of_opponent(self.color, owner, *progress);
                if self.bopped_bit(square) & self.bopped != 0 {
                    *progress = START;
                }
            }
        }
        board
    }
}

/// The square of `mover`'s path that holds a pawn of `owner` with this `progress`. The set is empty
/// if that pawn is not on the ring.
#[inline]
fn square_of_opponent(mover: Color, owner: Color, progress: u8) -> Squares {
    let offset = (owner.exit() + RING_SQUARES - mover.exit()) % RING_SQUARES;
    let shifted = progress + offset;
    let movers_progress = if shifted > RING_SQUARES { shifted - RING_SQUARES } else { shifted };
    let is_on_ring = (1..=RING_SQUARES).contains(&progress);
    Squares::from(is_on_ring) << movers_progress
}
