//! The games that one group plays in one round.

use turnwire_core::derive_seed;
use turnwire_referee::{ScheduledGame, engine_seed, game_seed};
use turnwire_store::TournamentResults;
use turnwire_submissions::Fingerprint;

use super::pairing::Group;
use super::plan::Schedule;
use crate::tournament::seed::Seed;

/// A group in one round. A round robin and a gauntlet have only round 0.
pub(super) struct Meeting {
    pub round: usize,
    pub group: Group,
    /// By how many seats the group is turned in its first game. Each later game turns it by one.
    pub first_rotation: usize,
}

/// The games of these `meetings`. Each plays its first game before any plays its second, so that
/// half a run is half of everyone's games.
pub(super) fn games_of(meetings: &[Meeting], schedule: &Schedule) -> Vec<ScheduledGame> {
    selected_games_of(meetings, schedule, |_, _| true)
}

/// Those of the games that are selected by their meeting's position and their index in it.
pub(super) fn selected_games_of(
    meetings: &[Meeting],
    schedule: &Schedule,
    is_selected: impl Fn(usize, u64) -> bool,
) -> Vec<ScheduledGame> {
    let has_opponents = |&position: &usize| schedule.playing(&meetings[position].group).len() > 1;
    let positions: Vec<usize> = (0..meetings.len()).filter(has_opponents).collect();

    let mut games = Vec::new();
    for index in 0..schedule.games_per_group {
        let selected = positions.iter().filter(|&&position| is_selected(position, index));
        games.extend(selected.map(|&position| meetings[position].game(index, schedule)));
    }
    games
}

pub(super) fn are_all_played(games: &[ScheduledGame], results: &TournamentResults) -> bool {
    games.iter().all(|game| results.contains_key(&game.label))
}

impl Meeting {
    /// The game with this `index` among its games. The seat of a member that has left is empty.
    pub fn game(&self, index: u64, schedule: &Schedule) -> ScheduledGame {
        let member_at = |seat: usize| {
            self.group.get(seat).copied().filter(|&member| schedule.is_playing(member))
        };
        let mut players: Vec<Option<usize>> = (0..schedule.seats).map(member_at).collect();
        players.rotate_right((index as usize + self.first_rotation) % schedule.seats);

        // The games of a set have the same dice, with each member in each seat once.
        let set = index / schedule.seats as u64;
        let set_seed = self.seed(set, schedule);
        ScheduledGame {
            label: self.label(index, schedule),
            players,
            seed: game_seed(set_seed, set),
            // With a public seed, a meeting's sets follow a list of openings in order.
            opening_index: game_seed(set_seed, 0) + set,
            engine_seed: engine_seed(set_seed, index),
        }
    }

    /// The store keeps each result under this label, so its form must not change. A member that
    /// has left gets an `x`, so the games that it played no longer count, until it comes back.
    fn label(&self, index: u64, schedule: &Schedule) -> String {
        let describe = |&member: &usize| {
            if schedule.is_playing(member) { member.to_string() } else { format!("x{member}") }
        };
        let members: Vec<String> = self.group.iter().map(describe).collect();
        format!("{}/{}/{index}", self.round, members.join("-"))
    }

    fn seed(&self, set: u64, schedule: &Schedule) -> u64 {
        match schedule.seed {
            Seed::Public(seed) => {
                let round_seed = derive_seed(seed, self.round as u64);
                self.group.iter().fold(round_seed, |seed, &member| derive_seed(seed, member as u64))
            }
            // `derive_seed` can be run backwards, and SHA-256 cannot. With the versions in it, a
            // resubmission does not meet the dice that its author has already seen.
            Seed::Secret(seed) => {
                let mut hash = Fingerprint::default();
                hash.add(format!("{seed} {} {set}", self.round));
                for &member in &self.group {
                    hash.add(member.to_string());
                    hash.add(schedule.entrants[member].version.as_deref().unwrap_or_default());
                }
                hash.to_number()
            }
        }
    }
}
