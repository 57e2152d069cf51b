//! Where the sixteen pawns are.

use crate::progress::{HOME, START};
use crate::{Color, Pawn, Place};

/// Where all sixteen pawns are. A board is checked when it is made, so it is always possible.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Board {
    /// Each pawn's progress, by colour and then by id.
    pub(crate) progress: [[u8; 4]; 4],
}

/// Why some pawns and places make no board.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum ImpossibleBoard {
    #[error("pawn {0} is missing from the board")]
    Missing(Pawn),
    #[error("pawn {0} is on the board twice")]
    Doubled(Pawn),
    #[error("pawn {0} is on {1}, out of range: the ring is 0 to 67, and a home row 0 to 6")]
    OutOfRange(Pawn, Place),
    #[error("three pawns are on {0}, and a square holds at most two")]
    Crowded(Place),
    #[error("{0} and {1} are both on {2}, and a square holds one colour")]
    Mixed(Pawn, Pawn, Place),
    #[error("{0} is not four groups of four places, as in 5,S,r3,H/S,S,S,S/...")]
    Notation(String),
}

impl Board {
    /// Every pawn at start.
    pub const OPENING: Self = Self { progress: [[START; 4]; 4] };

    /// The board with each pawn in its place, in any order.
    pub fn new(places: impl IntoIterator<Item = (Pawn, Place)>) -> Result<Self, ImpossibleBoard> {
        let mut board = Self::OPENING;
        let mut is_placed = [[false; 4]; 4];
        for (pawn, place) in places {
            if is_placed[pawn.color as usize][pawn.index()] {
                return Err(ImpossibleBoard::Doubled(pawn));
            }
            let Some(progress) = place.progress(pawn.color) else {
                return Err(ImpossibleBoard::OutOfRange(pawn, place));
            };
            board.check_has_room(pawn, place)?;

            board.progress[pawn.color as usize][pawn.index()] = progress;
            is_placed[pawn.color as usize][pawn.index()] = true;
        }

        match Pawn::all().find(|pawn| !is_placed[pawn.color as usize][pawn.index()]) {
            Some(pawn) => Err(ImpossibleBoard::Missing(pawn)),
            None => Ok(board),
        }
    }

    /// Checks that `pawn` can join the pawns that are already on `place`.
    fn check_has_room(&self, pawn: Pawn, place: Place) -> Result<(), ImpossibleBoard> {
        let mut occupants = self.pawns_on(place, pawn.color);
        let Some(first) = occupants.next() else { return Ok(()) };
        if occupants.next().is_some() {
            Err(ImpossibleBoard::Crowded(place))
        } else if first.color != pawn.color {
            Err(ImpossibleBoard::Mixed(first, pawn, place))
        } else {
            Ok(())
        }
    }

    /// The pawns on a square of the ring, or of `color`'s home row. Start and home are not squares,
    /// so they give none.
    pub(crate) fn pawns_on(&self, place: Place, color: Color) -> impl Iterator<Item = Pawn> {
        let can_be_there = move |owner: &Color| match place {
            Place::Ring(_) => true,
            Place::Row(_) => *owner == color,
            Place::Start | Place::Home => false,
        };
        Color::ALL.into_iter().filter(can_be_there).flat_map(move |owner| {
            let wanted = place.progress(owner);
            let progress = self.progress(owner);
            owner.pawns().into_iter().filter(move |pawn| Some(progress[pawn.index()]) == wanted)
        })
    }

    /// Where `pawn` is.
    #[inline]
    pub fn place(&self, pawn: Pawn) -> Place {
        Place::from_progress(self.progress(pawn.color)[pawn.index()], pawn.color)
    }

    /// How far each of `color`'s pawns has come, by id, as [`Place::progress`] counts.
    #[inline]
    pub fn progress(&self, color: Color) -> [u8; 4] {
        self.progress[color as usize]
    }

    /// Whether all of `color`'s pawns are home.
    #[inline]
    pub fn has_won(&self, color: Color) -> bool {
        self.progress(color) == [HOME; 4]
    }

    /// Whether none of `color`'s pawns is at start, so that a double's undersides count.
    #[inline]
    pub fn all_entered(&self, color: Color) -> bool {
        !self.progress(color).contains(&START)
    }

    /// The board after `color`'s third double: its furthest pawn that is not home starts again.
    #[must_use]
    #[inline]
    pub fn after_penalty(mut self, color: Color) -> Self {
        // In a tie the rules pick the higher id, and `max` returns the last of equal items.
        let unfinished =
            self.progress[color as usize].iter_mut().filter(|progress| **progress != HOME);
        if let Some(furthest) = unfinished.max() {
            *furthest = START;
        }
        self
    }

    /// The board after `color` is ejected: only its pawns that are home stay.
    #[must_use]
    pub fn after_ejection(mut self, color: Color) -> Self {
        for progress in &mut self.progress[color as usize] {
            if *progress != HOME {
                *progress = START;
            }
        }
        self
    }
}
