//! Tests the move generator against the judge, and runs the suite that every game shares.

use proptest::prelude::*;
use rand::seq::IteratorRandom;
use turnwire_core::testing::seeded_cases;
use turnwire_core::{Random, game_suite, seeded};
use turnwire_tablut::{Board, History, Move, Position, Side, Situation, State, Tablut, Turn, bits};

fn random_move(situation: &Situation, random: &mut Random) -> Move {
    situation.position().moves().choose(random).unwrap()
}

game_suite!(Tablut, random_move);
turnwire_core::notation_suite!(Tablut, random_move);
turnwire_core::stepwise_suite!(Tablut, random_move);

/// The position after `move_count` random moves. A move that would end the game is skipped.
fn random_position(seed: u64, move_count: i32) -> Position {
    let mut random = seeded(seed);
    let mut position = Position::OPENING;
    for _ in 0..move_count {
        let Some(chosen) = position.moves().choose(&mut random) else { break };
        if let Some(next) = position.play(chosen).unwrap().position() {
            position = next;
        }
    }
    position
}

/// A move from every square to every square, in the order of the generator.
fn all_moves() -> Vec<Move> {
    let mut moves = Vec::new();
    for from in bits::squares(u128::MAX) {
        for to in bits::squares(u128::MAX) {
            moves.push(Move { from, to });
        }
    }
    moves
}

fn board_with_rows(rows: [&str; 9]) -> Board {
    rows.join("/").parse().unwrap()
}

proptest! {
    #![proptest_config(seeded_cases(40))]

    #[test]
    fn the_judge_accepts_exactly_the_generated_moves(seed: u64, move_count in 0..80) {
        let position = random_position(seed, move_count);
        let mut accepted = all_moves();
        accepted.retain(|&candidate| position.play(candidate).is_ok());
        prop_assert_eq!(accepted, position.moves().collect::<Vec<_>>());
    }
}

#[test]
fn the_judge_says_where_and_why() {
    let board = board_with_rows([
        "...B.....",
        ".........",
        ".........",
        "B........",
        "....T....",
        ".........",
        "....K....",
        ".........",
        ".........",
    ]);
    let white = Position { board, side: Side::White };
    let black = Position { board, side: Side::Black };
    let error_for = |position: Position, notation: &str| {
        position.play(notation.parse().unwrap()).unwrap_err().to_string()
    };

    assert_eq!(error_for(white, "a4-a3"), "it is white's turn, and white has no piece on a4");
    assert_eq!(
        error_for(white, "e7-e3"),
        "e7-e3 enters or crosses the throne, which nobody may, not even the king"
    );
    assert_eq!(
        error_for(black, "a4-i4"),
        "a4-i4 enters or crosses the camp on i4, which only a piece in that camp may"
    );
    assert_eq!(error_for(black, "a4-b5"), "a4-b5 is not along a row or a column");
    assert_eq!(error_for(Position::OPENING, "e4-e3"), "e4-e3 is blocked by the piece on e3");
}

#[test]
fn the_first_position_may_come_back_once() {
    let board = board_with_rows([
        "B........",
        ".........",
        "....W....",
        ".........",
        "....K....",
        ".........",
        ".........",
        ".........",
        ".........",
    ]);
    let mut state = State { board, turn: Turn::White };
    let mut history = History::default();
    let mut play = |notation: &str| {
        let position = state.position().unwrap();
        state = history.record(position.play(notation.parse().unwrap()).unwrap());
        state.turn
    };

    play("e3-f3");
    play("a1-a2");
    play("f3-e3");
    assert_eq!(play("a2-a1"), Turn::White, "the first position is not remembered");
    assert_eq!(play("e3-f3"), Turn::Draw, "the second position is remembered");
}
