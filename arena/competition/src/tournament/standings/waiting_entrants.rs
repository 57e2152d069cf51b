//! Puts the entrants that are still waiting for their first game at the end of a table.

use super::table::{Row, Standings};

impl Standings {
    /// The standings as people see them. An entrant with no games has the mean rating, which would
    /// put it above some that have played. Here it comes last, unless a bye has earned it its place.
    ///
    /// The JSON and the CSV are stable, so they keep such an entrant where its rating puts it.
    #[must_use]
    pub fn with_waiting_entrants_last(&self) -> Self {
        let (mut waiting, mut players): (Vec<Row>, Vec<Row>) =
            self.players.iter().cloned().partition(Row::is_waiting);
        for row in &mut players {
            row.rank -= waiting.iter().filter(|other| other.rank < row.rank).count();
        }
        for row in &mut waiting {
            row.rank = players.len() + 1;
        }
        players.append(&mut waiting);
        Self { players, ..self.clone() }
    }
}

impl Row {
    fn is_waiting(&self) -> bool {
        let has_had_bye = self.rounds_won.unwrap_or(0) > 0 || self.byes.unwrap_or(0) > 0;
        self.games == 0 && !has_had_bye
    }
}
