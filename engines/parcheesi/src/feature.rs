//! One input with its count, in 16 bits, so that a vector instruction can work on sixteen.

use turnwire_search::InputCount;

use crate::inputs::INPUT_COUNT;
use crate::pawn_lanes::Mask;

/// No count is above 16.
const COUNT_BITS: u32 = 5;

/// An input that is not zero, or [`Self::NONE`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Feature(u16);

impl Feature {
    pub const NONE: Self = Self(0);

    /// The input at `offset` in the group that begins at `group`.
    #[inline(always)]
    pub fn new(group: usize, offset: u16, count: u16) -> Self {
        const { assert!(INPUT_COUNT <= 1 << (u16::BITS - COUNT_BITS)) };
        Self((group as u16 + offset) << COUNT_BITS | count)
    }

    #[inline(always)]
    pub fn only_if(self, is_present: Mask) -> Self {
        Self(self.0 & is_present)
    }

    #[inline(always)]
    pub fn unpack(self) -> InputCount {
        InputCount { input: self.0 >> COUNT_BITS, count: (self.0 % (1 << COUNT_BITS)) as i16 }
    }
}
