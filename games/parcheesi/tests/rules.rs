//! Properties of the rules, and the referee's handling of dice.

use std::collections::BTreeSet;

use proptest::prelude::*;
use rand::RngExt;
use turnwire_core::testing::seeded_cases;
use turnwire_core::{GameState, Opening, Question, Random, Refereed, game_suite, seeded};
use turnwire_parcheesi::{Board, Color, Dice, Generator, Move, Parcheesi, Pawn, Situation, Turn};

fn random_turn(situation: &Situation, random: &mut Random) -> Turn {
    situation.turn_by(|moves| random.random_range(0..moves.len()))
}

game_suite!(Parcheesi, random_turn);
turnwire_core::notation_suite!(Parcheesi, random_turn);
turnwire_core::stepwise_suite!(Parcheesi, random_turn);

/// Each seat that the referee asks in a game of random turns, and its question.
fn random_game(seed: u64) -> Vec<(usize, Question<Parcheesi>)> {
    let mut state = <Parcheesi as Refereed>::GameState::new(seed, Opening::Standard);
    let mut random = seeded(seed);
    let mut asked = Vec::new();
    while let Some((seat, question)) = state.pending() {
        let answer = question.answer_with("x", |situation| random_turn(situation, &mut random));
        state.accept(&answer).unwrap();
        asked.push((seat, question));
    }
    asked
}

/// Each colour's progress, sorted so that it does not show which pawn is which.
fn without_ids(board: Board) -> [[u8; 4]; 4] {
    Color::ALL.map(|color| {
        let mut progress = board.progress(color);
        progress.sort_unstable();
        progress
    })
}

proptest! {
    #![proptest_config(seeded_cases(12))]

    #[test]
    fn every_choice_is_strict_and_every_strict_turn_is_a_choice(seed: u64) {
        for (_, question) in random_game(seed) {
            let Question::Choose(situation) = question else { continue };
            let choices = situation.choices();
            for choice in &choices {
                let played = situation.play(&choice.turn)?;
                prop_assert_eq!(played.board, choice.board);
                prop_assert_eq!(played.leniency, None);
            }

            let turn = random_turn(&situation, &mut seeded(seed));
            let reached = situation.play(&turn)?.board;
            prop_assert!(choices.iter().any(|choice| choice.board == reached), "{situation}");
            prop_assert_eq!(format!("{reached:?}").parse::<Board>(), Ok(reached));
        }
    }

    #[test]
    fn merging_gives_each_board_once_whichever_pawn_is_which_and_allocates_nothing(seed: u64) {
        let mut generator = Generator::merging();
        let mut merged = Vec::with_capacity(10_000);
        for (_, question) in random_game(seed) {
            let Question::Choose(situation) = question else { continue };
            merged.clear();
            let allocations = allocation_counter::measure(|| {
                generator.for_each(&situation, |_, board| merged.push(without_ids(board)));
            });
            prop_assert_eq!(allocations.count_total, 0);

            merged.sort_unstable();
            let expected: BTreeSet<_> =
                situation.choices().iter().map(|choice| without_ids(choice.board)).collect();
            prop_assert_eq!(&merged, &Vec::from_iter(expected));
        }
    }

    #[test]
    fn a_double_rolls_again_and_the_third_is_punished(seed: u64) {
        let game = random_game(seed);
        let after_greetings = &game[4..];
        for pair in after_greetings.windows(2) {
            let (seat, question) = &pair[0];
            let (next_seat, next_question) = &pair[1];
            let Question::Choose(situation) = question else {
                // A penalty ends the turn.
                prop_assert_eq!(*next_seat, (seat + 1) % 4);
                continue;
            };

            let is_double = situation.dice.is_double();
            prop_assert_eq!(*next_seat, if is_double { *seat } else { (seat + 1) % 4 });

            let has_undersides = situation.dice.faces().len() == 4;
            let all_entered = situation.board.all_entered(situation.color);
            prop_assert_eq!(has_undersides, is_double && all_entered);

            if is_double {
                prop_assert!(situation.earlier_doubles < 2);
            }
            if matches!(next_question, Question::Notify(_)) {
                prop_assert_eq!(situation.earlier_doubles, 1);
            }
        }
    }
}

#[test]
fn the_judge_says_who_where_and_why() {
    let board = "10,S,S,S/12,12,S,S/S,S,S,S/S,S,S,S".parse().unwrap();
    let situation = Situation::new(board, Color::Green, Dice::new(&[3, 1]).unwrap());
    let pawn = Pawn::new(Color::Green, 0).unwrap();
    let error_of = |moves: &[Move]| situation.play(moves).unwrap_err().to_string();
    let one_move = |start, distance| [Move::Main { pawn, start, distance }];
    assert_eq!(
        error_of(&one_move(10, 3)),
        "green 0 cannot pass or land on the red blockade on square 12"
    );
    assert_eq!(
        error_of(&one_move(10, 255)),
        "green 0 cannot move 255: what is left to play is 3 1"
    );
    assert_eq!(error_of(&one_move(99, 1)), "green 0 is at square 10, not at square 99");
    assert_eq!(error_of(&[]), "the turn ends with a 1 unplayed, but green 0 can still use it");
}

#[test]
fn an_ejected_player_keeps_only_its_pawns_that_are_home() {
    let board: Board = "10,H,r3,10/12,S,S,S/S,S,S,S/S,S,S,S".parse().unwrap();
    assert_eq!(
        format!("{:?}", board.after_ejection(Color::Green)),
        "S,H,S,S/12,S,S,S/S,S,S,S/S,S,S,S"
    );
}
