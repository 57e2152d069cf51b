//! Seats entrants for a game: in what order, and which of them cannot meet.

use turnwire_core::{Wire, excerpt};
use turnwire_proto::Rpc;

use super::connect::connect;
use super::definition::Entrant;
use super::form_trial::{TrialOutcome, settle_form};
use super::seated::SeatedPlayer;
use crate::{ArenaError, RunContext};

/// Sorts the players of a game into the order in which they are seated.
///
/// A seated player may hold a lock until its game ends: on a port, or on a remote connection. Every
/// game takes those locks in the same order, so that games never wait for each other in a circle.
/// Players that hold nothing come first, then those that hold a port, and then the remote ones.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct SeatingKey {
    holds_connection: bool,
    held_port: Option<u16>,
}

impl<G: Wire + Rpc> Entrant<G> {
    /// Starts, dials or waits for the player. One that cannot be reached is seated all the same,
    /// and forfeits its first question. `title` says in a program's log what it is started for.
    pub async fn take_seat<'a>(
        &'a self,
        seat: usize,
        title: &str,
        context: &'a RunContext,
    ) -> Result<SeatedPlayer<'a, G>, ArenaError> {
        if self.is_started() && self.is_legacy() {
            // The trial's future is large, and most entrants never need it.
            let outcome = Box::pin(settle_form(self, context)).await?;
            if let TrialOutcome::Absent(seated) = outcome {
                return Ok(seated);
            }
        }
        connect(self, seat, title, context).await
    }

    /// Checks that it can play where seats rotate.
    pub fn check_takes_any_seat(&self) -> Result<(), NeedsRole> {
        if self.takes_any_seat() { Ok(()) } else { Err(NeedsRole { game: G::NAME }) }
    }

    /// Its place in the order of seating, when it plays in `seat`.
    pub(crate) fn seating_key(&self, seat: usize, context: &RunContext) -> SeatingKey {
        SeatingKey {
            holds_connection: self.is_remote(),
            held_port: self.listening_port(seat, context),
        }
    }
}

/// An entrant cannot be told which seat it has.
#[derive(Debug, thiserror::Error)]
#[error("no {game} message tells a player its side, so it needs a command with {{role}}")]
pub struct NeedsRole {
    game: &'static str,
}

/// Two entrants that cannot meet, because both would listen on one port.
#[derive(Debug, thiserror::Error)]
#[error(
    "{} and {} both listen on port {port}, so they cannot meet; give one another port, or {{port}}. \
     With --sandbox they can, where it gives each a network of its own",
    excerpt(.earlier_name),
    excerpt(.later_name)
)]
pub struct PortClash {
    /// The index of the later one among the entrants.
    pub later_index: usize,
    earlier_name: String,
    later_name: String,
    port: u16,
}

/// Checks that no two of `entrants` would listen on one port.
pub fn check_ports<G: Wire + Rpc>(
    entrants: &[Entrant<G>],
    context: &RunContext,
) -> Result<(), PortClash> {
    for (later_index, later) in entrants.iter().enumerate() {
        let Some(port) = later.listening_port(1, context) else { continue };
        for earlier in &entrants[..later_index] {
            if earlier.listening_port(0, context) == Some(port) {
                return Err(PortClash {
                    later_index,
                    earlier_name: earlier.name.clone(),
                    later_name: later.name.clone(),
                    port,
                });
            }
        }
    }
    Ok(())
}
