//! Finds illegal moves, to test whether an administrator refuses them.

use crate::{Direction, IllegalMove, Move, Play, Situation, Worker};

const TAKEN_SQUARE: &str = "placing on a square that is taken";
const OPPONENTS_WORKER: &str = "moving the opponent's worker";
const OFF_THE_BOARD: &str = "going off the board";
const ONTO_A_WORKER: &str = "moving or building onto a worker";
const ONTO_A_DOME: &str = "moving or building onto a dome";
const TOO_HIGH: &str = "climbing two levels";
const MISSING_BUILD: &str = "leaving out the build";

/// The name of each kind of illegal move that is tested.
pub(crate) const KINDS: &[&str] = &[
    TAKEN_SQUARE,
    OPPONENTS_WORKER,
    OFF_THE_BOARD,
    ONTO_A_WORKER,
    ONTO_A_DOME,
    TOO_HIGH,
    MISSING_BUILD,
];

/// The illegal moves in `situation` that are of one of the [`KINDS`], each after its kind.
pub(crate) fn with_kinds(situation: &Situation) -> Vec<(&'static str, Move)> {
    with_broken_rules(situation)
        .filter_map(|(illegal_move, rule)| Some((kind_of(rule)?, illegal_move)))
        .collect()
}

/// Each illegal play or placement that is worth trying, with the rule that it breaks.
pub(crate) fn with_broken_rules(
    situation: &Situation,
) -> impl Iterator<Item = (Move, IllegalMove)> {
    let candidates = match *situation {
        Situation::Place { taken: Some([taken, _]), .. } => {
            taken.neighbours().iter().map(|neighbour| Move::Place([taken, neighbour])).collect()
        }
        _ => all_plays(),
    };
    candidates.into_iter().filter_map(|candidate| {
        let rule = situation.judge(candidate).err()?;
        Some((candidate, rule))
    })
}

/// Every play that the protocol can express, legal or not.
fn all_plays() -> Vec<Move> {
    let mut plays = Vec::new();
    for worker in Worker::ALL {
        for step in Direction::ALL {
            for build in Direction::ALL {
                plays.push(Move::Play(Play { worker, step, build: Some(build) }));
            }
            plays.push(Move::Play(Play { worker, step, build: None }));
        }
    }
    plays
}

fn kind_of(rule: IllegalMove) -> Option<&'static str> {
    match rule {
        IllegalMove::Taken(_) => Some(TAKEN_SQUARE),
        IllegalMove::WrongColor { .. } => Some(OPPONENTS_WORKER),
        IllegalMove::OffBoard { .. } => Some(OFF_THE_BOARD),
        IllegalMove::Occupied { .. } => Some(ONTO_A_WORKER),
        IllegalMove::Dome { .. } => Some(ONTO_A_DOME),
        IllegalMove::TooHigh { .. } => Some(TOO_HIGH),
        IllegalMove::MissingBuild(_) => Some(MISSING_BUILD),
        IllegalMove::BuildAfterWin(_) | IllegalMove::NotStuck(_) | IllegalMove::WrongKind => None,
    }
}
