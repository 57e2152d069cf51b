//! Splits a tournament's games into shares that different machines can play.

use std::fmt;
use std::num::NonZeroU32;
use std::str::FromStr;

use turnwire_referee::ScheduledGame;

use super::known_games::meetings_without_rounds;
use super::meeting::selected_games_of;
use super::plan::Schedule;

/// One of several equal shares of a tournament's games. It is written `I/N`, with I from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    index: u32,
    count: NonZeroU32,
}

/// Why some text is no [`Shard`].
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say it all")]
pub enum InvalidShard {
    #[error("a shard is I/N, such as 0/8 for the first of eight")]
    NotTwoNumbers,
    #[error("shards count from 0, so the last of {count} is {}/{count}", count.get() - 1)]
    PastTheLast { count: NonZeroU32 },
}

impl Shard {
    /// Into how many shares the games are split.
    pub fn count(self) -> u32 {
        self.count.get()
    }

    /// Tells its files from those of other shards.
    pub(in crate::tournament) fn file_name(self) -> String {
        format!("shard-{}-of-{}", self.index, self.count)
    }

    /// Its games, in a format that has no rounds.
    ///
    /// The games are dealt out in the order of the first run's schedule. A game's number in that
    /// order never changes, so more games, a late entrant or a leaver move none to another shard.
    pub(in crate::tournament) fn games(self, schedule: &Schedule) -> Vec<ScheduledGame> {
        let meetings = meetings_without_rounds(schedule);
        let is_initial = |group: &[usize]| group.iter().all(|&one| one < schedule.initial_entrants);
        let initial_meetings = meetings.iter().filter(|meeting| is_initial(&meeting.group)).count();

        selected_games_of(&meetings, schedule, |position, index| {
            let number = index * initial_meetings as u64 + position as u64;
            number % u64::from(self.count()) == u64::from(self.index)
        })
    }
}

impl FromStr for Shard {
    type Err = InvalidShard;

    fn from_str(text: &str) -> Result<Self, InvalidShard> {
        let (index, count) = text.split_once('/').ok_or(InvalidShard::NotTwoNumbers)?;
        let (Ok(index), Ok(count)) = (index.trim().parse(), count.trim().parse()) else {
            return Err(InvalidShard::NotTwoNumbers);
        };
        let shard = Self { index, count };
        if index < shard.count() { Ok(shard) } else { Err(InvalidShard::PastTheLast { count }) }
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use turnwire_store::TournamentResults;

    use super::*;
    use crate::tournament::format::Format;
    use crate::tournament::schedule::{Status, known_games};

    fn schedule(format: Format, entrants: usize, seats: usize) -> Schedule {
        Schedule { games_per_group: 3, ..Schedule::example(format, entrants, seats) }
    }

    /// The index of the shard that plays each label.
    fn shares(schedule: &Schedule, count: u32) -> HashMap<String, u32> {
        let mut shares = HashMap::new();
        for index in 0..count {
            let shard: Shard = format!("{index}/{count}").parse().unwrap();
            for game in shard.games(schedule) {
                assert_eq!(shares.insert(game.label, index), None, "two shards play one game");
            }
        }
        shares
    }

    fn cases() -> impl Iterator<Item = (Format, usize, usize, u32)> {
        let formats = [Format::RoundRobin, Format::Gauntlet];
        let sizes = [(2, 2), (7, 2), (12, 2), (3, 4), (9, 4)];
        formats.into_iter().flat_map(move |format| {
            let with_counts = move |(entrants, seats)| {
                [1, 2, 3, 8, 100].map(|count| (format, entrants, seats, count))
            };
            sizes.into_iter().flat_map(with_counts)
        })
    }

    #[test]
    fn the_shards_have_each_game_once_and_equally_many() {
        for (format, entrants, seats, count) in cases() {
            let schedule = schedule(format, entrants, seats);
            let shares = shares(&schedule, count);
            let all = known_games(&schedule, &TournamentResults::new()).games;
            assert_eq!(shares.len(), all.len());
            assert!(all.iter().all(|game| shares.contains_key(&game.label)));

            for index in 0..count {
                let size = shares.values().filter(|&&share| share == index).count();
                assert!(size.abs_diff(all.len() / count as usize) <= 1);
            }
        }
    }

    #[test]
    fn no_change_moves_a_game_to_another_shard() {
        for (format, entrants, seats, count) in cases() {
            let before = shares(&schedule(format, entrants, seats), count);
            let mut later = schedule(format, entrants + 2, seats);
            later.initial_entrants = entrants;
            later.games_per_group += 3;
            later.entrants[1].status = Status::Withdrawn;

            for (label, index) in shares(&later, count) {
                assert!(before.get(&label).is_none_or(|&earlier| earlier == index), "{label}");
            }
        }
    }

    #[test]
    fn a_shard_counts_from_0() {
        assert_eq!(" 07 / 8".parse::<Shard>().unwrap().to_string(), "7/8");
        assert!("8/8".parse::<Shard>().unwrap_err().to_string().contains("is 7/8"));
        for text in ["", "3", "/8", "0/0", "-1/8", "1/2/3", "a/b", "0/99999999999"] {
            assert_eq!(text.parse::<Shard>(), Err(InvalidShard::NotTwoNumbers));
        }
    }
}
