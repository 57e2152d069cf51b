//! A test position for each rule.
//!
//! Each leaves little choice, so that a player which does not know the rule cannot pass by luck.

use turnwire_core::ShowsRule;

use crate::Color::{Blue, Green, Red, Yellow};
use crate::remaining_dice::{BOP_BONUS, HOME_BONUS};
use crate::{Color, IllegalTurn, Move, Parcheesi, Place, Situation, Turn};

/// A first roll, on the opening board.
pub(super) struct OpeningRoll {
    /// The rule that it tests.
    pub name: &'static str,
    pub color: Color,
    pub dice: &'static [u8],
}

pub(super) const OPENING_ROLLS: [OpeningRoll; 4] = [
    OpeningRoll { name: "passing with no entering roll", color: Green, dice: &[3, 4] },
    OpeningRoll { name: "entering with a 5", color: Green, dice: &[5, 3] },
    OpeningRoll { name: "entering with 1 and 4", color: Red, dice: &[1, 4] },
    OpeningRoll { name: "entering with 2 and 3", color: Blue, dice: &[3, 2] },
];

/// A roll on a board that cannot come right after `start-game`.
pub(super) struct SetUpPosition {
    /// The rule that it tests.
    pub name: &'static str,
    pub board: &'static str,
    pub color: Color,
    pub dice: &'static [u8],
    /// Recognises the turns of a real game that show the same rule. A player that keeps track of
    /// the game may refuse this board, and is tested by those turns.
    pub shown_by: ShowsRule<Parcheesi>,
}

