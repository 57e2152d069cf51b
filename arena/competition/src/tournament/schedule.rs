//! Who meets whom. A table is a list of entrants, by the order in which they came.

use std::collections::BTreeSet;

pub(super) type Table = Vec<usize>;

/// Everyone meets everyone. The tables of the `founders` do not depend on who came later.
pub(super) fn round_robin(founders: usize, entrants: usize, seats: usize) -> Vec<Table> {
    let late = (founders..entrants)
        .flat_map(|newcomer| against(newcomer, &Vec::from_iter(0..newcomer), seats));
    cyclic(founders, seats).into_iter().chain(late).collect()
}

/// The first entrant meets everyone.
pub(super) fn gauntlet(founders: usize, entrants: usize, seats: usize) -> Vec<Table> {
    let with_others = |newcomer: usize| {
        [0, newcomer].into_iter().chain((1..newcomer).rev()).take(seats).collect()
    };
    against(0, &Vec::from_iter(1..founders), seats)
        .into_iter()
        .chain((founders..entrants).map(with_others))
        .collect()
}

/// One round of an elimination. Seeds snake across the tables, so the best meet last and get the byes.
pub(super) fn bracket(remaining: &[usize], seats: usize) -> Vec<Table> {
    let mut tables = vec![Table::new(); remaining.len().div_ceil(seats)];
    let count = tables.len();
    for (seed, &entrant) in remaining.iter().enumerate() {
        tables[if (seed / count).is_multiple_of(2) {
            seed % count
        } else {
            count - 1 - seed % count
        }]
        .push(entrant);
    }
    tables
}

/// StandingTables at which `one` meets each of `others` equally often.
fn against(one: usize, others: &[usize], seats: usize) -> Vec<Table> {
    let company = (seats - 1).min(others.len());
    let stride = if others.len().is_multiple_of(company) { company } else { 1 };
    let table = |first| {
        std::iter::once(one)
            .chain(others.iter().copied().cycle().skip(first).take(company))
            .collect()
    };
    (0..others.len()).step_by(stride).map(table).collect()
}

/// A cyclic design: a few base tables, each turned through every position of a circle of entrants.
/// So all play equally often, and two meet if a base table has two seats as far apart as they are.
fn cyclic(entrants: usize, seats: usize) -> Vec<Table> {
    let distance = |a: usize, b: usize| a.abs_diff(b).min(entrants - a.abs_diff(b));
    let (mut met, mut tables) = (vec![0_u64; entrants / 2 + 1], BTreeSet::new());
    while let Some(unmet) = (1..met.len()).find(|&distance| met[distance] == 0) {
        let mut base = vec![0, unmet];
        met[unmet] += 1;
        while base.len() < seats.min(entrants) {
            let repeats = |&next: &usize| {
                let distances: Vec<usize> =
                    base.iter().map(|&other| distance(next, other)).collect();
                let count = |index: usize| {
                    met[distances[index]]
                        + distances[..index].iter().filter(|&&d| d == distances[index]).count()
                            as u64
                };
                (0..distances.len()).map(|index| count(index).pow(2)).sum::<u64>()
            };
            let Some(next) = (0..entrants).filter(|next| !base.contains(next)).min_by_key(repeats)
            else {
                break;
            };
            base.iter().for_each(|&other| met[distance(next, other)] += 1);
            base.push(next);
        }
        tables.extend(
            (0..entrants).map(|turn| {
                base.iter().map(|seat| (seat + turn) % entrants).collect::<BTreeSet<_>>()
            }),
        );
    }
    tables.into_iter().map(Table::from_iter).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn meetings(tables: &[Table], a: usize, b: usize) -> usize {
        tables.iter().filter(|table| table.contains(&a) && table.contains(&b)).count()
    }

    #[test]
    fn all_play_equally_often_and_every_pair_meets() {
        for (entrants, seats) in (2..=40).flat_map(|entrants| [(entrants, 2), (entrants, 4)]) {
            let tables = round_robin(entrants, entrants, seats);
            assert!(tables.iter().all(|table| table.len() == seats.min(entrants)));
            for (a, b) in (0..entrants).flat_map(|a| (0..a).map(move |b| (a, b))) {
                assert_eq!(meetings(&tables, a, a), meetings(&tables, b, b));
                assert!(
                    (1..=seats / 2 + seats - 2).contains(&meetings(&tables, a, b)),
                    "{a} and {b} of {entrants}"
                );
            }
        }
    }

    #[test]
    fn a_late_entrant_adds_only_tables_of_its_own() {
        for (schedule, seats) in
            [round_robin, gauntlet].into_iter().flat_map(|schedule| [(schedule, 2), (schedule, 4)])
        {
            let (before, after) = (schedule(9, 9, seats), schedule(9, 10, seats));
            let added = after.strip_prefix(before.as_slice()).unwrap();
            assert!(added.iter().all(|table| table.contains(&9) && table.len() == seats));
            assert!(meetings(added, 0, 9) > 0);
        }
    }

    #[test]
    fn the_top_seed_gets_the_bye() {
        assert_eq!(bracket(&[0, 1, 2, 3, 4], 2), [vec![0], vec![1, 4], vec![2, 3]]);
    }
}
