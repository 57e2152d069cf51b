use std::fmt;

/// A player's colour. Blue places and plays first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs, reason = "the names say it all")]
pub enum Color {
    Blue,
    White,
}

pub(crate) const COLOR_NAMES: [&str; 2] = ["blue", "white"];

impl Color {
    /// Both colours, in the order of play.
    pub const ALL: [Self; 2] = [Self::Blue, Self::White];

    /// The protocol's word for this colour.
    pub fn name(self) -> &'static str {
        COLOR_NAMES[self as usize]
    }

    /// The other colour.
    #[inline]
    pub fn opponent(self) -> Self {
        Self::ALL[1 - self as usize]
    }

    /// This colour's workers 1 and 2.
    #[inline]
    pub fn workers(self) -> [Worker; 2] {
        [[Worker::Blue1, Worker::Blue2], [Worker::White1, Worker::White2]][self as usize]
    }
}

/// One of the four workers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs, reason = "the names say it all")]
pub enum Worker {
    Blue1,
    Blue2,
    White1,
    White2,
}

impl Worker {
    /// Every worker.
    pub const ALL: [Self; 4] = [Self::Blue1, Self::Blue2, Self::White1, Self::White2];

    /// The protocol's word for this worker.
    pub fn name(self) -> &'static str {
        ["blue1", "blue2", "white1", "white2"][self as usize]
    }

    /// Whose it is.
    pub fn color(self) -> Color {
        Color::ALL[self as usize / 2]
    }
}

impl fmt::Display for Color {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl fmt::Display for Worker {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}
