use std::collections::BTreeMap;

use serde::Serialize;
use turnwire_core::FaultKind;
use turnwire_referee::Score;

/// One player's results.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub(crate) struct Tally {
    pub name: String,
    pub wins: u64,
    pub draws: u64,
    /// Forfeits included.
    pub losses: u64,
    pub forfeits: u64,
    pub forfeits_by_kind: BTreeMap<FaultKind, u64>,
}

impl Tally {
    pub(crate) fn of(name: &str) -> Self {
        Self { name: name.to_owned(), ..Self::default() }
    }

    pub(crate) fn add(&mut self, score: Score, forfeit_kind: Option<FaultKind>) {
        *[&mut self.losses, &mut self.draws, &mut self.wins][score as usize] += 1;
        if let Some(kind) = forfeit_kind {
            self.forfeits += 1;
            *self.forfeits_by_kind.entry(kind).or_default() += 1;
        }
    }

    pub(crate) fn games(&self) -> u64 {
        self.wins + self.draws + self.losses
    }

    /// Such as `3 (2 illegal, 1 late)`.
    pub(crate) fn forfeit_summary(&self) -> String {
        let kinds: Vec<String> =
            self.forfeits_by_kind.iter().map(|(kind, count)| format!("{count} {kind}")).collect();
        if kinds.is_empty() {
            "0".to_owned()
        } else {
            format!("{} ({})", self.forfeits, kinds.join(", "))
        }
    }
}
