//! The part of a schedule that the results so far decide.

use turnwire_referee::ScheduledGame;
use turnwire_store::TournamentResults;

use super::elimination::Bracket;
use super::meeting::{Meeting, games_of};
use super::pairing;
use super::plan::Schedule;
use super::pools::{self, PoolPlaces};
use super::sides::Sides;
use super::swiss::{self, SwissRounds};
use crate::tournament::format::Format;

/// The games that are known so far. In a format with rounds, the rest depend on their results.
pub(in crate::tournament) struct KnownGames {
    /// The games, whether they have been played or not.
    pub games: Vec<ScheduledGame>,
    pub stages: Stages,
}

/// What has happened in the rounds so far.
pub(in crate::tournament) enum Stages {
    /// The format has no rounds.
    Single,
    /// How many rounds of an elimination each entrant has won.
    RoundsWon(Vec<u32>),
    Swiss(SwissRounds),
    Pools(PoolPlaces),
}

pub(in crate::tournament) fn known_games(
    schedule: &Schedule,
    results: &TournamentResults,
) -> KnownGames {
    match schedule.format {
        Format::RoundRobin | Format::Gauntlet => {
            let games = games_of(&meetings_without_rounds(schedule), schedule);
            KnownGames { games, stages: Stages::Single }
        }
        Format::SingleElimination => {
            let Bracket { games, rounds_won } = Bracket::new(schedule, results);
            KnownGames { games, stages: Stages::RoundsWon(rounds_won) }
        }
        Format::Swiss => {
            let (games, rounds) = swiss::games_and_rounds(schedule, results);
            KnownGames { games, stages: Stages::Swiss(rounds) }
        }
        Format::Pools => {
            let (games, places) = pools::games_and_places(schedule, results);
            KnownGames { games, stages: Stages::Pools(places) }
        }
    }
}

