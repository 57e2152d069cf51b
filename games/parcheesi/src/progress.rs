//! The rules for a single move, seen along the mover's own path.

use arrayvec::ArrayVec;

use crate::dice::{BOP_BONUS, HOME_BONUS, Purse};
use crate::place::{ENTRY, HOME, RING, START, is_safety};
use crate::{Board, Color, Move, Pawn, Place, Situation};

/// A bit for each step of the mover's path.
type Path = u128;

const PAIRS: [(usize, usize); 6] = [(0, 1), (0, 2), (0, 3), (1, 2), (1, 3), (2, 3)];

/// Four pawns, each with up to four different dice and two bonuses.
pub(crate) type Moves = ArrayVec<Move, 24>;

/// What keeps a move from being made.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Obstacle {
    NoDie,
    Overshoot,
    Blockade { progress: u8 },
    Safety { progress: u8 },
}

/// A turn, part of the way through.
#[derive(Clone, Copy)]
pub(crate) struct TurnInProgress<'a> {
    before: &'a Board,
    color: Color,
    /// The opponents' blockades, which stand all turn.
    walls: Path,
    /// The opponents that stood alone when the turn began.
    singles: Path,
    pub state: State,
}

/// All that moves change.
#[derive(Clone, Copy)]
pub(crate) struct State {
    pub own: [u8; 4],
    /// A bit for each of the singles, in their order along the path.
    pub bopped: u16,
    pub purse: Purse,
}

/// Where a pawn of `owner` lies on `mover`'s path, if it is on the ring.
#[inline]
fn on_path_of(mover: Color, owner: Color, progress: u8) -> Path {
    let turned = progress + (owner.exit() + RING - mover.exit()) % RING;
    let step = if turned > RING { turned - RING } else { turned };
    Path::from((1..=RING).contains(&progress)) << step
}

impl<'a> TurnInProgress<'a> {
    pub fn new(situation: &'a Situation) -> Self {
        let Situation { ref board, color, dice, .. } = *situation;
        let (mut occupied, mut walls) = (0, 0);
        for owner in color.opponents() {
            for progress in board.progress(owner) {
                let square = on_path_of(color, owner, progress);
                walls |= occupied & square;
                occupied |= square;
            }
        }
        let state = State { own: board.progress(color), bopped: 0, purse: Purse::of(dice) };
        Self { before: board, color, walls, singles: occupied & !walls, state }
    }

    pub fn place(&self, pawn: Pawn) -> Place {
        Place::at(self.state.own[pawn.slot()], self.color)
    }

    /// The turn after a move of one of the mover's pawns, from wherever that pawn really is.
    #[inline]
    pub fn after(&self, step: Move) -> Result<Self, Obstacle> {
        let State { mut own, mut bopped, purse } = self.state;
        let slot = step.pawn().slot();
        let (purse, first, last) = match step.distance() {
            None => (purse.spend_on_entry(), ENTRY, ENTRY),
            Some(distance) => {
                (purse.spend(distance), own[slot] + 1, own[slot].saturating_add(distance))
            }
        };
        let mut purse = purse.ok_or(Obstacle::NoDie)?;
        if last > HOME {
            return Err(Obstacle::Overshoot);
        }
        let landing: Path = 1 << last;
        let blocked = self.blockades() & ((landing << 1) - (1 << first));
        if blocked != 0 {
            return Err(Obstacle::Blockade { progress: blocked.trailing_zeros() as u8 });
        }
        if self.single_at(landing) & !bopped != 0 {
            if is_safety(last) && own[slot] != START {
                return Err(Obstacle::Safety { progress: last });
            }
            bopped |= self.single_at(landing);
            purse = purse.earn(BOP_BONUS);
        } else if last == HOME {
            purse = purse.earn(HOME_BONUS);
        }
        own[slot] = last;
        Ok(Self { state: State { own, bopped, purse }, ..*self })
    }

    /// The bit in [`State::bopped`] of the opponent that stood alone on `square`, if one did.
    #[inline]
    fn single_at(&self, square: Path) -> u16 {
        if self.singles & square == 0 { 0 } else { 1 << (self.singles & (square - 1)).count_ones() }
    }

    #[inline]
    fn blockades(&self) -> Path {
        let own = self.state.own;
        let pairs = PAIRS.iter().filter(|&&(a, b)| own[a] == own[b]);
        let together = pairs.fold(self.walls, |walls, &(a, _)| walls | 1 << own[a]);
        together & !(1 << START | 1 << HOME)
    }

    /// Two pawns that began the turn as a blockade, and are now together on another square.
    #[inline]
    pub fn moved_blockade(&self) -> Option<(Pawn, Pawn)> {
        let (was, now) = (self.before.progress(self.color), self.state.own);
        let has_moved = |&(a, b): &(usize, usize)| {
            was[a] == was[b]
                && was[a] != START
                && now[a] == now[b]
                && now[a] != was[a]
                && now[a] != HOME
        };
        let pawns = self.color.pawns();
        PAIRS.into_iter().find(has_moved).map(|(a, b)| (pawns[a], pawns[b]))
    }

    /// Visits the moves that strict play allows now: by pawn id, and the longest first.
    #[inline]
    pub fn for_each_strict(&self, mut visit: impl FnMut(Move, Self)) {
        let mut offer = |step| match self.after(step) {
            Ok(next) if next.moved_blockade().is_none() => visit(step, next),
            _ => {}
        };
        for pawn in self.color.pawns().into_iter().filter(|_| self.state.purse.0 != 0) {
            match self.place(pawn) {
                Place::Home => {}
                Place::Start => offer(Move::Enter(pawn)),
                origin => {
                    self.state.purse.values().for_each(|die| offer(Move::from(pawn, origin, die)))
                }
            }
        }
    }

    pub fn strict_moves(&self) -> Moves {
        let mut moves = Moves::new();
        self.for_each_strict(|step, _| moves.push(step));
        moves
    }

    pub fn board(&self) -> Board {
        let mut board = *self.before;
        board.progress[self.color as usize] = self.state.own;
        for owner in self.color.opponents().into_iter().filter(|_| self.state.bopped != 0) {
            for progress in &mut board.progress[owner as usize] {
                if self.single_at(on_path_of(self.color, owner, *progress)) & self.state.bopped != 0
                {
                    *progress = START;
                }
            }
        }
        board
    }
}
