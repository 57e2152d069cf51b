//! The constants of a game that are needed to start its programs.

use std::time::Duration;

use turnwire_core::Wire;

/// A game's constants as plain values. Code that takes these is compiled once, not once per game.
#[derive(Clone, Copy)]
pub(crate) struct GameFacts {
    /// The course's port for each seat.
    pub course_ports: &'static [u16],
    /// The name of the course's file that tells a program its administrator's address.
    pub address_file: Option<&'static str>,
    /// How long a referee waits for a reply by default.
    pub default_reply_limit: Duration,
}

impl GameFacts {
    pub fn of<G: Wire>() -> Self {
        Self {
            course_ports: G::PORTS,
            address_file: G::ADDRESS_FILE,
            default_reply_limit: G::REPLY_LIMIT,
        }
    }

    pub fn seat_count(&self) -> usize {
        self.course_ports.len()
    }

    /// How far the course's port for `seat` is above its port for the first seat.
    pub fn port_offset(&self, seat: usize) -> u16 {
        self.course_ports[seat] - self.course_ports[0]
    }
}
