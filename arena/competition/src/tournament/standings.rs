use std::collections::HashMap;
use std::fmt;

use rustc_hash::FxHashMap;
use serde::Serialize;
use turnwire_core::printable;
use turnwire_referee::columns;
use turnwire_store::SeatResult;

use crate::Tally;
use crate::matches::points;
use crate::statistics::{Estimate, Ratings};

/// A tournament's table, the best first.
#[derive(Debug, Serialize)]
pub struct Standings {
    tournament: String,
    game: &'static str,
    /// The games played, and those that are scheduled but not yet played.
    games: usize,
    unplayed: usize,
    players: Vec<Row>,
    /// For two entrants that have met, how often the first finished behind, level and ahead.
    #[serde(skip)]
    meetings: FxHashMap<[usize; 2], [u32; 3]>,
}

#[derive(Debug, Serialize)]
struct Row {
    #[serde(skip)]
    entrant: usize,
    rank: usize,
    #[serde(flatten)]
    tally: Tally,
    games: u64,
    points: f64,
    elo: Estimate,
    /// In an elimination, the rounds that it came through.
    #[serde(skip_serializing_if = "Option::is_none")]
    rounds_won: Option<u32>,
}

impl Standings {
    pub(super) fn new<'a>(
        (tournament, game): (String, &'static str),
        names: &[String],
        scheduled: impl Iterator<Item = Option<&'a Vec<SeatResult>>>,
        rounds_won: Option<&[u32]>,
    ) -> Self {
        let index: HashMap<&str, usize> = names.iter().map(String::as_str).zip(0..).collect();
        let mut tallies = names.iter().map(|name| Tally::of(name)).collect::<Vec<_>>();
        let mut totals = vec![0.0; names.len()];
        let (mut ratings, mut games, mut unplayed) = (Ratings::new(names.len()), 0, 0);
        let mut meetings = FxHashMap::<_, [u32; 3]>::default();
        for result in scheduled {
            *(if result.is_some() { &mut games } else { &mut unplayed }) += 1;
            let Some(seats) = result else { continue };
            let mut shares = Vec::with_capacity(seats.len());
            for (&player, score, forfeit) in seats.iter().filter_map(|(name, score, forfeit)| {
                Some((index.get(name.as_str())?, *score, forfeit))
            }) {
                tallies[player].add(score, *forfeit);
                totals[player] += points(score, seats.len());
                shares.push((player, points(score, seats.len())));
            }
            ratings.add(&shares);
            for &(player, own) in &shares {
                for &(rival, theirs) in shares.iter().filter(|&&(rival, _)| rival != player) {
                    meetings.entry([player, rival]).or_default()
                        [(own.total_cmp(&theirs) as i8 + 1) as usize] += 1;
                }
            }
        }
        let row = |(player, (tally, elo)): (usize, (Tally, Estimate))| {
            // Rounding keeps noise in the last digits from breaking a tie. Adding 0 turns -0 into 0.
            let [value, low, high] =
                [elo.value, elo.low, elo.high].map(|elo| (elo * 10.0).round() / 10.0 + 0.0);
            let rounds_won = rounds_won.map(|rounds| rounds[player]);
            Row {
                entrant: player,
                rank: 0,
                games: tally.games(),
                tally,
                points: totals[player],
                elo: Estimate { value, low, high },
                rounds_won,
            }
        };
        let mut players: Vec<Row> =
            tallies.into_iter().zip(ratings.estimates()).enumerate().map(row).collect();
        let order = |a: &Row, b: &Row| {
            b.rounds_won.cmp(&a.rounds_won).then(b.elo.value.total_cmp(&a.elo.value))
        };
        players.sort_by(order);
        for place in 0..players.len() {
            players[place].rank =
                1 + players.partition_point(|other| order(other, &players[place]).is_lt());
        }
        Self { tournament, game, games, unplayed, players, meetings }
    }

    /// For each row and each column, both by rank, the meetings of the two.
    pub fn cross_table(&self) -> Vec<Vec<Option<[u32; 3]>>> {
        let row = |row: &Row| {
            self.players
                .iter()
                .map(|column| self.meetings.get(&[row.entrant, column.entrant]).copied())
                .collect()
        };
        self.players.iter().map(row).collect()
    }

    /// The table for a spreadsheet. A name that would be taken for a formula gets an apostrophe.
    pub fn to_csv(&self) -> Vec<u8> {
        let write = || -> Result<Vec<u8>, Box<dyn std::error::Error>> {
            let mut csv = csv::Writer::from_writer(Vec::new());
            csv.write_record([
                "rank", "name", "games", "wins", "draws", "losses", "points", "elo", "elo_low",
                "elo_high", "forfeits",
            ])?;
            for Row { rank, tally, games, points, elo, .. } in &self.players {
                let name = printable(&tally.name);
                let name = if name.trim_start().starts_with(['=', '+', '-', '@']) {
                    format!("'{name}")
                } else {
                    name
                };
                csv.serialize((
                    rank,
                    name,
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
            Ok(csv.into_inner()?)
        };
        write().expect("text can be written to memory")
    }
}

impl fmt::Display for Standings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let cells = |Row { rank, tally, games, points, elo, .. }: &Row| {
            let results = format!("{}-{}-{}", tally.wins, tally.draws, tally.losses);

            [
                rank.to_string(),
                tally.name.clone(),
                games.to_string(),
                results,
                points.to_string(),
                elo.as_elo(),
                tally.forfeit_summary(),
            ]
        };
        let header =
            ["rank", "player", "games", "won-drawn-lost", "points", "Elo (95%)", "forfeits"];
        write!(
            f,
            "{}\n{}: {} games of {}",
            columns(header, self.players.iter().map(cells)),
            printable(&self.tournament),
            self.games,
            self.game
        )?;
        if self.unplayed > 0 { write!(f, ", and {} still to play", self.unplayed) } else { Ok(()) }
    }
}
