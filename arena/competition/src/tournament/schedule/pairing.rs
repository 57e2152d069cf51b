//! Decides which entrants meet, in each format.
//!
//! The *initial* entrants are those of the first run. Their groups do not change when others join,
//! so their games still count.

use std::collections::BTreeSet;

/// The entrants that play some games together. There may be fewer of them than there are seats.
pub(in crate::tournament) type Group = Vec<usize>;

/// Groups in which everyone meets everyone.
pub(super) fn round_robin(initial_entrants: usize, entrants: usize, seats: usize) -> Vec<Group> {
    let mut groups = cyclic_design(initial_entrants, seats);
    for newcomer in initial_entrants..entrants {
        let earlier: Vec<usize> = (0..newcomer).collect();
        groups.extend(one_against_all(newcomer, &earlier, seats));
    }
    groups
}

/// Groups in which the first entrant meets everyone.
pub(super) fn gauntlet(initial_entrants: usize, entrants: usize, seats: usize) -> Vec<Group> {
    let opponents: Vec<usize> = (1..initial_entrants).collect();
    let mut groups = one_against_all(0, &opponents, seats);
    for newcomer in initial_entrants..entrants {
        // Those who joined just before the newcomer fill any other seats.
        let mut group = vec![0, newcomer];
        group.extend((1..newcomer).rev());
        group.truncate(seats);
        groups.push(group);
    }
    groups
}

/// Splits `entrants`, with the best first, into pools or into the groups of an elimination round.
///
/// They are dealt forwards, then backwards, and so on. That way the best meet last, and get the
/// byes.
pub(super) fn deal(entrants: &[usize], group_count: usize) -> Vec<Group> {
    let mut groups = vec![Group::new(); group_count];
    for (rank, &entrant) in entrants.iter().enumerate() {
        let is_forwards = (rank / group_count).is_multiple_of(2);
        let offset = rank % group_count;
        let index = if is_forwards { offset } else { group_count - 1 - offset };
        groups[index].push(entrant);
    }
    groups
}

/// Groups in which `entrant` meets each of `opponents` equally often.
fn one_against_all(entrant: usize, opponents: &[usize], seats: usize) -> Vec<Group> {
    let per_group = (seats - 1).min(opponents.len());
    // If the opponents do not divide evenly, the groups overlap: one starts at each opponent.
    let stride = if opponents.len().is_multiple_of(per_group) { per_group } else { 1 };

    let mut groups = Vec::new();
    for first in (0..opponents.len()).step_by(stride) {
        let mut group = vec![entrant];
        group.extend(opponents.iter().cycle().skip(first).take(per_group));
        groups.push(group);
    }
    groups
}

/// Groups in which every two entrants meet, and all play equally often.
///
/// Picture the entrants in a circle. Choose a *base group*, and turn it through every position of
/// the circle to get more groups. Two entrants then meet if two members of the base group are as
/// far apart as they are. So base groups are added until every distance occurs in one of them.
fn cyclic_design(entrants: usize, seats: usize) -> Vec<Group> {
    let mut circle = Circle::new(entrants);
    // A set, because turning a symmetric base group gives the same group more than once.
    let mut groups = BTreeSet::new();
    while let Some(distance) = circle.shortest_unused_distance() {
        let base = circle.add_base_group(distance, seats.min(entrants));
        for turn in 0..entrants {
            let mut group: Group = base.iter().map(|member| (member + turn) % entrants).collect();
            group.sort_unstable();
            groups.insert(group);
        }
    }
    groups.into_iter().collect()
}

/// The circle of entrants in [`cyclic_design`].
struct Circle {
    entrants: usize,
    /// For each distance, how many pairs in the base groups are that far apart.
    uses_by_distance: Vec<u64>,
}

impl Circle {
    fn new(entrants: usize) -> Self {
        Self { entrants, uses_by_distance: vec![0; entrants / 2 + 1] }
    }

    /// The distance between two entrants, by the shorter way round.
    fn distance(&self, first: usize, second: usize) -> usize {
        let one_way = first.abs_diff(second);
        one_way.min(self.entrants - one_way)
    }

    fn shortest_unused_distance(&self) -> Option<usize> {
        (1..self.uses_by_distance.len()).find(|&distance| self.uses_by_distance[distance] == 0)
    }

    /// Chooses a base group of `size` entrants, of which the first two are `distance` apart.
    fn add_base_group(&mut self, distance: usize, size: usize) -> Group {
        let mut base = vec![0, distance];
        self.uses_by_distance[distance] += 1;
        while base.len() < size {
            let candidates = (0..self.entrants).filter(|candidate| !base.contains(candidate));
            let best = candidates.min_by_key(|&candidate| self.repetition_cost(&base, candidate));
            let Some(new_member) = best else { break };

            for &member in &base {
                let distance = self.distance(new_member, member);
                self.uses_by_distance[distance] += 1;
            }
            base.push(new_member);
        }
        base
    }

    /// How much adding `candidate` to `base` would repeat distances. The squares make it cheaper
    /// to repeat several distances once than to repeat one several times.
    fn repetition_cost(&self, base: &[usize], candidate: usize) -> u64 {
        let mut cost = 0;
        let mut added_distances = Vec::new();
        for &member in base {
            let distance = self.distance(candidate, member);
            let added_uses = added_distances.iter().filter(|&&added| added == distance).count();
            let uses = self.uses_by_distance[distance] + added_uses as u64;
            cost += uses.pow(2);
            added_distances.push(distance);
        }
        cost
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// How many of the groups have all these members.
    fn count_with(groups: &[Group], members: &[usize]) -> usize {
        groups.iter().filter(|group| members.iter().all(|member| group.contains(member))).count()
    }

    #[test]
    fn all_play_equally_often_and_every_pair_meets() {
        for entrants in 2..=40 {
            assert_round_robin_is_fair(entrants, 2, 1);
            assert_round_robin_is_fair(entrants, 4, 4);
        }
    }

    fn assert_round_robin_is_fair(entrants: usize, seats: usize, max_meetings: usize) {
        let groups = round_robin(entrants, entrants, seats);
        assert!(groups.iter().all(|group| group.len() == seats.min(entrants)));
        for first in 0..entrants {
            assert_eq!(count_with(&groups, &[first]), count_with(&groups, &[0]));
            for second in 0..first {
                let meetings = count_with(&groups, &[first, second]);
                let is_fair = (1..=max_meetings).contains(&meetings);
                assert!(is_fair, "{first} and {second} of {entrants}");
            }
        }
    }

    #[test]
    fn a_late_entrant_adds_only_groups_of_its_own() {
        for make_groups in [round_robin, gauntlet] {
            for seats in [2, 4] {
                let before = make_groups(9, 9, seats);
                let after = make_groups(9, 10, seats);
                let added = after.strip_prefix(before.as_slice()).unwrap();
                assert!(added.iter().all(|group| group.contains(&9) && group.len() == seats));
                assert!(count_with(added, &[0, 9]) > 0);
            }
        }
    }

    #[test]
    fn the_best_entrant_gets_the_bye() {
        assert_eq!(deal(&[0, 1, 2, 3, 4], 3), [vec![0], vec![1, 4], vec![2, 3]]);
    }
}
