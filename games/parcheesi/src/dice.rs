use std::fmt;

pub(crate) const HOME_BONUS: u8 = 10;
pub(crate) const BOP_BONUS: u8 = 20;

/// The one to four dice that a player is given.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Dice {
    faces: [u8; 4],
    count: u8,
}

/// Why some numbers are no dice.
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
        let mut dice = Self { faces: [0; 4], count: faces.len() as u8 };
        match dice.faces.get_mut(..faces.len()) {
            Some(shown) if !shown.is_empty() => shown.copy_from_slice(faces),
            _ => return Err(BadDice::Count(faces.len())),
        }
        Ok(dice)
    }

    /// What the `roll`th of the 36 rolls gives. A double's undersides count once every pawn has
    /// entered.
    pub fn rolled(roll: u8, all_entered: bool) -> Self {
        let (first, second) = (roll / 6 % 6 + 1, roll % 6 + 1);
        if first == second && all_entered {
            Self { faces: [first, first, 7 - first, 7 - first], count: 4 }
        } else {
            Self { faces: [first, second, 0, 0], count: 2 }
        }
    }

    /// The faces, in the order given.
    pub fn faces(&self) -> &[u8] {
        &self.faces[..usize::from(self.count)]
    }

    /// Whether the roll earns another.
    pub fn is_double(self) -> bool {
        self.count == 4 || self.faces[0] == self.faces[1]
    }
}

impl fmt::Display for Dice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&spaced(self.faces().iter().copied()))
    }
}

fn spaced(values: impl Iterator<Item = u8>) -> String {
    values.map(|value| value.to_string()).collect::<Vec<_>>().join(" ")
}

/// The dice and bonuses not yet spent: a count of four bits for each of [`Purse::VALUES`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Purse(pub u32);

impl Purse {
    const VALUES: [u8; 8] = [1, 2, 3, 4, 5, 6, HOME_BONUS, BOP_BONUS];

    pub fn of(dice: Dice) -> Self {
        Self(dice.faces().iter().map(|&face| Self::unit(face)).sum())
    }

    /// One of `value`, or nothing if no die or bonus has that value.
    fn unit(value: u8) -> u32 {
        match value {
            1..=6 => 1 << (4 * (value - 1)),
            HOME_BONUS => 1 << 24,
            BOP_BONUS => 1 << 28,
            _ => 0,
        }
    }

    pub fn earn(self, bonus: u8) -> Self {
        Self(self.0 + Self::unit(bonus))
    }

    pub fn spend(self, value: u8) -> Option<Self> {
        let unit = Self::unit(value);
        (self.0 & (unit * 0xf) != 0).then(|| Self(self.0 - unit))
    }

    /// Entering costs a 5 if there is one, else 1 and 4, else 2 and 3.
    pub fn spend_on_entry(self) -> Option<Self> {
        self.spend(5).or_else(|| self.spend(1)?.spend(4)).or_else(|| self.spend(2)?.spend(3))
    }

    /// Each die and bonus, highest first.
    pub fn each(self) -> impl Iterator<Item = u8> {
        let count = move |value| (self.0 / Self::unit(value) % 16) as usize;
        self.values().flat_map(move |value| std::iter::repeat_n(value, count(value)))
    }

    /// Each different value, highest first.
    pub fn values(self) -> impl Iterator<Item = u8> {
        let mut left = self.0;
        std::iter::from_fn(move || {
            let slot = left.checked_ilog2()? / 4;
            left &= !(0xf << (4 * slot));
            Some(Self::VALUES[slot as usize])
        })
    }
}

impl fmt::Display for Purse {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            0 => f.write_str("nothing"),
            _ => f.write_str(&spaced(self.each())),
        }
    }
}