pub(super) const SET_UP_POSITIONS: [SetUpPosition; 16] = [
    SetUpPosition {
        name: "a blockade stops entering",
        board: "56,56,S,S/S,S,S,S/S,S,S,S/S,S,S,S",
        color: Yellow,
        dice: &[5, 6],
        shown_by: |situation, _| {
            let mut entries = situation.color.pawns().into_iter().map(Move::Enter);
            entries.any(|step| matches!(situation.play(&[step]), Err(IllegalTurn::Blockade { .. })))
        },
    },
    SetUpPosition {
        name: "entering bops, even on a safety",
        board: "22,S,S,S/S,H,H,H/S,S,S,S/S,S,S,S",
        color: Red,
        dice: &[1, 4],
        shown_by: |&Situation { board, color, .. }, turn| {
            let mut opponents = color.opponents().into_iter().flat_map(Color::pawns);
            let is_taken = opponents.any(|pawn| board.place(pawn) == Place::Ring(color.entry()));
            is_taken && matches!(turn.first(), Some(Move::Enter(_)))
        },
    },
    SetUpPosition {
        name: "both dice must be played",
        board: "10,S,S,S/S,S,S,S/S,S,S,S/S,S,S,S",
        color: Green,
        dice: &[3, 6],
        shown_by: |_, turn| turn.len() >= 2,
    },
    SetUpPosition {
        name: "the ring goes on from 67 to 0",
        board: "S,S,S,S/S,S,S,S/S,S,S,S/66,S,S,S",
        color: Yellow,
        dice: &[4, 6],
        shown_by: |situation, turn| {
            moves_a_pawn(situation, turn, |from, to| match (from, to) {
                (Place::Ring(from), Place::Ring(to)) => to < from,
                _ => false,
            })
        },
    },
    SetUpPosition {
        name: "a bop earns 20",
        board: "23,S,S,S/26,27,S,S/S,S,S,S/S,S,S,S",
        color: Green,
        dice: &[3, 4],
        shown_by: |_, turn| turn.iter().any(|step| step.distance() == Some(BOP_BONUS)),
    },
    SetUpPosition {
        name: "a safety cannot be bopped",
        board: "9,S,S,S/S,S,S,S/S,S,S,S/12,15,15,S",
        color: Green,
        dice: &[3, 6],
        shown_by: |situation, _| {
            broken_rules(situation).any(|rule| matches!(rule, IllegalTurn::Safety { .. }))
        },
    },
    SetUpPosition {
        name: "an opponent's blockade cannot be passed",
        board: "30,S,S,S/32,32,S,S/S,S,S,S/S,S,S,S",
        color: Green,
        dice: &[3, 4],
        shown_by: |situation, _| {
            blockades_in_the_way(situation).any(|(owner, _)| owner != situation.color)
        },
    },
    SetUpPosition {
        name: "one's own blockade cannot be passed",
        board: "30,32,32,S/S,S,S,S/33,33,S,S/S,S,S,S",
        color: Green,
        dice: &[3, 4],
        shown_by: |situation, _| {
            blockades_in_the_way(situation).any(|(owner, _)| owner == situation.color)
        },
    },
    SetUpPosition {
        name: "a blockade cannot move together",
        board: "30,30,S,S/S,S,S,S/S,S,S,S/35,35,S,S",
        color: Green,
        dice: &[3, 3],
        shown_by: |situation, _| {
            let mut pairs = single_moves(situation)
                .flat_map(|first| single_moves(situation).map(move |second| [first, second]));
            pairs.any(|pair| matches!(situation.play(&pair), Err(IllegalTurn::BlockadeMoved(..))))
        },
    },
    SetUpPosition {
        name: "turning into the home row",
        board: "S,S,S,S/15,S,S,S/S,S,S,S/S,S,S,S",
        color: Red,
        dice: &[4, 3],
        shown_by: |situation, turn| {
            moves_a_pawn(situation, turn, |from, to| {
                matches!((from, to), (Place::Ring(_), Place::Row(_)))
            })
        },
    },
    SetUpPosition {
        name: "moving inside the home row",
        board: "S,S,S,S/S,S,S,S/r0,S,S,S/S,S,S,S",
        color: Blue,
        dice: &[1, 2],
        shown_by: |_, turn| turn.iter().any(|step| matches!(step, Move::Home { .. })),
    },
    SetUpPosition {
        name: "home takes the exact count",
        board: "r4,S,S,S/S,S,S,S/S,S,S,S/S,S,S,S",
        color: Green,
        dice: &[4, 6],
        shown_by: |situation, _| {
            broken_rules(situation).any(|rule| matches!(rule, IllegalTurn::Overshoot { .. }))
        },
    },
    SetUpPosition {
        name: "a blockade in the home row cannot be passed",
        board: "67,r0,r0,S/S,S,S,S/S,S,S,S/S,S,S,S",
        color: Green,
        dice: &[4, 6],
        shown_by: |situation, _| {
            blockades_in_the_way(situation).any(|(_, place)| matches!(place, Place::Row(_)))
        },
    },
    SetUpPosition {
        name: "going home earns 10",
        board: "r1,23,H,S/S,S,S,S/S,S,S,S/29,S,S,S",
        color: Green,
        dice: &[6, 4],
        shown_by: |_, turn| turn.iter().any(|step| step.distance() == Some(HOME_BONUS)),
    },
    SetUpPosition {
        name: "a double's undersides count",
        board: "10,40,H,H/S,S,S,S/S,S,S,S/S,S,S,S",
        color: Green,
        dice: &[2, 2, 5, 5],
        shown_by: |situation, turn| situation.dice.faces().len() == 4 && turn.len() >= 4,
    },
    SetUpPosition {
        name: "the last pawn goes home",
        board: "S,S,S,S/S,S,S,S/S,S,S,S/H,H,H,r4",
        color: Yellow,
        dice: &[3, 6],
        shown_by: |situation, turn| {
            situation.play(turn).is_ok_and(|played| played.board.has_won(situation.color))
        },
    },
];

/// Whether `turn` moves some pawn from one place to another such that `is_wanted(from, to)`.
fn moves_a_pawn(situation: &Situation, turn: &Turn, is_wanted: fn(Place, Place) -> bool) -> bool {
    let Ok(played) = situation.play(turn) else { return false };
    let mut pawns = situation.color.pawns().into_iter();
    pawns.any(|pawn| is_wanted(situation.board.place(pawn), played.board.place(pawn)))
}

/// Each of the mover's pawns with each die, legal or not.
fn single_moves(situation: &Situation) -> impl Iterator<Item = Move> {
    situation.color.pawns().into_iter().flat_map(|pawn| {
        let place = situation.board.place(pawn);
        situation.dice.faces().iter().map(move |&die| Move::from_place(pawn, place, die))
    })
}

/// The rule that each single move breaks, if it is played as a whole turn.
fn broken_rules(situation: &Situation) -> impl Iterator<Item = IllegalTurn> {
    single_moves(situation).filter_map(|step| situation.play(&[step]).err())
}

/// The owner and the place of each blockade that is in the way of a move.
fn blockades_in_the_way(situation: &Situation) -> impl Iterator<Item = (Color, Place)> {
    broken_rules(situation).filter_map(|rule| match rule {
        IllegalTurn::Blockade { owner, place, .. } => Some((owner, place)),
        _ => None,
    })
}
