//! The dice and bonuses that a player has not yet spent in its turn.

use std::fmt;

use crate::Dice;

/// The extra move that bringing a pawn home earns.
pub(crate) const HOME_BONUS: u8 = 10;
/// The extra move that a bop earns.
pub(crate) const BOP_BONUS: u8 = 20;

/// Every value that a die or a bonus can have, in the order of their counters.
const VALUES: [u8; 8] = [1, 2, 3, 4, 5, 6, HOME_BONUS, BOP_BONUS];
const COUNTER_BITS: u32 = 4;
const COUNTER_MASK: u32 = 0xf;

/// A four-bit counter for each of [`VALUES`], packed into one number so that it is cheap to copy.
#[derive(Clone, Copy)]
pub(crate) struct RemainingDice(u32);

impl RemainingDice {
    #[inline]
    pub fn new(dice: Dice) -> Self {
        Self(dice.faces().iter().map(|&face| counter_unit(face)).sum())
    }

    /// The packed counters.
    #[inline]
    pub fn bits(self) -> u32 {
        self.0
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    #[inline]
    pub fn with_bonus(self, bonus: u8) -> Self {
        Self(self.0 + counter_unit(bonus))
    }

    /// What is left after spending a die or bonus of `value`, or `None` if there is none.
    #[inline]
    pub fn spend(self, value: u8) -> Option<Self> {
        let unit = counter_unit(value);
        let has_one = self.0 & (unit * COUNTER_MASK) != 0;
        has_one.then(|| Self(self.0 - unit))
    }

    /// Entering costs a 5 if there is one, else 1 and 4, else 2 and 3.
    #[inline]
    pub fn spend_on_entry(self) -> Option<Self> {
        self.spend(5).or_else(|| self.spend(1)?.spend(4)).or_else(|| self.spend(2)?.spend(3))
    }

    /// Each die and bonus, highest first.
    pub fn values(self) -> impl Iterator<Item = u8> {
        self.distinct_values().flat_map(move |value| {
            let count = (self.0 / counter_unit(value)) & COUNTER_MASK;
            std::iter::repeat_n(value, count as usize)
        })
    }

    /// Each different value, highest first.
    #[inline]
    pub fn distinct_values(self) -> impl Iterator<Item = u8> {
        let mut counters = self.0;
        std::iter::from_fn(move || {
            let highest = counters.checked_ilog2()? / COUNTER_BITS;
            counters &= !(COUNTER_MASK << (COUNTER_BITS * highest));
            Some(VALUES[highest as usize])
        })
    }
}

/// The number that adds one to the counter for `value`, or 0 if no die or bonus has that value.
#[inline]
fn counter_unit(value: u8) -> u32 {
    match value {
        1..=6 => 1 << (COUNTER_BITS * u32::from(value - 1)),
        HOME_BONUS => 1 << (COUNTER_BITS * 6),
        BOP_BONUS => 1 << (COUNTER_BITS * 7),
        _ => 0,
    }
}

impl fmt::Display for RemainingDice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_empty() {
            return f.write_str("nothing");
        }
        let values: Vec<String> = self.values().map(|value| value.to_string()).collect();
        f.write_str(&values.join(" "))
    }
}
