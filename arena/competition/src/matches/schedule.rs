//! Who has which seat in each game of a match, and which dice or opening that game has.

use turnwire_core::Wire;
use turnwire_proto::Rpc;
use turnwire_referee::{Entrant, ScheduledGame, engine_seed, game_seed};

/// Every game of a match follows from this and its index.
#[derive(Clone, Copy)]
pub(super) struct Schedule {
    pub seed: u64,
    seats: u64,
    /// Set if some entrant cannot be told its seat, so that nobody moves. The first entrant then
    /// has the seat with this index, and the others follow it.
    fixed_rotation: Option<u64>,
}

impl Schedule {
    pub fn new<G: Wire + Rpc>(entrants: &[Entrant<G>], seed: u64) -> Self {
        let can_rotate = entrants.iter().all(Entrant::takes_any_seat);
        let fixed_rotation = (!can_rotate).then(|| assumed_rotation(entrants));
        Self { seed, seats: entrants.len() as u64, fixed_rotation }
    }

    /// Whether everyone moves on by one seat after each game.
    pub fn rotates(&self) -> bool {
        self.fixed_rotation.is_none()
    }

    pub fn game(&self, index: u64) -> ScheduledGame {
        let seats = self.seats;
        let rotation = self.fixed_rotation.unwrap_or(index % seats);
        let entrant_in = |seat: u64| ((seat + seats - rotation) % seats) as usize;

        // With fixed seats, the same dice or opening again would cancel no luck.
        let set = if self.rotates() { index / seats } else { index };
        ScheduledGame {
            label: (index + 1).to_string(),
            players: (0..seats).map(|seat| Some(entrant_in(seat))).collect(),
            seed: game_seed(self.seed, set),
            // A list is played in order, so that none repeats until all have been used.
            opening_index: game_seed(self.seed, 0) + set,
            engine_seed: engine_seed(self.seed, index),
        }
    }
}

/// The rotation in which the first entrant that assumes a seat gets that seat.
fn assumed_rotation<G: Wire + Rpc>(entrants: &[Entrant<G>]) -> u64 {
    let seats = entrants.len();
    for (index, entrant) in entrants.iter().enumerate() {
        if let Some(seat) = entrant.assumed_seat() {
            return ((seat + seats - index) % seats) as u64;
        }
    }
    0
}