/// The meetings of a gauntlet, or else of a round robin. Those of the initial entrants come first.
pub(super) fn meetings_without_rounds(schedule: &Schedule) -> Vec<Meeting> {
    let mut sides = Sides::new(schedule);
    let initial = schedule.initial_entrants;
    if schedule.format == Format::Gauntlet {
        let groups = pairing::gauntlet(initial, schedule.entrants.len(), schedule.seats);
        return groups.into_iter().map(|group| sides.meeting(0, group)).collect();
    }
    sides.round_robin(0, &schedule.everyone(), initial)
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use rand::RngExt;
    use turnwire_core::seeded;
    use turnwire_referee::Score;
    use turnwire_store::SeatResult;

    use super::super::plan::Status;
    use super::*;
    use crate::tournament::seed::Seed;

    const FORMATS: [Format; 5] = [
        Format::RoundRobin,
        Format::Gauntlet,
        Format::SingleElimination,
        Format::Swiss,
        Format::Pools,
    ];

    fn members(game: &ScheduledGame) -> Vec<usize> {
        let mut members: Vec<usize> = game.players.iter().flatten().copied().collect();
        members.sort_unstable();
        members
    }

    /// Plays to the end. `winner` gets a game's members, in the order of their numbers.
    fn play(
        schedule: &mut Schedule,
        results: &mut TournamentResults,
        mut winner: impl FnMut(&[usize]) -> usize,
    ) -> KnownGames {
        loop {
            let known = known_games(schedule, results);
            if let Stages::Swiss(rounds) = &known.stages {
                schedule.drawn_rounds.extend(rounds.new_round.clone());
            }
            let played_before = results.len();
            for game in &known.games {
                let members = members(game);
                let winner = winner(&members);
                let seats = members.iter().map(|&member| {
                    let score = if member == winner { Score::Win } else { Score::Loss };
                    SeatResult::new(0, &member.to_string(), score)
                });
                results.entry(game.label.clone()).or_insert_with(|| seats.collect());
            }
            if results.len() == played_before {
                return known;
            }
        }
    }

    fn last_wins(members: &[usize]) -> usize {
        members[members.len() - 1]
    }

    /// The largest gap between how often an entrant has one seat and how often it has another.
    fn imbalance(schedule: &mut Schedule) -> usize {
        let games = play(schedule, &mut TournamentResults::new(), last_wins).games;
        let gap = |entrant: usize| {
            let in_seat = |seat: usize| {
                games.iter().filter(|game| game.players[seat] == Some(entrant)).count()
            };
            let counts: Vec<usize> = (0..schedule.seats).map(in_seat).collect();
            counts.iter().max().unwrap() - counts.iter().min().unwrap()
        };
        schedule.everyone().into_iter().map(gap).max().unwrap()
    }

    #[test]
    fn sides_are_balanced_over_the_whole_schedule() {
        for entrants in 2..=24 {
            for (seats, games) in [(2, 1), (2, 3), (4, 1)] {
                for format in [Format::RoundRobin, Format::Gauntlet] {
                    let mut schedule = Schedule::example(format, entrants, seats);
                    schedule.games_per_group = games;
                    let allowed = seats / 2;
                    assert!(imbalance(&mut schedule) <= allowed, "{format:?} {entrants} {seats}");
                }
            }
            let mut with_late_entrants = Schedule::example(Format::RoundRobin, entrants, 2);
            with_late_entrants.initial_entrants = 2.max(entrants / 2);
            assert!(imbalance(&mut with_late_entrants) <= 2, "{entrants}");
        }
    }

    #[test]
    fn a_tournament_of_an_earlier_release_keeps_its_sides() {
        let mut schedule = Schedule::example(Format::RoundRobin, 5, 2);
        schedule.balances_sides = false;
        let games = known_games(&schedule, &TournamentResults::new()).games;
        assert!(games.iter().all(|game| game.players[0] < game.players[1]));
    }

    #[test]
    fn more_games_leave_the_earlier_ones_as_they_were() {
        let mut schedule = Schedule::example(Format::RoundRobin, 7, 4);
        let describe = |schedule: &Schedule| -> Vec<String> {
            let games = known_games(schedule, &TournamentResults::new()).games;
            games.iter().map(|game| format!("{game:?}")).collect()
        };
        let before = describe(&schedule);
        schedule.games_per_group = 6;
        assert!(describe(&schedule).starts_with(&before));
    }

    #[test]
    fn a_swiss_tournament_repeats_no_pairing_and_no_bye() {
        let mut random = seeded(1);
        for entrants in 12..=61 {
            let mut schedule = Schedule::example(Format::Swiss, entrants, 2);
            let winner = |members: &[usize]| members[random.random_range(0..2)];
            let known = play(&mut schedule, &mut TournamentResults::new(), winner);
            let pairs: HashSet<Vec<usize>> = known.games.iter().map(members).collect();
            assert_eq!(pairs.len(), entrants / 2 * schedule.rounds, "{entrants}");

            let Stages::Swiss(rounds) = known.stages else { panic!("it is Swiss") };
            let with_a_bye = rounds.byes.iter().filter(|&&byes| byes > 0).count();
            assert_eq!(with_a_bye, entrants % 2 * schedule.rounds);
        }
    }

    #[test]
    fn the_winners_of_a_swiss_round_meet_in_the_next() {
        let mut schedule = Schedule::example(Format::Swiss, 8, 2);
        play(&mut schedule, &mut TournamentResults::new(), last_wins);
        assert_eq!(schedule.drawn_rounds[1], [[1, 3], [5, 7], [0, 2], [4, 6]]);
        assert_eq!(schedule.drawn_rounds[2][0], [3, 7]);
    }

    #[test]
    fn the_best_of_each_pool_play_the_final() {
        let mut schedule = Schedule::example(Format::Pools, 12, 2);
        let known = play(&mut schedule, &mut TournamentResults::new(), last_wins);
        let Stages::Pools(places) = known.stages else { panic!("it has pools") };
        let finalists: Vec<usize> = places.finalists.iter().map(|place| place.entrant).collect();
        assert_eq!(finalists, [11, 10, 9, 8, 7, 6]);
        assert_eq!(known.games.len(), 3 * 6 + 15);
    }

    #[test]
    fn no_game_of_an_entrant_that_has_left_counts_in_any_format() {
        let mut random = seeded(2);
        for format in FORMATS {
            for trial in 0..40 {
                let entrants = random.random_range(6..14);
                let mut schedule = Schedule::example(format, entrants, [2, 4][trial % 2]);
                let mut results = TournamentResults::new();
                play(&mut schedule, &mut results, last_wins);

                // Up to all of them leave.
                for _ in 0..trial {
                    schedule.entrants[random.random_range(0..entrants)].status = Status::Withdrawn;
                }
                for game in play(&mut schedule, &mut results, last_wins).games {
                    let seats = &results[&game.label];
                    assert!(seats.len() > 1);
                    assert!(
                        seats.iter().all(|seat| schedule.is_playing(seat.player.parse().unwrap()))
                    );
                }
            }
        }
    }

    #[test]
    fn under_a_secret_seed_a_new_version_gets_new_dice() {
        let mut schedule = Schedule::example(Format::RoundRobin, 3, 2);
        schedule.seed = Seed::Secret(7);
        let before = known_games(&schedule, &TournamentResults::new()).games;
        schedule.entrants[2].version = Some("new".into());
        for (old, new) in before.iter().zip(known_games(&schedule, &TournamentResults::new()).games)
        {
            assert_eq!(old.seed != new.seed, new.players.contains(&Some(2)));
        }
    }
}
