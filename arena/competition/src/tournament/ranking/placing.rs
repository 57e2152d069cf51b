//! Puts entrants in order, by one criterion after another.

use std::cmp::Ordering;

use super::scoring::{Scoring, TieBreak};
use super::totals::{HeadToHead, POINTS_PRECISION, Totals, round};

/// Where one entrant stands.
#[derive(Clone)]
pub(in crate::tournament) struct Place {
    pub entrant: usize,
    /// From 1. Entrants that nothing separates share a rank.
    pub rank: usize,
    pub points: f64,
    /// Its value for each of the scoring's tie-breaks.
    pub tie_breaks: Vec<f64>,
    /// Its value for each criterion so far, the most important first.
    criteria: Vec<f64>,
}

/// The entrants of `totals`, the best first. One with a higher `stage_reached` is always ahead.
/// Those that share a rank are in the order in which they joined.
pub(in crate::tournament) fn place(
    totals: &Totals,
    scoring: &Scoring,
    stage_reached: &dyn Fn(usize) -> u32,
) -> Vec<Place> {
    let mut places = Vec::new();
    for (&entrant, total) in &totals.entrants {
        let points = total.points();
        let strength = if scoring.tie_breaks.is_some() { points } else { total.elo.value };
        let criteria = vec![stage_reached(entrant).into(), strength];
        places.push(Place { entrant, rank: 0, points, tie_breaks: Vec::new(), criteria });
    }
    places.sort_by(best_first);

    for &tie_break in scoring.tie_breaks.iter().flatten() {
        for tied in places.chunk_by_mut(are_tied) {
            break_tie(tied, tie_break, totals);
        }
    }

    let mut rank = 1;
    for tied in places.chunk_by_mut(are_tied) {
        for place in &mut *tied {
            place.rank = rank;
        }
        rank += tied.len();
    }
    places
}

fn best_first(left: &Place, right: &Place) -> Ordering {
    right.criteria.partial_cmp(&left.criteria).unwrap_or(Ordering::Equal)
}

fn are_tied(left: &Place, right: &Place) -> bool {
    left.criteria == right.criteria
}

/// Orders entrants that every earlier criterion has left `tied`.
fn break_tie(tied: &mut [Place], tie_break: TieBreak, totals: &Totals) {
    let tied_entrants: Vec<usize> = tied.iter().map(|place| place.entrant).collect();
    for place in &mut *tied {
        let value = tie_break_value(tie_break, place.entrant, &tied_entrants, totals);
        let value = round(value, POINTS_PRECISION);
        place.tie_breaks.push(value);
        place.criteria.push(value);
    }
    tied.sort_by(best_first);
}

fn tie_break_value(tie_break: TieBreak, entrant: usize, tied: &[usize], totals: &Totals) -> f64 {
    let own = &totals.entrants[&entrant];
    let opponents_points = |weight: fn(&HeadToHead) -> f64| -> f64 {
        let records = own.against.iter();
        records.map(|(opponent, record)| weight(record) * totals.entrants[opponent].points()).sum()
    };
    match tie_break {
        TieBreak::HeadToHead => {
            let records = tied.iter().filter_map(|opponent| own.against.get(opponent));
            records.map(|record| f64::from(record.ahead) - f64::from(record.behind)).sum()
        }
        TieBreak::Wins => own.tally.wins as f64,
        TieBreak::Buchholz => {
            opponents_points(|record| f64::from(record.ahead + record.level + record.behind))
        }
        TieBreak::SonnebornBerger => {
            opponents_points(|record| f64::from(record.ahead) + f64::from(record.level) / 2.0)
        }
        TieBreak::Rating => own.elo.value,
    }
}

#[cfg(test)]
mod tests {
    use turnwire_referee::{ScheduledGame, Score};
    use turnwire_store::{SeatResult, TournamentResults};

    use super::super::scoring::Points;
    use super::*;

    const MEMBERS: [(usize, &str); 4] = [(0, "a"), (1, "b"), (2, "c"), (3, "d")];
    const FOOTBALL: Points = Points { win: 3.0, draw: 1.0, loss: 0.0 };

    /// Each entrant's name, rank, points and tie-breaks after games such as `a>b` and `a=b`.
    fn table(games: &str, points: Option<Points>, tie_breaks: &[TieBreak]) -> Vec<String> {
        let mut scheduled = Vec::new();
        let mut results = TournamentResults::new();
        for game in games.split(' ') {
            let scores =
                if &game[1..2] == ">" { [Score::Win, Score::Loss] } else { [Score::Draw; 2] };
            let seats = [&game[..1], &game[2..]]
                .into_iter()
                .zip(scores)
                .map(|(player, score)| SeatResult::new(scheduled.len() as i64, player, score));
            results.insert(game.into(), seats.collect());
            scheduled.push(ScheduledGame {
                label: game.into(),
                players: vec![],
                seed: 0,
                opening_index: 0,
                engine_seed: 0,
            });
        }

        let scoring = Scoring { points, tie_breaks: Some(tie_breaks.to_vec()) };
        let totals = Totals::new(&MEMBERS, &scheduled, &results, &scoring);
        let describe = |place: Place| {
            let (_, name) = MEMBERS[place.entrant];
            format!("{} {name} {} {:?}", place.rank, place.points, place.tie_breaks)
        };
        place(&totals, &scoring, &|_| 0).into_iter().map(describe).collect()
    }

    #[test]
    fn head_to_head_counts_only_the_games_among_the_tied() {
        let table = table("b>a a>c a>d b>c d>b c>d", None, &[TieBreak::HeadToHead]);
        assert_eq!(table, ["1 b 2 [1.0]", "2 a 2 [-1.0]", "3 c 1 [1.0]", "4 d 1 [-1.0]"]);
    }

    #[test]
    fn three_that_beat_each_other_in_a_circle_share_a_rank() {
        let table = table("a>b b>c c>a a>d b>d c>d", None, &[TieBreak::HeadToHead]);
        assert_eq!(table, ["1 a 2 [0.0]", "1 b 2 [0.0]", "1 c 2 [0.0]", "4 d 0 [0.0]"]);
    }

    #[test]
    fn three_points_for_a_win_put_a_win_and_a_loss_above_two_draws() {
        let games = "a=c a=d b>c d>b";
        assert_eq!(table(games, None, &[])[1..3], ["2 a 1 []", "2 b 1 []"]);
        assert_eq!(table(games, Some(FOOTBALL), &[])[1..3], ["2 b 3 []", "3 a 2 []"]);
    }

    #[test]
    fn the_opponents_points_are_added_up() {
        let tie_breaks = [TieBreak::Buchholz, TieBreak::SonnebornBerger, TieBreak::Wins];
        assert_eq!(
            table("a=c a=d b>c d>b", None, &tie_breaks),
            [
                "1 d 1.5 [2.0, 1.5, 1.0]",
                "2 a 1 [2.0, 1.0, 0.0]",
                "3 b 1 [2.0, 0.5, 1.0]",
                "4 c 0.5 [2.0, 0.5, 0.0]"
            ]
        );
    }
}
