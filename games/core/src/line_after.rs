//! Asks an engine about a move that someone else has chosen.

use crate::{Engine, Line, Next, SearchLimits, Stepwise};

impl<G: Stepwise> dyn Engine<G> {
    /// What it expects of `chosen`, by a search of what follows. `None` if that move is illegal, or
    /// if this engine cannot tell.
    pub fn line_after(
        &self,
        position: &G::Position,
        chosen: &G::Move,
        limits: &SearchLimits<'_>,
    ) -> Option<Line<G>> {
        match G::after(position, chosen).ok()? {
            Next::End(ending) => {
                Some(Line::of_last_move(chosen.clone(), G::mover(position), ending.winner))
            }
            // The next position holds only one of the rolls that may come.
            Next::Position(_) if G::HAS_DICE => {
                let chances = self.chances(&G::situation(position), chosen, limits)?;
                Some(Line::of_one_move(chosen.clone(), chances))
            }
            Next::Position(next) => {
                let reply = self.lines(&G::situation(&next), 1, limits).pop()?;
                Some(reply.preceded_by(chosen.clone()))
            }
        }
    }
}
