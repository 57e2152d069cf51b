//! Says when games start from the standard opening, although nobody asked for that.

use turnwire_core::{Wire, excerpt};
use turnwire_proto::Rpc;
use turnwire_referee::{Entrant, GameSettings};

/// A sentence that names the first entrant whose games get the standard opening by default.
pub(crate) fn standard_opening_note<G: Wire + Rpc>(
    entrants: &[Entrant<G>],
    settings: &GameSettings,
) -> Option<String> {
    if settings.openings.is_some() || G::BALANCED_OPENINGS.is_none() {
        return None;
    }
    let legacy = entrants.iter().find(|entrant| entrant.expects_standard_opening())?;
    Some(format!(
        "The games of a legacy program, such as {}, start from the standard opening. If it can \
         play from any board, set the openings to varied or balanced.",
        excerpt(&legacy.name)
    ))
}
