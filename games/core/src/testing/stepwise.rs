//! The tests of a game that can be played with no referee, and edited.

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::TestRunner;

use super::data::seeded_cases;
use super::suite::Chooser;
use crate::{Answer, Editable, GameState, Next, Opening, Outcome, Question, seeded};

/// After each move of a referee's game, the game with no referee has the same board and the same end.
pub fn it_agrees_with_the_referee<G: Editable>(choose: Chooser<G>) {
    let result = TestRunner::new(seeded_cases(12)).run(&any::<u64>(), |seed| {
        let mut state = G::GameState::new(seed, Opening::Standard);
        let mut random = seeded(seed);
        let mut expected = None;
        while let Some((_, question)) = state.pending() {
            let answer = question.answer_with("x", |situation| choose(situation, &mut random));
            state.accept(&answer)?;
            let (Question::Choose(situation), Answer::Move(chosen)) = (question, answer) else {
                continue;
            };

            let position = G::position_of(&situation, 0).expect("the referee asks for a move");
            prop_assert!(G::HAS_DICE || expected.take().is_none_or(|key| key == G::key(&position)));
            prop_assert_eq!(G::read_move(&position, &G::write_move(&chosen))?, chosen.clone());
            match G::after(&position, &chosen)? {
                Next::Position(next) => expected = Some(G::key(&next)),
                Next::End(ending) => {
                    let outcome = ending.winner.map_or(Outcome::Drawn, Outcome::Won);
                    prop_assert_eq!(state.outcome(), Some(outcome));
                    return Ok(());
                }
            }
        }
        Err(TestCaseError::fail("only the referee has seen the game end"))
    });
    result.unwrap();
}

/// An edit is refused, or gives a position that can be written, read again and played.
pub fn every_edit_gives_a_possible_position<G: Editable>(_: Chooser<G>) {
    let edits = prop::collection::vec(any::<(Index, Index)>(), 60);
    let result = TestRunner::new(seeded_cases(20)).run(&edits, |edits| {
        let mut position = G::opening(0);
        for (tool, spot) in edits {
            let (tools, spots) = (G::tools().len(), G::spots().len());
            position =
                G::use_tool(&position, tool.index(tools), spot.index(spots)).unwrap_or(position);
            let settings = G::settings(&position);
            let choices = settings.iter().zip([tool, spot].into_iter().cycle());
            let choices: Vec<usize> =
                choices.map(|(setting, index)| index.index(setting.choices.len())).collect();
            position = G::with_settings(&position, &choices).unwrap_or(position);

            let read_again = G::read_notation(&G::write_notation(&position), 0)?;
            prop_assert!(G::key(&read_again) == G::key(&position));
            G::after(&position, &G::fallback(&G::situation(&position)))?;
        }
        prop_assert!(G::key(&position) != G::key(&G::opening(0)));
        Ok(())
    });
    result.unwrap();
}

/// Declares these tests, given the game's type and a [`Chooser`].
#[macro_export]
macro_rules! stepwise_suite {
    ($game:ty, $choose:expr) => {
        $crate::game_suite!($game, $choose,
            it_agrees_with_the_referee every_edit_gives_a_possible_position);
    };
}
