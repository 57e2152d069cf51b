//! The rounds of a Swiss tournament, in each of which entrants with similar points meet.
//!
//! A round's groups are stored when it begins. So a resubmission or a withdrawal, which changes
//! earlier results, does not make everyone else play again.

use turnwire_referee::{ScheduledGame, Score};
use turnwire_store::TournamentResults;

use super::meeting::{are_all_played, games_of};
use super::pairing::Group;
use super::plan::Schedule;
use super::sides::Sides;
use crate::tournament::ranking::Totals;

/// The rounds so far.
pub(in crate::tournament) struct SwissRounds {
    /// For each entrant, in how many rounds it had no opponent.
    pub byes: Vec<u32>,
    /// The groups of the round that comes next, if all those before it are over.
    pub new_round: Option<Vec<Group>>,
    /// For each two entrants, how often they have met.
    meetings: Vec<Vec<u32>>,
}

/// The games of the rounds that have begun, and of the next one if that can be drawn.
pub(super) fn games_and_rounds(
    schedule: &Schedule,
    results: &TournamentResults,
) -> (Vec<ScheduledGame>, SwissRounds) {
    let count = schedule.entrants.len();
    let meetings = vec![vec![0; count]; count];
    let mut rounds = SwissRounds { byes: vec![0; count], new_round: None, meetings };
    let mut sides = Sides::new(schedule);
    let mut games_in = |round: usize, groups: &[Group]| {
        let groups = groups.iter().filter(|group| group.len() > 1);
        let meetings: Vec<_> = groups.map(|group| sides.meeting(round, group.clone())).collect();
        games_of(&meetings, schedule)
    };

    let mut games = Vec::new();
    for (round, groups) in schedule.drawn_rounds.iter().enumerate() {
        games.extend(games_in(round, groups));
        rounds.count_meetings_and_byes(groups, schedule);
    }

    let next_round = schedule.drawn_rounds.len();
    if next_round < schedule.rounds && are_all_played(&games, results) {
        let totals = schedule.totals(&schedule.everyone(), &games, results);
        let groups = rounds.draw(totals, schedule);
        let new_games = games_in(next_round, &groups);
        // With nobody left to meet, there are no more rounds.
        if !new_games.is_empty() {
            games.extend(new_games);
            rounds.new_round = Some(groups);
        }
    }
    (games, rounds)
}

impl SwissRounds {
    /// A bye is worth as much as winning all the games of a round.
    pub fn add_bye_points(&self, totals: &mut Totals, schedule: &Schedule) {
        let win = schedule.scoring.points(Score::Win, schedule.seats);
        for (&entrant, total) in &mut totals.entrants {
            total.add_points(f64::from(self.byes[entrant]) * schedule.games_per_group as f64 * win);
        }
    }

    fn count_meetings_and_byes(&mut self, groups: &[Group], schedule: &Schedule) {
        for group in groups {
            let members = schedule.playing(group);
            if let [alone] = members[..] {
                self.byes[alone] += 1;
            }
            for (first, second) in pairs(&members) {
                self.meetings[first][second] += 1;
                self.meetings[second][first] += 1;
            }
        }
    }

    /// The groups of the next round.
    fn draw(&self, mut totals: Totals, schedule: &Schedule) -> Vec<Group> {
        self.add_bye_points(&mut totals, schedule);
        let points = |entrant: &usize| totals.entrants[entrant].points();
        let mut waiting: Vec<usize> = totals.entrants.keys().copied().collect();
        waiting.sort_by(|left, right| points(right).total_cmp(&points(left)));

        // With more than two seats, some stay empty instead.
        let needs_bye = schedule.seats == 2 && waiting.len() % 2 == 1;
        let bye = waiting.iter().rev().copied().min_by_key(|&entrant| self.byes[entrant]);
        let bye = bye.filter(|_| needs_bye);
        waiting.retain(|&entrant| Some(entrant) != bye);

        let mut groups = Vec::new();
        for groups_left in (1..=waiting.len().div_ceil(schedule.seats)).rev() {
            let size = waiting.len().div_ceil(groups_left);
            groups.push(self.take_group(&mut waiting, size));
        }
        while self.swap_to_avoid_a_repeat(&mut groups) {}

        groups.extend(bye.map(|entrant| vec![entrant]));
        for group in &mut groups {
            group.sort_unstable();
        }
        groups
    }

    /// Takes the best entrant that is `waiting`, and then the best that the group has met least.
    fn take_group(&self, waiting: &mut Vec<usize>, size: usize) -> Group {
        let mut group = Group::new();
        for _ in 0..size {
            let earlier_meetings = |&position: &usize| -> u32 {
                group.iter().map(|&member| self.meetings[member][waiting[position]]).sum()
            };
            let Some(position) = (0..waiting.len()).min_by_key(earlier_meetings) else { break };
            group.push(waiting.remove(position));
        }
        group
    }

    /// The last groups get whoever is left over, who may have met before. This makes one swap that
    /// lessens the repeats, with a group as near as possible, and says whether there was one.
    fn swap_to_avoid_a_repeat(&self, groups: &mut [Group]) -> bool {
        for own in (0..groups.len()).rev() {
            if self.repeats(&groups[own]) == 0 {
                continue;
            }
            let mut others: Vec<usize> = (0..groups.len()).filter(|&other| other != own).collect();
            others.sort_by_key(|other| other.abs_diff(own));
            for other in others {
                let [first, second] = groups.get_disjoint_mut([own, other]).expect("they differ");
                if self.swap_members(first, second) {
                    return true;
                }
            }
        }
        false
    }

    /// Swaps a member of `first` with one of `second`, if any such swap lessens their repeats.
    fn swap_members(&self, first: &mut Group, second: &mut Group) -> bool {
        let repeats_before = self.repeats(first) + self.repeats(second);
        for in_first in 0..first.len() {
            for in_second in (0..second.len()).rev() {
                std::mem::swap(&mut first[in_first], &mut second[in_second]);
                if self.repeats(first) + self.repeats(second) < repeats_before {
                    return true;
                }
                std::mem::swap(&mut first[in_first], &mut second[in_second]);
            }
        }
        false
    }

    /// How often the members of `group` have met each other before.
    fn repeats(&self, group: &Group) -> u32 {
        pairs(group).map(|(first, second)| self.meetings[first][second]).sum()
    }
}

fn pairs(members: &[usize]) -> impl Iterator<Item = (usize, usize)> {
    let with_earlier =
        move |index: usize| members[..index].iter().map(move |&one| (one, members[index]));
    (0..members.len()).flat_map(with_earlier)
}
