//! Takes out of a game what a published site must not show.

use std::collections::HashMap;

use turnwire_core::FaultKind;
use turnwire_referee::{GameRecord, SeatRecord, without_output};

/// What a site leaves out.
pub(super) struct Privacy<'a> {
    /// Whether it leaves out what programs have printed. Pseudonyms imply this.
    pub hides_output: bool,
    /// Each entrant's pseudonym by its name, if the site uses those.
    pub pseudonyms: Option<&'a HashMap<String, String>>,
}

impl Privacy<'_> {
    /// Changes the seats and the faults. Under pseudonyms the messages must not be shown either,
    /// since a program may have put a name in any of them.
    pub fn apply(&self, record: &mut GameRecord) {
        if self.hides_output || self.pseudonyms.is_some() {
            remove_output(record);
        }
        let Some(pseudonyms) = self.pseudonyms else { return };
        // The order of the games follows that of the class list.
        record.started_ms = 0;
        for seat in &mut record.seats {
            disguise(seat, pseudonyms);
        }

        for exchange in &mut record.exchanges {
            let seat = record.seats.iter().find(|seat| seat.seat == exchange.seat);
            let reason = seat.and_then(|seat| Some(seat.forfeit.as_ref()?.reason.clone()));
            exchange.warning = None;
            if let Some(fault) = &mut exchange.fault {
                *fault = reason.unwrap_or_else(|| "a fault after the end".to_owned());
            }
        }
    }
}

fn remove_output(record: &mut GameRecord) {
    let cut = |text: &mut String| text.truncate(without_output(text).len());
    for seat in &mut record.seats {
        if let Some(forfeit) = &mut seat.forfeit {
            cut(&mut forfeit.reason);
        }
        if let Some(warning) = &mut seat.warning {
            cut(warning);
        }
    }
    for fault in record.exchanges.iter_mut().filter_map(|exchange| exchange.fault.as_mut()) {
        cut(fault);
    }
}

fn disguise(seat: &mut SeatRecord, pseudonyms: &HashMap<String, String>) {
    seat.player = pseudonyms.get(&seat.player).cloned().unwrap_or_default();
    seat.warning = None;
    seat.version = None;
    // A broken rule is told in our words alone. Other reasons quote paths and replies.
    if let Some(forfeit) = &mut seat.forfeit
        && forfeit.kind != FaultKind::Illegal
    {
        forfeit.reason = forfeit.kind.to_string();
    }
}
