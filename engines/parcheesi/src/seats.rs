//! A position as the player who rolls sees it, so that one network serves all four colours.

use turnwire_parcheesi::{BeforeRoll, Color};

use crate::progress::HOME;

pub(crate) const SEATS: usize = 4;
/// A player has rolled at most this many doubles before a roll.
const MAX_EARLIER_DOUBLES: u8 = 2;

/// A position in which seat 0 rolls next. The other seats follow in the order of play.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Seats {
    /// By seat, the progress of its pawns.
    pub pawns: [[u8; 4]; SEATS],
    /// By seat, who is out of the game.
    pub absent: [bool; SEATS],
    /// How many doubles seat 0 has just rolled.
    pub earlier_doubles: u8,
}

impl Seats {
    #[inline]
    pub fn of(position: &BeforeRoll) -> Self {
        let colors: [Color; SEATS] =
            std::array::from_fn(|seat| Color::ALL[(position.color as usize + seat) % SEATS]);
        Self {
            pawns: colors.map(|color| position.board.progress(color)),
            absent: colors.map(|color| position.absent[color as usize]),
            earlier_doubles: position.earlier_doubles,
        }
    }

    /// The position in three words, with a byte for each of its numbers.
    pub fn pack(&self) -> [u64; 3] {
        let mut bytes = [0; 24];
        bytes[..16].copy_from_slice(self.pawns.as_flattened());
        bytes[16..20].copy_from_slice(&self.absent.map(u8::from));
        bytes[20] = self.earlier_doubles;
        let (words, _) = bytes.as_chunks();
        std::array::from_fn(|word| u64::from_le_bytes(words[word]))
    }

    /// The position that [`Self::pack`] made into `words`, unless a number is out of range.
    pub fn unpack(words: [u64; 3]) -> Option<Self> {
        let bytes = words.map(u64::to_le_bytes);
        let (groups, _) = bytes.as_flattened().as_chunks::<4>();
        let seats = Self {
            pawns: std::array::from_fn(|seat| groups[seat]),
            absent: groups[4].map(|byte| byte != 0),
            earlier_doubles: groups[5][0],
        };
        let is_on_board = seats.pawns.as_flattened().iter().all(|&progress| progress <= HOME);
        (is_on_board && seats.earlier_doubles <= MAX_EARLIER_DOUBLES).then_some(seats)
    }
}
