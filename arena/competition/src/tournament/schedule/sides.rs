//! Chooses who sits where in each group's first game, so that everyone has each seat equally often.

use super::meeting::Meeting;
use super::pairing::{self, Group};
use super::plan::Schedule;

/// Counts the seats that have been given out so far.
pub(super) struct Sides {
    seats: usize,
    is_balanced: bool,
    /// For each entrant, how many first games it has in each seat.
    counts: Vec<Vec<u32>>,
}

impl Sides {
    pub fn new(schedule: &Schedule) -> Self {
        let counts = vec![vec![0; schedule.seats]; schedule.entrants.len()];
        Self { seats: schedule.seats, is_balanced: schedule.balances_sides, counts }
    }

    /// The meeting of `group`, turned so that its members get the seats that they have had least.
    pub fn meeting(&mut self, round: usize, group: Group) -> Meeting {
        self.choose_rotation(round, group, (0..self.seats).collect())
    }

    /// The meetings of a round robin among `members`, of which the first `initial` are those of the
    /// first run.
    pub fn round_robin(&mut self, round: usize, members: &[usize], initial: usize) -> Vec<Meeting> {
        let mut meetings = Vec::new();
        for positions in pairing::round_robin(initial, members.len(), self.seats) {
            let group = positions.iter().map(|&position| members[position]).collect();
            let is_in_circle = positions.iter().all(|&position| position < initial);
            meetings.push(if is_in_circle {
                self.choose_rotation(round, group, self.rotations_in_circle(&positions, initial))
            } else {
                self.meeting(round, group)
            });
        }
        meetings
    }

    /// The initial groups are a few shapes, each turned through a circle of entrants. If the same
    /// corner of a shape always has the first seat, every entrant has each seat once for that
    /// shape. That corner is the one from which the others are nearest. A symmetric shape has
    /// several.
    fn rotations_in_circle(&self, positions: &[usize], circle: usize) -> Vec<usize> {
        let distances_from = |corner: usize| -> Vec<usize> {
            let onwards = positions.iter().cycle().skip(corner).take(positions.len());
            onwards.map(|position| (position + circle - positions[corner]) % circle).collect()
        };
        let corners = 0..positions.len();
        let nearest = corners.clone().map(distances_from).min().unwrap_or_default();
        let first_corners = corners.filter(|&corner| distances_from(corner) == nearest);
        first_corners.map(|corner| (self.seats - corner) % self.seats).collect()
    }

    fn choose_rotation(&mut self, round: usize, group: Group, rotations: Vec<usize>) -> Meeting {
        if !self.is_balanced {
            return Meeting { round, group, first_rotation: 0 };
        }

        let earlier_uses = |&rotation: &usize| -> u32 {
            let seats = (rotation..).map(|seat| seat % self.seats);
            group.iter().zip(seats).map(|(&member, seat)| self.counts[member][seat]).sum()
        };
        let first_rotation = rotations.into_iter().min_by_key(earlier_uses).unwrap_or_default();
        for (position, &member) in group.iter().enumerate() {
            self.counts[member][(position + first_rotation) % self.seats] += 1;
        }
        Meeting { round, group, first_rotation }
    }
}
