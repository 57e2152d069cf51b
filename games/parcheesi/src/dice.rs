//! The dice of one roll.

use std::fmt;

/// The one to four dice that a player is given.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Dice {
    /// Only the first `count` are used, and the rest are 0.
    faces: [u8; 4],
    count: u8,
}

/// Why some numbers cannot be the dice of a turn.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum BadDice {
    #[error("a turn has one to four dice, not {0}")]
    Count(usize),
    #[error("a die shows 1 to 6, not {0}")]
    Face(u8),
}

impl Dice {
    /// Dice that show `faces`.
    pub fn new(faces: &[u8]) -> Result<Self, BadDice> {
        if let Some(&face) = faces.iter().find(|face| !(1..=6).contains(*face)) {
            return Err(BadDice::Face(face));
        }
        let count = faces.len();
        if !(1..=4).contains(&count) {
            return Err(BadDice::Count(count));
        }

        let mut dice = Self { faces: [0; 4], count: count as u8 };
        dice.faces[..count].copy_from_slice(faces);
        Ok(dice)
    }

    /// What the `roll`th of the 36 rolls gives. A double's undersides count once every pawn has
    /// entered.
    #[inline]
    pub fn rolled(roll: u8, all_entered: bool) -> Self {
        let first = roll / 6 % 6 + 1;
        let second = roll % 6 + 1;
        if first == second && all_entered {
            Self { faces: [first, first, 7 - first, 7 - first], count: 4 }
        } else {
            Self { faces: [first, second, 0, 0], count: 2 }
        }
    }

    /// The faces, in the order given.
    #[inline]
    pub fn faces(&self) -> &[u8] {
        &self.faces[..usize::from(self.count)]
    }

    /// Whether the roll earns another.
    #[inline]
    pub fn is_double(self) -> bool {
        self.count == 4 || self.faces[0] == self.faces[1]
    }
}

impl fmt::Display for Dice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let faces: Vec<String> = self.faces().iter().map(u8::to_string).collect();
        f.write_str(&faces.join(" "))
    }
}
