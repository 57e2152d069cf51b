//! Stops an engine's search when the guests and the person that it plays against have all left.

use std::sync::Arc;

use turnwire_core::{Engine, Interrupt, SearchLimits, Wire};
use turnwire_wire::PeerWatch;

use crate::human::HumanPlayer;
use crate::lineup::Lineup;

/// The guests and the person at one table.
pub(crate) struct Visitors<G: Wire> {
    /// `None` stands for a guest that cannot be watched, and so counts as present.
    guests: Vec<Option<PeerWatch>>,
    person: Option<Arc<HumanPlayer<G>>>,
}

/// Stops a search as `scheduler` does, and also when the visitors have left.
struct VisitorsInterrupt<'a, G: Wire> {
    scheduler: &'a dyn Interrupt,
    visitors: &'a Visitors<G>,
}

impl<G: Wire> Visitors<G> {
    pub fn of(lineup: &mut Lineup<G>) -> Self {
        let guests = lineup.guests.iter_mut();
        Self {
            guests: guests.map(|guest| guest.proxy.connection().watch_peer().ok()).collect(),
            person: lineup.person.as_ref().map(|person| Arc::clone(&person.player)),
        }
    }

    /// `engine`, but it answers at once when they have all left. The referee then finds them gone.
    pub fn attach_to(self, engine: Arc<dyn Engine<G>>) -> Arc<dyn Engine<G>> {
        Arc::new(move |situation: &G::Situation, limits: &SearchLimits<'_>| {
            let Some(scheduler) = limits.interrupt else { return engine.choose(situation, limits) };
            let interrupt = VisitorsInterrupt { scheduler, visitors: &self };
            engine.choose(situation, &SearchLimits { interrupt: Some(&interrupt), ..*limits })
        })
    }

    fn have_all_left(&self) -> bool {
        self.person.iter().all(|person| person.has_resigned())
            && self.guests.iter().all(|guest| guest.as_ref().is_some_and(PeerWatch::has_ended))
    }
}

impl<G: Wire> Interrupt for VisitorsInterrupt<'_, G> {
    fn should_answer_now(&self) -> bool {
        self.scheduler.should_answer_now()
    }

    fn is_cancelled(&self) -> bool {
        self.scheduler.is_cancelled() || self.visitors.have_all_left()
    }

    fn give_way(&self) {
        self.scheduler.give_way();
    }
}
