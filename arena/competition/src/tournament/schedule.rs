//! Works out a tournament's games, with their seats and their seeds.

use turnwire_core::derive_seed;
use turnwire_referee::{ScheduledGame, game_seed};
use turnwire_store::{SeatResult, TournamentResults};

use super::format::Format;
use super::pairing::{self, Group};
use crate::tally::points;

/// How many more sets a tied group of an elimination plays. If it is still tied after them, the
/// leader that comes first among the entrants goes through.
const MAX_TIE_BREAK_SETS: u64 = 3;

/// Everything that decides a tournament's games. They follow from this and from the results alone,
/// so a run that resumes an interrupted one arrives at the same games.
pub(super) struct Schedule {
    pub format: Format,
    /// The entrants' names, in the order in which they joined.
    pub names: Vec<String>,
    /// How many of the entrants were there at the first run.
    pub initial_entrants: usize,
    pub seats: usize,
    pub games_per_group: u64,
    pub seed: u64,
}

/// The part of a schedule that is known so far. In an elimination, the rest depends on results.
pub(super) struct KnownGames {
    /// The games, whether they have been played or not.
    pub games: Vec<ScheduledGame>,
    /// In an elimination, how many rounds each entrant has won.
    pub rounds_won: Option<Vec<u32>>,
}

/// One group's part in a round of an elimination.
struct GroupOutcome {
    games: Vec<ScheduledGame>,
    /// The entrant that goes through, once all the games have been played.
    winner: Option<usize>,
}

impl Schedule {
    pub fn known_games(&self, results: &TournamentResults) -> KnownGames {
        let entrants = self.names.len();
        let groups = match self.format {
            Format::RoundRobin => pairing::round_robin(self.initial_entrants, entrants, self.seats),
            Format::Gauntlet => pairing::gauntlet(self.initial_entrants, entrants, self.seats),
            Format::SingleElimination => return self.elimination_games(results),
        };

        // Every group plays its first game before any plays its second, so that half a run is half
        // of everyone's games.
        let mut games = Vec::new();
        for index in 0..self.games_per_group {
            for group in &groups {
                games.push(self.game(0, group, index));
            }
        }
        KnownGames { games, rounds_won: None }
    }

    /// The game with this `index` among a group's games. Only an elimination has a `round` above 0.
    fn game(&self, round: u32, group: &Group, index: u64) -> ScheduledGame {
        let set = index / self.seats as u64;
        let rotation = index % self.seats as u64;
        let mut players: Vec<Option<usize>> =
            (0..self.seats).map(|seat| group.get(seat).copied()).collect();
        players.rotate_right(rotation as usize);

        let mut group_seed = derive_seed(self.seed, round.into());
        for &entrant in group {
            group_seed = derive_seed(group_seed, entrant as u64);
        }

        // The store keeps each result under this label, so its form must not change.
        let members: Vec<String> = group.iter().map(usize::to_string).collect();
        let label = format!("{round}/{}/{index}", members.join("-"));
        ScheduledGame {
            label,
            players,
            seed: game_seed(group_seed, set),
            // The inverted seed keeps the engines' random choices independent of the dice.
            engine_seed: derive_seed(!group_seed, index),
        }
    }

    /// The games of every round up to the first that is unfinished, or up to the final.
    fn elimination_games(&self, results: &TournamentResults) -> KnownGames {
        let mut games = Vec::new();
        let mut rounds_won = vec![0; self.names.len()];
        let mut remaining: Vec<usize> = (0..self.names.len()).collect();
        for round in 0.. {
            let groups = pairing::elimination_round(&remaining, self.seats);
            let mut winners = Vec::new();
            for group in &groups {
                let outcome = self.group_outcome(round, group, results);
                games.extend(outcome.games);
                if let Some(winner) = outcome.winner {
                    rounds_won[winner] += 1;
                    winners.push(winner);
                }
            }

            let is_unfinished = winners.len() < groups.len();
            let is_final = groups.len() <= 1;
            if is_unfinished || is_final {
                break;
            }
            winners.sort_unstable();
            remaining = winners;
        }
        KnownGames { games, rounds_won: Some(rounds_won) }
    }

    fn group_outcome(
        &self,
        round: u32,
        group: &Group,
        results: &TournamentResults,
    ) -> GroupOutcome {
        let mut games = Vec::new();
        let mut leaders = group.clone();
        for tie_break_sets in 0..=MAX_TIE_BREAK_SETS {
            // A group of one has a bye, and so plays no game at all.
            if leaders.len() == 1 {
                break;
            }
            let game_count = self.games_per_group + tie_break_sets * self.seats as u64;
            games = (0..game_count).map(|index| self.game(round, group, index)).collect();

            let Some(seats) = all_seat_results(&games, results) else {
                return GroupOutcome { games, winner: None };
            };
            leaders = self.leaders(group, &seats);
        }
        GroupOutcome { games, winner: leaders.into_iter().min() }
    }

    /// The members of a group that have the most points in these results.
    fn leaders(&self, group: &Group, seats: &[&SeatResult]) -> Vec<usize> {
        let total_points = |entrant: usize| -> f64 {
            let own_seats = seats.iter().filter(|seat| seat.player == self.names[entrant]);
            own_seats.map(|seat| points(seat.score, group.len())).sum()
        };
        let best = group.iter().copied().map(total_points).fold(0.0, f64::max);
        group.iter().copied().filter(|&entrant| total_points(entrant) == best).collect()
    }
}

/// The result of every seat of these games, or `None` if one of them has not been played.
fn all_seat_results<'a>(
    games: &[ScheduledGame],
    results: &'a TournamentResults,
) -> Option<Vec<&'a SeatResult>> {
    let mut seats = Vec::new();
    for game in games {
        seats.extend(results.get(&game.label)?);
    }
    Some(seats)
}
