//! Writes the standings for a terminal and for a spreadsheet.

use std::fmt;

use turnwire_core::printable;
use turnwire_referee::{columns_of_rows, spreadsheet_text};

use super::table::{Row, Standings};

const TEXT_HEADER: [&str; 7] =
    ["rank", "player", "games", "won-drawn-lost", "points", "Elo (95%)", "forfeits"];
const CSV_HEADER: [&str; 11] = [
    "rank", "name", "games", "wins", "draws", "losses", "points", "elo", "elo_low", "elo_high",
    "forfeits",
];

impl Standings {
    /// The standings for a spreadsheet.
    pub fn to_csv(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        self.write_csv(&mut bytes).expect("text can be written to memory");
        bytes
    }

    fn write_csv(&self, bytes: &mut Vec<u8>) -> csv::Result<()> {
        let extra_columns = self.extra_columns();
        let mut header = Vec::from(CSV_HEADER.map(str::to_owned));
        header.extend(extra_columns.iter().map(|column| column.title.replace([' ', '-'], "_")));

        let mut writer = csv::Writer::from_writer(bytes);
        writer.write_record(header)?;
        for (index, Row { rank, tally, games, points, elo, .. }) in self.players.iter().enumerate()
        {
            let extra_cells: Vec<&str> =
                extra_columns.iter().map(|column| column.cells[index].as_str()).collect();
            writer.serialize((
                rank,
                spreadsheet_text(&tally.name),
                games,
                tally.wins,
                tally.draws,
                tally.losses,
                points,
                elo.value,
                closed_end(elo.low),
                closed_end(elo.high),
                tally.forfeits,
                extra_cells,
            ))?;
        }
        Ok(writer.flush()?)
    }
}

/// An open end of an interval is an empty cell.
fn closed_end(end: f64) -> Option<f64> {
    end.is_finite().then_some(end)
}

impl Row {
    fn cells(&self) -> Vec<String> {
        let tally = &self.tally;
        let mark = if self.mostly_forfeits { " *" } else { "" };
        vec![
            self.rank.to_string(),
            tally.name.clone(),
            self.games.to_string(),
            format!("{}-{}-{}", tally.wins, tally.draws, tally.losses),
            self.points.to_string(),
            self.elo.format_as_elo() + mark,
            tally.forfeit_summary(),
        ]
    }
}

impl fmt::Display for Standings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let shown = self.with_waiting_entrants_last();
        let mut lines = vec![Vec::from(TEXT_HEADER.map(str::to_owned))];
        lines.extend(shown.players.iter().map(Row::cells));
        for column in shown.extra_columns() {
            let cells = std::iter::once(column.title).chain(column.cells);
            for (line, cell) in lines.iter_mut().zip(cells) {
                line.push(cell);
            }
        }
        writeln!(f, "{}", columns_of_rows(lines))?;

        for note in self.notes() {
            writeln!(f, "{note}")?;
        }
        write!(f, "{}: {} games of {}", printable(&self.tournament), self.games, self.game)?;
        if self.distinct_games < self.games as u64 {
            write!(f, " ({} distinct)", self.distinct_games)?;
        }
        if self.unplayed > 0 {
            write!(f, ", and {} still to play", self.unplayed)?;
        }
        Ok(())
    }
}
