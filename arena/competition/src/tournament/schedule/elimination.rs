//! The rounds of a single elimination.

use turnwire_referee::ScheduledGame;
use turnwire_store::TournamentResults;

use super::meeting::{Meeting, are_all_played};
use super::pairing;
use super::plan::Schedule;
use super::sides::Sides;

/// How many more sets a tied group plays. If it is still tied after them, the leader that comes
/// first among the entrants goes through.
const MAX_TIE_BREAK_SETS: u64 = 3;

/// The games of every round up to the first that is unfinished, or up to the final.
pub(super) struct Bracket {
    pub games: Vec<ScheduledGame>,
    /// For each entrant.
    pub rounds_won: Vec<u32>,
}

impl Bracket {
    pub fn new(schedule: &Schedule, results: &TournamentResults) -> Self {
        let mut games = Vec::new();
        let mut rounds_won = vec![0; schedule.entrants.len()];
        let mut sides = Sides::new(schedule);
        let mut remaining = schedule.everyone();
        for round in 0.. {
            let groups = pairing::deal(&remaining, remaining.len().div_ceil(schedule.seats));
            let is_final = groups.len() <= 1;
            remaining.clear();
            for group in groups {
                let outcome = Outcome::of(&sides.meeting(round, group), schedule, results);
                games.extend(outcome.games);
                remaining.extend(outcome.winner);
            }

            for &winner in &remaining {
                rounds_won[winner] += 1;
            }
            if is_final || !are_all_played(&games, results) {
                break;
            }
            remaining.sort_unstable();
        }
        Self { games, rounds_won }
    }
}

/// One group's part in a round.
struct Outcome {
    games: Vec<ScheduledGame>,
    /// The entrant that goes through, once all the games have been played.
    winner: Option<usize>,
}

impl Outcome {
    fn of(meeting: &Meeting, schedule: &Schedule, results: &TournamentResults) -> Self {
        let mut games = Vec::new();
        let mut leaders = schedule.playing(&meeting.group);
        for tie_break_sets in 0..=MAX_TIE_BREAK_SETS {
            // A group of one has a bye, and so plays no game at all.
            if leaders.len() <= 1 {
                break;
            }
            let game_count = schedule.games_per_group + tie_break_sets * schedule.seats as u64;
            games = (0..game_count).map(|index| meeting.game(index, schedule)).collect();
            if !are_all_played(&games, results) {
                return Self { games, winner: None };
            }

            let totals = schedule.totals(&meeting.group, &games, results).entrants;
            let best = totals.values().map(|total| total.points()).fold(f64::MIN, f64::max);
            leaders =
                totals.keys().copied().filter(|entrant| totals[entrant].points() == best).collect();
        }
        Self { games, winner: leaders.into_iter().min() }
    }
}
