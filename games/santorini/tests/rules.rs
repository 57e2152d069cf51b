//! Tests the move generator against the judge, and runs the suite that every game shares.

use proptest::prelude::*;
use rand::seq::IndexedRandom;
use turnwire_core::testing::seeded_cases;
use turnwire_core::{Random, game_suite};
use turnwire_santorini::{
    Board, Color, Direction, Move, Play, Santorini, Situation, Square, Squares, Worker,
};

fn random_move(situation: &Situation, random: &mut Random) -> Move {
    *situation.moves().choose(random).unwrap()
}

game_suite!(Santorini, random_move);
turnwire_core::notation_suite!(Santorini, random_move);
turnwire_core::stepwise_suite!(Santorini, random_move);

fn random_boards() -> impl Strategy<Value = Board> {
    let heights = prop::array::uniform25(0..5_u8);
    let shuffled_squares = Just(Squares::ALL.iter().collect::<Vec<_>>()).prop_shuffle();
    (heights, shuffled_squares).prop_map(|(mut heights, squares)| {
        let workers: [Square; 4] = squares[..4].try_into().unwrap();
        // In a game that is not over, every worker stands below level 3.
        for square in workers {
            heights[square.index()] %= 3;
        }
        Board::new(heights, workers).unwrap()
    })
}

/// Every play that the protocol can express, in the order of the generator.
fn all_plays() -> Vec<Play> {
    let mut plays = Vec::new();
    for worker in Worker::ALL {
        for step in Direction::ALL {
            for build in Direction::ALL {
                plays.push(Play { worker, step, build: Some(build) });
            }
            plays.push(Play { worker, step, build: None });
        }
    }
    plays
}

proptest! {
    #![proptest_config(seeded_cases(300))]

    #[test]
    fn the_judge_accepts_exactly_the_generated_plays(board in random_boards()) {
        let mut accepted = all_plays();
        accepted.retain(|&play| board.play(Color::White, play).is_ok());

        let generated: Vec<Play> = board.plays(Color::White).collect();
        prop_assert_eq!(&accepted, &generated);
        prop_assert_eq!(accepted.is_empty(), !board.can_play(Color::White));

        let no_play_wins = accepted.iter().all(|play| play.build.is_some());
        prop_assert_eq!(no_play_wins, board.winning_steps(Color::White).is_empty());
    }
}

#[test]
fn the_judge_says_who_where_and_why() {
    let board = r#"[
        [[0,"blue1"], 2, 0, 0, [0,"blue2"]],
        [4, [0,"white1"], 0, 0, 0],
        [0, 0, 0, 0, 0],
        [0, 0, 0, 0, 0],
        [0, 0, 0, 0, [2,"white2"]]
    ]"#;
    let situation = Situation::Play { color: Color::Blue, board: board.parse().unwrap() };
    let error_for = |step| {
        let play = Play { worker: Worker::Blue1, step, build: None };
        situation.judge(Move::Play(play)).unwrap_err().to_string()
    };

    assert_eq!(error_for(Direction::N), "blue1 cannot move N from [0,0]: that is off the board");
    assert_eq!(error_for(Direction::S), "blue1 cannot move S: [1,0] has a dome");
    assert_eq!(error_for(Direction::SE), "blue1 cannot move SE: white1 stands on [1,1]");
    assert_eq!(
        error_for(Direction::E),
        "blue1 cannot climb from level 0 to level 2: a step goes up one level at most"
    );
    assert!(situation.judge(Move::Stuck).is_err());
}
