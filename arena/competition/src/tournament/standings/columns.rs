//! The columns and the notes that only some tournaments have.

use serde::Serialize;
use turnwire_core::printable;

use super::table::{Row, Standings};
use crate::statistics::Repeats;
use crate::tally::capped_games_note;
use crate::tournament::ranking::TieBreak;

/// A column of the standings, after those that every tournament has.
#[derive(Serialize)]
pub struct ExtraColumn {
    pub(super) title: String,
    /// One for each row.
    pub(super) cells: Vec<String>,
}

impl Standings {
    /// The columns that this tournament's format and tie-breaks add.
    pub fn extra_columns(&self) -> Vec<ExtraColumn> {
        let mut columns = vec![
            self.column("group", |row| Some(row.pool.as_ref()?.number)),
            self.column("group points", |row| Some(row.pool.as_ref()?.points)),
            self.column("final points", |row| row.pool.as_ref()?.final_points),
            self.column("byes", |row| row.byes),
        ];
        // The wins and the rating have their columns already.
        let is_new =
            |tie_break: &&TieBreak| !matches!(tie_break, TieBreak::Wins | TieBreak::Rating);
        for tie_break in self.tie_breaks.iter().flatten().filter(is_new) {
            let value = |row: &Row| row.tie_breaks.get(tie_break).copied();
            columns.push(self.column(&tie_break.to_string(), value));
        }
        columns.push(self.column("pseudonym", |row| row.pseudonym.clone()));

        columns.retain(|column| column.cells.iter().any(|cell| !cell.is_empty()));
        columns
    }

    fn column<T: ToString>(&self, title: &str, value: impl Fn(&Row) -> Option<T>) -> ExtraColumn {
        let cell = |row: &Row| value(row).map(|value| value.to_string()).unwrap_or_default();
        ExtraColumn { title: title.to_owned(), cells: self.players.iter().map(cell).collect() }
    }

    /// Sentences that say how ranks are decided, who has left, and what makes a rating doubtful.
    pub fn notes(&self) -> Vec<String> {
        let mut notes = Vec::new();
        if let Some(tie_breaks) = &self.tie_breaks {
            let mut criteria = vec![self.first_criteria().to_owned()];
            criteria.extend(tie_breaks.iter().map(TieBreak::to_string));
            notes.push(format!("Ranks go by {}.", criteria.join(", then ")));
        }
        for (status, names) in
            [("Withdrawn", &self.withdrawn), ("Disqualified", &self.disqualified)]
        {
            if !names.is_empty() {
                notes.push(format!("{status}, and not counted: {}.", printable(&names.join("; "))));
            }
        }

        if self.players.iter().any(|row| row.mostly_forfeits) {
            notes.push("* This rating rests mostly on forfeits.".to_owned());
        }
        notes.extend(Repeats::note(self.distinct_games, self.games as u64));
        notes.extend(capped_games_note(self.capped_games));
        notes.extend(self.machines.note());
        for row in &self.players {
            notes.extend(row.overrun.map(|overrun| overrun.note(&row.tally.name)));
        }
        notes
    }

    fn first_criteria(&self) -> &'static str {
        match self.players.first() {
            Some(Row { rounds_won: Some(_), .. }) => "rounds won, then points",
            Some(Row { pool: Some(_), .. }) => "points in the final or else in the group",
            _ => "points",
        }
    }
}
