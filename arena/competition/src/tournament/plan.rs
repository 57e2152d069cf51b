use std::collections::HashMap;

use turnwire_core::derive_seed;
use turnwire_referee::{ScheduledGame, game_seed};
use turnwire_store::SeatResult;

use super::Standings;
use super::file::Format;
use super::schedule::{self, Table};
use crate::matches::points;

/// How many more sets a tied table of an elimination plays, before its best seed goes through.
const TIE_BREAKS: u64 = 3;

pub(super) type Results = HashMap<String, Vec<SeatResult>>;

/// All that decides a tournament's games. They follow from this and from the results alone, so a
/// run that was killed comes to the same ones.
pub(super) struct Plan {
    pub format: Format,
    /// In the order in which they came.
    pub names: Vec<String>,
    pub founders: usize,
    pub seats: usize,
    pub games: u64,
    pub seed: u64,
}

impl Plan {
    /// The games that are known by now, played or not. For an elimination, also how many rounds
    /// each entrant has come through.
    pub fn fixtures(&self, results: &Results) -> (Vec<ScheduledGame>, Option<Vec<u32>>) {
        let tables = match self.format {
            Format::RoundRobin => {
                schedule::round_robin(self.founders, self.names.len(), self.seats)
            }
            Format::Gauntlet => schedule::gauntlet(self.founders, self.names.len(), self.seats),
            Format::SingleElimination => return self.elimination(results),
        };
        // Game by game and not table by table, so that half a run is half of everyone's games.
        let fixtures = (0..self.games)
            .flat_map(|game| tables.iter().map(move |table| self.fixture(0, table, game)));
        (fixtures.collect(), None)
    }

    pub fn standings(&self, title: (String, &'static str), results: &Results) -> Standings {
        let (fixtures, rounds_won) = self.fixtures(results);
        let scheduled = fixtures.iter().map(|fixture| results.get(&fixture.label));
        Standings::new(title, &self.names, scheduled, rounds_won.as_deref())
    }

    fn fixture(&self, round: u32, table: &Table, game: u64) -> ScheduledGame {
        let mut players: Vec<Option<usize>> =
            (0..self.seats).map(|seat| table.get(seat).copied()).collect();
        players.rotate_right((game % self.seats as u64) as usize);
        let table_seed =
            table.iter().fold(derive_seed(self.seed, round.into()), |seed, &entrant| {
                derive_seed(seed, entrant as u64)
            });
        let entrants: Vec<String> = table.iter().map(usize::to_string).collect();
        ScheduledGame {
            label: format!("{round}/{}/{game}", entrants.join("-")),
            players,
            seed: game_seed(table_seed, game / self.seats as u64),
            engine_seed: derive_seed(!table_seed, game),
        }
    }

    fn elimination(&self, results: &Results) -> (Vec<ScheduledGame>, Option<Vec<u32>>) {
        let (mut fixtures, mut rounds_won) = (Vec::new(), vec![0; self.names.len()]);
        let mut remaining = Vec::from_iter(0..self.names.len());
        for round in 0.. {
            let tables = schedule::bracket(&remaining, self.seats);
            remaining = tables
                .iter()
                .filter_map(|table| self.winner(round, table, results, &mut fixtures))
                .collect();
            remaining.sort_unstable();
            remaining.iter().for_each(|&winner| rounds_won[winner] += 1);
            if remaining.len() < tables.len().max(2) {
                break;
            }
        }
        (fixtures, Some(rounds_won))
    }

    /// Adds a table's games to `fixtures`, and says who goes through if they are all played.
    fn winner(
        &self,
        round: u32,
        table: &Table,
        results: &Results,
        fixtures: &mut Vec<ScheduledGame>,
    ) -> Option<usize> {
        let (mut leaders, first) = (table.clone(), fixtures.len());
        for games in (0..=TIE_BREAKS).map(|extra| self.games + extra * self.seats as u64) {
            if leaders.len() == 1 {
                break;
            }
            fixtures.extend(
                ((fixtures.len() - first) as u64..games)
                    .map(|game| self.fixture(round, table, game)),
            );
            let played: Vec<_> = fixtures[first..]
                .iter()
                .map(|fixture| results.get(&fixture.label))
                .collect::<Option<_>>()?;
            let total = |&entrant: &usize| -> f64 {
                let own = played
                    .iter()
                    .copied()
                    .flatten()
                    .filter(|(name, ..)| *name == self.names[entrant]);
                own.map(|&(_, score, _)| points(score, table.len())).sum()
            };
            let best = table.iter().map(total).fold(0.0, f64::max);
            leaders = table.iter().copied().filter(|entrant| total(entrant) == best).collect();
        }
        leaders.into_iter().min()
    }
}
