//! What the results of some games add up to, for each of their players.

use std::cmp::Ordering;
use std::collections::{BTreeMap, HashMap};

use serde::{Serialize, Serializer};
use turnwire_referee::ScheduledGame;
use turnwire_store::{SeatResult, TournamentResults};

use super::scoring::Scoring;
use crate::statistics::{Estimate, PlayerPoints, Ratings};
use crate::tally::Tally;

/// The sum of those games that have a result.
pub(in crate::tournament) struct Totals {
    /// By the entrant's number.
    pub entrants: BTreeMap<usize, EntrantTotal>,
    /// The games' numbers in the store.
    pub game_ids: Vec<i64>,
    pub distinct_games: u64,
    /// How many are draws for reaching the cap on a game's length.
    pub capped_games: u64,
}

/// One entrant's part of the [`Totals`].
pub(in crate::tournament) struct EntrantTotal {
    pub tally: Tally,
    unrounded_points: f64,
    pub elo: Estimate,
    /// The games that it forfeited, or that all of its opponents did.
    pub games_decided_by_forfeit: u64,
    /// How it did against each opponent that it has met, by that opponent's number.
    pub against: BTreeMap<usize, HeadToHead>,
}

/// How often one entrant finished behind, level with and ahead of another, in the games that both
/// played. Its JSON is an array of those three numbers.
#[derive(Clone, Copy, Debug, Default)]
pub struct HeadToHead {
    pub(super) behind: u32,
    pub(super) level: u32,
    pub(super) ahead: u32,
}

impl Serialize for HeadToHead {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        [self.behind, self.level, self.ahead].serialize(serializer)
    }
}

impl EntrantTotal {
    pub fn points(&self) -> f64 {
        round(self.unrounded_points, POINTS_PRECISION)
    }

    /// Adds points that no game gave, such as those for a bye.
    pub fn add_points(&mut self, points: f64) {
        self.unrounded_points += points;
    }
}

/// Adds up results. Its lists have one item for each member.
struct Adder<'a> {
    members: &'a [(usize, &'a str)],
    member_by_name: HashMap<&'a str, usize>,
    scoring: &'a Scoring,
    tallies: Vec<Tally>,
    points: Vec<f64>,
    games_decided_by_forfeit: Vec<u64>,
    against: Vec<BTreeMap<usize, HeadToHead>>,
    ratings: Ratings,
}

impl Totals {
    /// Adds up the results of `games` for the `members`, each of which is a number and a name.
    pub fn new(
        members: &[(usize, &str)],
        games: &[ScheduledGame],
        results: &TournamentResults,
        scoring: &Scoring,
    ) -> Self {
        let mut adder = Adder::new(members, scoring);
        let mut game_ids = Vec::new();
        let mut capped_games = 0;
        for seats in games.iter().filter_map(|game| results.get(&game.label)) {
            adder.add_game(seats);
            game_ids.extend(seats.first().map(|seat| seat.game_id));
            capped_games += u64::from(seats.iter().any(|seat| seat.is_capped));
        }
        let distinct_games = adder.ratings.distinct_games();
        Self { entrants: adder.finish(), game_ids, distinct_games, capped_games }
    }
}

impl<'a> Adder<'a> {
    fn new(members: &'a [(usize, &'a str)], scoring: &'a Scoring) -> Self {
        let names = members.iter().map(|&(_, name)| name);
        Self {
            members,
            member_by_name: names.clone().zip(0..).collect(),
            scoring,
            tallies: names.map(Tally::new).collect(),
            points: vec![0.0; members.len()],
            games_decided_by_forfeit: vec![0; members.len()],
            against: vec![BTreeMap::new(); members.len()],
            ratings: Ratings::new(members.len()),
        }
    }

    fn add_game(&mut self, seats: &[SeatResult]) {
        let forfeits = seats.iter().filter(|seat| seat.forfeit_kind.is_some()).count();
        let mut game = Vec::with_capacity(seats.len());
        for seat in seats {
            let Some(&player) = self.member_by_name.get(seat.player.as_str()) else { continue };
            self.tallies[player].add(seat.score, seat.forfeit_kind, seat.thinking);
            if seat.forfeit_kind.is_some() || forfeits + 1 == seats.len() {
                self.games_decided_by_forfeit[player] += 1;
            }
            self.points[player] += self.scoring.points(seat.score, seats.len());
            // Ratings do not depend on what the tournament gives for a win.
            game.push(PlayerPoints { player, points: seat.score.points(seats.len()) });
        }
        self.ratings.add_game(&game, seats.first().map_or(0, |seat| seat.moves_hash));
        self.add_head_to_head(&game);
    }

    fn add_head_to_head(&mut self, game: &[PlayerPoints]) {
        for own in game {
            for opponent in game.iter().filter(|other| other.player != own.player) {
                let (opponents_number, _) = self.members[opponent.player];
                let record = self.against[own.player].entry(opponents_number).or_default();
                match own.points.total_cmp(&opponent.points) {
                    Ordering::Less => record.behind += 1,
                    Ordering::Equal => record.level += 1,
                    Ordering::Greater => record.ahead += 1,
                }
            }
        }
    }

    fn finish(mut self) -> BTreeMap<usize, EntrantTotal> {
        let mut entrants = BTreeMap::new();
        for (member, elo) in self.ratings.estimates().into_iter().enumerate() {
            let total = EntrantTotal {
                tally: std::mem::take(&mut self.tallies[member]),
                unrounded_points: self.points[member],
                elo: elo.map(|elo| round(elo, ELO_PRECISION)),
                games_decided_by_forfeit: self.games_decided_by_forfeit[member],
                against: std::mem::take(&mut self.against[member]),
            };
            let (number, _) = self.members[member];
            entrants.insert(number, total);
        }
        entrants
    }
}

const ELO_PRECISION: f64 = 10.0;
pub(super) const POINTS_PRECISION: f64 = 1e6;

/// Rounds to a multiple of `1 / precision`, so that noise in the last digits cannot break a tie.
pub(super) fn round(value: f64, precision: f64) -> f64 {
    // Adding 0 turns -0 into 0.
    (value * precision).round() / precision + 0.0
}
