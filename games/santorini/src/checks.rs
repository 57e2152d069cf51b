//! What `turnwire check` needs to test someone's Santorini player or administrator.

use turnwire_core::{Checkable, Script};

use crate::audit::SantoriniAudit;
use crate::{Color, Move, Santorini, Situation, illegal_moves, scripts};

impl Checkable for Santorini {
    const ILLEGAL_MOVE_KINDS: &'static [&'static str] = illegal_moves::KINDS;
    const OUT_OF_ORDER: Option<&'static [u8]> = Some(b"[\"Game Over\",\"nobody\"]\n");

    type Audit = SantoriniAudit;

    fn scripts() -> Vec<Script<Self>> {
        scripts::all()
    }

    fn history_probe(seat: usize) -> Option<Script<Self>> {
        Some(scripts::history_probe(Color::ALL[seat]))
    }

    fn illegal_moves(situation: &Situation) -> Vec<(&'static str, Move)> {
        illegal_moves::with_kinds(situation)
    }
}
