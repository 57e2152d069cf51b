//! Properties of the rules, and the referee's handling of dice.

use proptest::prelude::*;
use rand::RngExt;
use turnwire_core::testing::seeded_cases;
use turnwire_core::{Game, GameState, Opening, Question, Random, game_suite, seeded};
use turnwire_parcheesi::{Board, Color, Dice, Generator, Move, Parcheesi, Pawn, Situation, Turn};

fn any_turn(situation: &Situation, random: &mut Random) -> Turn {
    situation.turn_by(|moves| random.random_range(0..moves.len()))
}

game_suite!(Parcheesi, any_turn);

fn random_game(seed: u64) -> Vec<(usize, Question<Parcheesi>)> {
    let mut table = <Parcheesi as turnwire_core::Refereed>::GameState::new(seed, Opening::Standard);
    let mut random = seeded(seed);
    let next = || {
        let (seat, question) = table.pending()?;
        table
            .accept(&question.answer_with("x", |situation| any_turn(situation, &mut random)))
            .unwrap();
        Some((seat, question))
    };
    std::iter::from_fn(next).collect()
}

proptest! {
    #![proptest_config(seeded_cases(12))]

    #[test]
    fn every_choice_is_strict_and_every_strict_turn_is_a_choice(seed: u64) {
        for (_, question) in random_game(seed) {
            let Question::Choose(situation) = question else { continue };
            let choices = situation.choices();
            for choice in &choices {
                let played = situation.play(&choice.turn).map(|played| (played.board, played.leniency));
                prop_assert_eq!(played, Ok((choice.board, None)));
            }
            let reached = situation.play(&any_turn(&situation, &mut seeded(seed)))?.board;
            prop_assert!(choices.iter().any(|choice| choice.board == reached), "{situation}");
            prop_assert_eq!(format!("{reached:?}").parse::<Board>(), Ok(reached));
        }
    }

    #[test]
    fn merging_gives_each_board_once_whichever_pawn_is_which_and_allocates_nothing(seed: u64) {
        let unnamed = |board: Board| Color::ALL.map(|color| {
            let mut pawns = board.progress(color);
            pawns.sort_unstable();
            pawns
        });
        let (mut generator, mut merged) = (Generator::merging(), Vec::with_capacity(10_000));
        for (_, question) in random_game(seed) {
            let Question::Choose(situation) = question else { continue };
            merged.clear();
            let memory = allocation_counter::measure(|| generator.for_each(&situation, |_, board| merged.push(unnamed(board))));
            merged.sort_unstable();
            let expected: std::collections::BTreeSet<_> = situation.choices().iter().map(|choice| unnamed(choice.board)).collect();
            prop_assert_eq!((&merged, memory.count_total), (&Vec::from_iter(expected), 0));
        }
    }

    #[test]
    fn a_double_rolls_again_and_the_third_is_punished(seed: u64) {
        for pair in random_game(seed)[4..].windows(2) {
            let [(seat, question), (next_seat, next)] = pair else { unreachable!() };
            let Question::Choose(situation) = question else {
                prop_assert_eq!(*next_seat, (seat + 1) % 4);
                continue;
            };
            let is_double = situation.dice.is_double();
            prop_assert_eq!(*next_seat, if is_double { *seat } else { (seat + 1) % 4 });
            prop_assert_eq!(situation.dice.faces().len() == 4, is_double && situation.board.all_entered(situation.color));
            prop_assert!(!is_double || situation.earlier_doubles < 2);
            prop_assert!(!matches!(next, Question::Notify(_)) || situation.earlier_doubles == 1);
        }
    }
}

#[test]
fn the_judge_says_who_where_and_why() {
    let board = "10,S,S,S/12,12,S,S/S,S,S,S/S,S,S,S".parse().unwrap();
    let situation = Situation::new(board, Color::Green, Dice::new(&[3, 1]).unwrap());
    let pawn = Pawn::new(Color::Green, 0).unwrap();
    let explained = |moves: &[Move]| situation.play(moves).unwrap_err().to_string();
    let main = |start, distance| [Move::Main { pawn, start, distance }];
    assert_eq!(
        explained(&main(10, 3)),
        "green 0 cannot pass or land on the red blockade on square 12"
    );
    assert_eq!(explained(&main(10, 255)), "green 0 cannot move 255: what is left to play is 3 1");
    assert_eq!(explained(&main(99, 1)), "green 0 is at square 10, not at square 99");
    assert_eq!(explained(&[]), "the turn ends with a 1 unplayed, but green 0 can still use it");
}

#[test]
fn an_ejected_player_keeps_only_its_pawns_that_are_home() {
    let board: Board = "10,H,r3,10/12,S,S,S/S,S,S,S/S,S,S,S".parse().unwrap();
    assert_eq!(
        format!("{:?}", board.after_ejection(Color::Green)),
        "S,H,S,S/12,S,S,S/S,S,S,S/S,S,S,S"
    );
}
