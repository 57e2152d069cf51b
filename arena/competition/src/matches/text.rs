//! Writes the result of a match for a terminal.

use std::fmt;

use turnwire_core::printable;
use turnwire_referee::columns_of_rows;

use super::report::{MatchReport, Pairs, PlayerReport};
use super::scoreboard::SeatScore;

const RESULTS_HEADER: [&str; 6] =
    ["player", "wins", "draws", "losses", "win rate (95%)", "forfeits"];

impl MatchReport {
    /// The first player's score, its Elo and the state of the test, for a progress bar.
    pub fn summary(&self) -> String {
        let PlayerReport { tally, luck_adjusted, .. } = &self.players[0];
        let mut summary = format!("{}-{}-{}", tally.wins, tally.draws, tally.losses);
        if let Some(elo) = self.elo {
            summary += &format!(", Elo {}", elo.format_as_elo());
        }
        if let Some(score) = luck_adjusted {
            summary += &format!(", adjusted {}", score.format_as_percentage());
        }
        if let Some(sprt) = self.sprt {
            summary += &format!(", LLR {:.2} of ±{:.2}", sprt.llr, sprt.bound);
        }
        summary
    }

    fn results_table(&self) -> String {
        let mut header = Vec::from(RESULTS_HEADER.map(str::to_owned));
        header.extend(self.players[0].luck_adjusted.map(|_| "luck-adjusted (95%)".to_owned()));
        let rows = self.players.iter().map(PlayerReport::result_cells);
        columns_of_rows(std::iter::once(header).chain(rows))
    }

    fn seats_and_times_table(&self) -> String {
        let mut header = vec!["won-drawn-lost".to_owned()];
        header.extend(self.players[0].by_seat.iter().map(|(seat, _)| format!("as {seat}")));
        header.extend(["mean time", "worst time"].map(str::to_owned));
        let rows = self.players.iter().map(PlayerReport::seat_and_time_cells);
        columns_of_rows(std::iter::once(header).chain(rows))
    }
}

impl PlayerReport {
    fn result_cells(&self) -> Vec<String> {
        let mut cells = vec![
            self.tally.name.clone(),
            self.tally.wins.to_string(),
            self.tally.draws.to_string(),
            self.tally.losses.to_string(),
            self.win_rate.format_as_percentage(),
            self.tally.forfeit_summary(),
        ];
        cells.extend(self.luck_adjusted.map(|score| score.format_as_percentage()));
        cells
    }

    fn seat_and_time_cells(&self) -> Vec<String> {
        let mut cells = vec![self.tally.name.clone()];
        for (_, SeatScore { wins, draws, losses }) in &self.by_seat {
            cells.push(format!("{wins}-{draws}-{losses}"));
        }

        let thinking = self.tally.thinking;
        match thinking.mean() {
            Some(mean) => cells.extend([mean, thinking.longest].map(|time| format!("{time:.1?}"))),
            None => cells.extend(["no moves", "no moves"].map(str::to_owned)),
        }
        cells
    }
}

impl fmt::Display for MatchReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}\n", self.results_table())?;
        writeln!(f, "{}\n", self.seats_and_times_table())?;
        for note in &self.notes {
            writeln!(f, "{note}")?;
        }
        write!(f, "{} games, seed {}; {} distinct", self.games, self.seed, self.distinct_games)?;

        let first_player = printable(&self.players[0].tally.name);
        if let Some(Pairs { won, split, lost }) = self.pairs
            && won + split + lost > 0
        {
            write!(f, "\nPairs of {first_player}: {won} won, {split} split, {lost} lost")?;
        }
        let mark = if self.mostly_forfeits { ", mostly by forfeits" } else { "" };
        if let Some(elo) = self.elo {
            write!(f, "\nElo of {first_player}: {}{mark}", elo.format_as_elo())?;
        }
        if let Some(sprt) = &self.sprt {
            write!(f, "\n{sprt}{mark}")?;
        }
        Ok(())
    }
}
