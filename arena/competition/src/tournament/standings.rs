//! A tournament's standings, as text, JSON, CSV and a cross table.

use std::fmt;

use rustc_hash::FxHashMap;
use serde::{Serialize, Serializer};
use turnwire_core::printable;
use turnwire_referee::columns;

use crate::statistics::Estimate;
use crate::tally::Tally;

const CSV_HEADER: [&str; 11] = [
    "rank", "name", "games", "wins", "draws", "losses", "points", "elo", "elo_low", "elo_high",
    "forfeits",
];

/// A tournament's entrants with their results, the best first.
#[derive(Debug, Serialize)]
pub struct Standings {
    pub(super) tournament: String,
    pub(super) game: &'static str,
    /// How many games have been played.
    pub(super) games: usize,
    /// How many more are scheduled.
    pub(super) unplayed: usize,
    pub(super) players: Vec<Row>,
    /// For an entrant and an opponent that it has met, how the entrant did.
    #[serde(skip)]
    pub(super) head_to_head: FxHashMap<(usize, usize), HeadToHead>,
}

/// One entrant's line of the standings.
#[derive(Debug, Serialize)]
pub(super) struct Row {
    /// Its index in the order in which the entrants joined.
    #[serde(skip)]
    pub entrant: usize,
    pub rank: usize,
    #[serde(flatten)]
    pub tally: Tally,
    pub games: u64,
    pub points: f64,
    pub elo: Estimate,
    /// Only an elimination has rounds.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rounds_won: Option<u32>,
}

/// How often one entrant finished behind, level with and ahead of another, in the games that both
/// played. Its JSON is an array of those three numbers.
#[derive(Clone, Copy, Debug, Default)]
pub struct HeadToHead {
    pub(super) behind: u32,
    pub(super) level: u32,
    pub(super) ahead: u32,
}

impl Serialize for HeadToHead {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        [self.behind, self.level, self.ahead].serialize(serializer)
    }
}

impl Standings {
    /// The tournament's name.
    pub fn tournament_name(&self) -> &str {
        &self.tournament
    }

    /// How each row's entrant did against each column's, or `None` if they have not met. The rows
    /// and the columns are both in the order of the standings.
    pub fn cross_table(&self) -> Vec<Vec<Option<HeadToHead>>> {
        self.players.iter().map(|row| self.against_everyone(row.entrant)).collect()
    }

    fn against_everyone(&self, entrant: usize) -> Vec<Option<HeadToHead>> {
        self.players
            .iter()
            .map(|opponent| self.head_to_head.get(&(entrant, opponent.entrant)).copied())
            .collect()
    }

    /// The standings for a spreadsheet.
    pub fn to_csv(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        self.write_csv(&mut bytes).expect("text can be written to memory");
        bytes
    }

    fn write_csv(&self, bytes: &mut Vec<u8>) -> csv::Result<()> {
        let mut writer = csv::Writer::from_writer(bytes);
        writer.write_record(CSV_HEADER)?;
        for Row { rank, tally, games, points, elo, .. } in &self.players {
            writer.serialize((
                rank,
                spreadsheet_text(&tally.name),
                games,
                tally.wins,
                tally.draws,
                tally.losses,
                points,
                elo.value,
                elo.low,
                elo.high,
                tally.forfeits,
            ))?;
        }
        Ok(writer.flush()?)
    }
}

/// A name made safe for a spreadsheet. One that would be run as a formula gets an apostrophe.
fn spreadsheet_text(name: &str) -> String {
    let name = printable(name);
    let looks_like_formula = name.trim_start().starts_with(['=', '+', '-', '@']);
    if looks_like_formula { format!("'{name}") } else { name }
}

impl Row {
    fn cells(&self) -> [String; 7] {
        let tally = &self.tally;
        [
            self.rank.to_string(),
            tally.name.clone(),
            self.games.to_string(),
            format!("{}-{}-{}", tally.wins, tally.draws, tally.losses),
            self.points.to_string(),
            self.elo.format_as_elo(),
            tally.forfeit_summary(),
        ]
    }
}

impl fmt::Display for Standings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let header =
            ["rank", "player", "games", "won-drawn-lost", "points", "Elo (95%)", "forfeits"];
        writeln!(f, "{}", columns(header, self.players.iter().map(Row::cells)))?;

        write!(f, "{}: {} games of {}", printable(&self.tournament), self.games, self.game)?;
        if self.unplayed > 0 {
            write!(f, ", and {} still to play", self.unplayed)?;
        }
        Ok(())
    }
}
