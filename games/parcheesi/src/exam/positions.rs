//! A position for each rule. Each leaves little choice, so that a player which does not know the
//! rule cannot pass by luck.

use turnwire_core::ShowsRule;

use crate::Color::{Blue, Green, Red, Yellow};
use crate::{Color, IllegalTurn, Move, Parcheesi, Place, Situation, Turn};

/// A name, the mover and its dice, on the opening board.
pub(super) const OPENINGS: [(&str, Color, &[u8]); 4] = [
    ("passing with no entering roll", Green, &[3, 4]),
    ("entering with a 5", Green, &[5, 3]),
    ("entering with 1 and 4", Red, &[1, 4]),
    ("entering with 2 and 3", Blue, &[3, 2]),
];

/// A board that cannot follow `start-game`, and the turns of a real game that show the same rule.
pub(super) struct SetUp {
    pub name: &'static str,
    pub board: &'static str,
    pub roll: (Color, &'static [u8]),
    pub shown_by: ShowsRule<Parcheesi>,
}

pub(super) const SET_UPS: [SetUp; 16] = [
    SetUp {
        name: "a blockade stops entering",
        board: "56,56,S,S/S,S,S,S/S,S,S,S/S,S,S,S",
        roll: (Yellow, &[5, 6]),
        shown_by: |situation, _| {
            let mut entries = situation.color.pawns().into_iter().map(Move::Enter);
            entries.any(|step| matches!(situation.play(&[step]), Err(IllegalTurn::Blockade { .. })))
        },
    },
    SetUp {
        name: "entering bops, even on a safety",
        board: "22,S,S,S/S,H,H,H/S,S,S,S/S,S,S,S",
        roll: (Red, &[1, 4]),
        shown_by: |&Situation { board, color, .. }, turn| {
            let mut opponents = color.opponents().into_iter().flat_map(Color::pawns);
            let is_taken = opponents.any(|pawn| board.place(pawn) == Place::Ring(color.entry()));
            is_taken && matches!(turn.first(), Some(Move::Enter(_)))
        },
    },
    SetUp {
        name: "both dice must be played",
        board: "10,S,S,S/S,S,S,S/S,S,S,S/S,S,S,S",
        roll: (Green, &[3, 6]),
        shown_by: |_, turn| turn.len() >= 2,
    },
    SetUp {
        name: "the ring goes on from 67 to 0",
        board: "S,S,S,S/S,S,S,S/S,S,S,S/66,S,S,S",
        roll: (Yellow, &[4, 6]),
        shown_by: |situation, turn| {
            moves_a_pawn(
                situation,
                turn,
                |from, to| matches!((from, to), (Place::Ring(from), Place::Ring(to)) if to < from),
            )
        },
    },
    SetUp {
        name: "a bop earns 20",
        board: "23,S,S,S/26,27,S,S/S,S,S,S/S,S,S,S",
        roll: (Green, &[3, 4]),
        shown_by: |_, turn| turn.iter().any(|step| step.distance() == Some(20)),
    },
    SetUp {
        name: "a safety cannot be bopped",
        board: "9,S,S,S/S,S,S,S/S,S,S,S/12,15,15,S",
        roll: (Green, &[3, 6]),
        shown_by: |situation, _| {
            broken_rules(situation).any(|rule| matches!(rule, IllegalTurn::Safety { .. }))
        },
    },
    SetUp {
        name: "an opponent's blockade cannot be passed",
        board: "30,S,S,S/32,32,S,S/S,S,S,S/S,S,S,S",
        roll: (Green, &[3, 4]),
        shown_by: |situation, _| blockades(situation).any(|(owner, _)| owner != situation.color),
    },
    SetUp {
        name: "one's own blockade cannot be passed",
        board: "30,32,32,S/S,S,S,S/33,33,S,S/S,S,S,S",
        roll: (Green, &[3, 4]),
        shown_by: |situation, _| blockades(situation).any(|(owner, _)| owner == situation.color),
    },
    SetUp {
        name: "a blockade cannot move together",
        board: "30,30,S,S/S,S,S,S/S,S,S,S/35,35,S,S",
        roll: (Green, &[3, 3]),
        shown_by: |situation, _| {
            let mut pairs = single_moves(situation)
                .flat_map(|first| single_moves(situation).map(move |second| [first, second]));
            pairs.any(|pair| matches!(situation.play(&pair), Err(IllegalTurn::BlockadeMoved(..))))
        },
    },
    SetUp {
        name: "turning into the home row",
        board: "S,S,S,S/15,S,S,S/S,S,S,S/S,S,S,S",
        roll: (Red, &[4, 3]),
        shown_by: |situation, turn| {
            moves_a_pawn(situation, turn, |from, to| {
                matches!((from, to), (Place::Ring(_), Place::Row(_)))
            })
        },
    },
    SetUp {
        name: "moving inside the home row",
        board: "S,S,S,S/S,S,S,S/r0,S,S,S/S,S,S,S",
        roll: (Blue, &[1, 2]),
        shown_by: |_, turn| turn.iter().any(|step| matches!(step, Move::Home { .. })),
    },
    SetUp {
        name: "home takes the exact count",
        board: "r4,S,S,S/S,S,S,S/S,S,S,S/S,S,S,S",
        roll: (Green, &[4, 6]),
        shown_by: |situation, _| {
            broken_rules(situation).any(|rule| matches!(rule, IllegalTurn::Overshoot { .. }))
        },
    },
    SetUp {
        name: "a blockade in the home row cannot be passed",
        board: "67,r0,r0,S/S,S,S,S/S,S,S,S/S,S,S,S",
        roll: (Green, &[4, 6]),
        shown_by: |situation, _| {
            blockades(situation).any(|(_, place)| matches!(place, Place::Row(_)))
        },
    },
    SetUp {
        name: "going home earns 10",
        board: "r1,23,H,S/S,S,S,S/S,S,S,S/29,S,S,S",
        roll: (Green, &[6, 4]),
        shown_by: |_, turn| turn.iter().any(|step| step.distance() == Some(10)),
    },
    SetUp {
        name: "a double's undersides count",
        board: "10,40,H,H/S,S,S,S/S,S,S,S/S,S,S,S",
        roll: (Green, &[2, 2, 5, 5]),
        shown_by: |situation, turn| situation.dice.faces().len() == 4 && turn.len() >= 4,
    },
    SetUp {
        name: "the last pawn goes home",
        board: "S,S,S,S/S,S,S,S/S,S,S,S/H,H,H,r4",
        roll: (Yellow, &[3, 6]),
        shown_by: |situation, turn| {
            situation.play(turn).is_ok_and(|played| played.board.has_won(situation.color))
        },
    },
];

/// Whether `turn` takes a pawn between two places that `are_wanted`.
fn moves_a_pawn(situation: &Situation, turn: &Turn, are_wanted: fn(Place, Place) -> bool) -> bool {
    let Ok(played) = situation.play(turn) else { return false };
    let mut pawns = situation.color.pawns().into_iter();
    pawns.any(|pawn| are_wanted(situation.board.place(pawn), played.board.place(pawn)))
}

/// Each of the mover's pawns with each die, legal or not.
fn single_moves(situation: &Situation) -> impl Iterator<Item = Move> {
    situation.color.pawns().into_iter().flat_map(|pawn| {
        let place = situation.board.place(pawn);
        situation.dice.faces().iter().map(move |&die| Move::from(pawn, place, die))
    })
}

fn broken_rules(situation: &Situation) -> impl Iterator<Item = IllegalTurn> {
    single_moves(situation).filter_map(|step| situation.play(&[step]).err())
}

/// The owner and the place of each blockade that is in the way of a move.
fn blockades(situation: &Situation) -> impl Iterator<Item = (Color, Place)> {
    broken_rules(situation).filter_map(|rule| match rule {
        IllegalTurn::Blockade { owner, place, .. } => Some((owner, place)),
        _ => None,
    })
}
