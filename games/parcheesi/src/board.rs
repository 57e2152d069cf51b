use crate::place::{HOME, START};
use crate::{Color, Pawn, Place};

/// Where all sixteen pawns are. A board is always a possible one.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Board {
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
        let mut listed = [[false; 4]; 4];
        for (pawn, place) in places {
            if std::mem::replace(&mut listed[pawn.color as usize][pawn.slot()], true) {
                return Err(ImpossibleBoard::Doubled(pawn));
            }
            let progress =
                place.progress(pawn.color).ok_or(ImpossibleBoard::OutOfRange(pawn, place))?;
            board.check_room(pawn, place)?;
            board.progress[pawn.color as usize][pawn.slot()] = progress;
        }
        match Pawn::all().find(|pawn| !listed[pawn.color as usize][pawn.slot()]) {
            Some(pawn) => Err(ImpossibleBoard::Missing(pawn)),
            None => Ok(board),
        }
    }

    fn check_room(&self, pawn: Pawn, place: Place) -> Result<(), ImpossibleBoard> {
        let mut there = self.pawns_on(place, pawn.color);
        match (there.next(), there.next()) {
            (Some(_), Some(_)) => Err(ImpossibleBoard::Crowded(place)),
            (Some(other), None) if other.color != pawn.color => {
                Err(ImpossibleBoard::Mixed(other, pawn, place))
            }
            _ => Ok(()),
        }
    }

    /// The pawns on a square of the ring, or of `color`'s home row.
    pub(crate) fn pawns_on(&self, place: Place, color: Color) -> impl Iterator<Item = Pawn> {
        let sharing = move |owner: &Color| match place {
            Place::Ring(_) => true,
            Place::Row(_) => *owner == color,
            Place::Start | Place::Home => false,
        };
        Color::ALL.into_iter().filter(sharing).flat_map(move |owner| {
            let (wanted, progress) = (place.progress(owner), self.progress(owner));
            owner.pawns().into_iter().filter(move |pawn| Some(progress[pawn.slot()]) == wanted)
        })
    }

    /// Where `pawn` is.
    #[inline]
    pub fn place(&self, pawn: Pawn) -> Place {
        Place::at(self.progress(pawn.color)[pawn.slot()], pawn.color)
    }

    /// How far each of `color`'s pawns has come, by id, as [`Place::progress`] counts.
    #[inline]
    pub fn progress(&self, color: Color) -> [u8; 4] {
        self.progress[color as usize]
    }

    /// Whether all of `color`'s pawns are home.
    pub fn has_won(&self, color: Color) -> bool {
        self.progress(color) == [HOME; 4]
    }

    /// Whether none of `color`'s pawns is at start, so that a double's undersides count.
    pub fn all_entered(&self, color: Color) -> bool {
        !self.progress(color).contains(&START)
    }

    /// The board after `color`'s third double: its furthest pawn that is not home starts again.
    #[must_use]
    pub fn after_penalty(mut self, color: Color) -> Self {
        // Of equals, `max` takes the last, which is the higher id that the rules ask for.
        let unfinished =
            self.progress[color as usize].iter_mut().filter(|progress| **progress != HOME);
        if let Some(furthest) = unfinished.max() {
            *furthest = START;
        }
        self
    }

    /// The board after `color` is ejected: only its pawns that are home stay.
    #[must_use]
    pub fn after_ejection(self, color: Color) -> Self {
        (0..4).fold(self, |board, _| board.after_penalty(color))
    }
}
