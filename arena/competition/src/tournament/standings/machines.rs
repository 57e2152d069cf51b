//! Sums up the machines on which a tournament's games were played, so that an unfair one shows.

use std::collections::BTreeMap;

use serde::Serialize;
use turnwire_core::{FaultKind, printable};
use turnwire_referee::columns;
use turnwire_store::SeatResult;

/// The standings have a note if one machine has less than this share of another's speed.
const FAIR_PERCENT: u64 = 75;

/// The machines that have played the games that count, the slowest first.
#[derive(Clone, Debug, Serialize)]
pub struct Machines {
    machines: Vec<MachineTotal>,
}

#[derive(Clone, Debug, Serialize)]
struct MachineTotal {
    name: String,
    games: usize,
    /// The median over its games. Each run measures the speed once.
    nodes_per_second: u64,
    lowest_nodes_per_second: u64,
    /// How many players forfeited there for lack of time.
    timeouts: usize,
}

impl Machines {
    /// Each of `games` is the results of its seats.
    pub(super) fn of<'a>(games: impl Iterator<Item = &'a Vec<SeatResult>>) -> Self {
        let mut speeds_and_timeouts: BTreeMap<&str, (Vec<u64>, usize)> = BTreeMap::new();
        for seats in games {
            let Some(machine) = seats.first().and_then(|seat| seat.machine.as_ref()) else {
                continue;
            };
            let (speeds, timeouts) = speeds_and_timeouts.entry(&machine.name).or_default();
            speeds.push(machine.nodes_per_second);
            let is_timeout =
                |seat: &&SeatResult| seat.forfeit_kind.is_some_and(FaultKind::is_timeout);
            *timeouts += seats.iter().filter(is_timeout).count();
        }

        let mut machines = Vec::new();
        for (name, (mut speeds, timeouts)) in speeds_and_timeouts {
            speeds.sort_unstable();
            machines.push(MachineTotal {
                name: name.to_owned(),
                games: speeds.len(),
                nodes_per_second: speeds[speeds.len() / 2],
                lowest_nodes_per_second: speeds[0],
                timeouts,
            });
        }
        machines.sort_by_key(|machine| machine.nodes_per_second);
        Self { machines }
    }

    /// A table with a line for each.
    pub fn to_text(&self) -> String {
        if self.machines.is_empty() {
            return "no game records its machine. Those of --shard and --arena do".to_owned();
        }
        let rows = self.machines.iter().map(|machine| {
            [
                machine.name.clone(),
                machine.games.to_string(),
                machine.nodes_per_second.to_string(),
                machine.lowest_nodes_per_second.to_string(),
                format!("{}%", self.percent_of_fastest(machine)),
                machine.timeouts.to_string(),
            ]
        });
        columns(
            ["machine", "games", "nodes a second", "lowest", "of the fastest", "timeouts"],
            rows,
        )
    }

    /// A sentence that names the slowest machine, if it is clearly slower than the fastest.
    pub(super) fn note(&self) -> Option<String> {
        let slowest = self.machines.first()?;
        let percent = self.percent_of_fastest(slowest);
        (percent < FAIR_PERCENT).then(|| {
            format!(
                "The machines differ: {}, which played {} games, has {percent}% of the speed of \
                 the fastest.",
                printable(&slowest.name),
                slowest.games
            )
        })
    }

    fn percent_of_fastest(&self, machine: &MachineTotal) -> u64 {
        let fastest = self.machines.last().map_or(0, |fastest| fastest.nodes_per_second);
        let percent = (100 * u128::from(machine.nodes_per_second)).checked_div(fastest.into());
        percent.unwrap_or(100) as u64
    }
}

#[cfg(test)]
mod tests {
    use turnwire_referee::{Machine, Score};

    use super::*;

    fn machines(games: &[(&str, u64)]) -> Machines {
        let game = |&(name, nodes_per_second): &(&str, u64)| {
            let machine = Some(Machine { name: name.to_owned(), nodes_per_second });
            vec![SeatResult { machine, ..SeatResult::new(1, "ada", Score::Win) }]
        };
        Machines::of(Vec::from_iter(games.iter().map(game)).iter())
    }

    #[test]
    fn only_a_machine_that_is_mostly_slow_gets_a_note() {
        assert_eq!(machines(&[("a", 100), ("b", 80), ("b", 90), ("b", 10)]).note(), None);
        let note = machines(&[("a", 100), ("b", 60), ("b", 50), ("b", 100)]).note().unwrap();
        assert!(note.contains("b, which played 3 games, has 60%"), "{note}");
        assert_eq!(machines(&[("a", 0)]).note(), None);
    }
}
