//! The tests of a game's one-line notation for positions.

use proptest::prelude::*;
use proptest::test_runner::TestRunner;

use super::data::seeded_cases;
use super::suite::Chooser;
use crate::{GameState, Opening, Question, Refereed, seeded};

/// Every position of a random game.
fn notations_of_game<G: Refereed>(seed: u64, choose: Chooser<G>) -> Vec<String> {
    let mut state = G::GameState::new(seed, Opening::Varied);
    let mut random = seeded(seed);
    let mut notations = Vec::new();
    while let Some((_, question)) = state.pending() {
        if let Some(notation) = state.notation() {
            assert_eq!(started_from::<G>(&notation).to_string(), state.to_string(), "{notation}");
            notations.push(notation);
        }
        let answer = question.answer_with("x", |situation| choose(situation, &mut random));
        state.accept(&answer).expect("a legal move");
    }
    notations
}

/// A game from `notation`, at the first question that is about its position.
fn started_from<G: Refereed>(notation: &str) -> G::GameState {
    let mut state = G::GameState::from_notation(notation, 0).expect("our own notation");
    while let Some((_, question)) = state.pending()
        && (state.notation().is_none() || matches!(question, Question::Greet(_)))
    {
        state.accept(&question.fallback()).expect("the fallback is legal");
    }
    state
}

/// A position that is written and read back is the same, in any letter case and spacing.
pub fn positions_survive_their_notation<G: Refereed>(choose: Chooser<G>) {
    let result = TestRunner::new(seeded_cases(12)).run(&any::<u64>(), |seed| {
        let notations = notations_of_game::<G>(seed, choose);
        prop_assert!(notations.len() > 2);
        for notation in notations {
            let padded = format!(" {}\r", notation.replace(' ', " \t"));
            for typed in [&notation, &padded, &notation.to_uppercase(), &notation.to_lowercase()] {
                prop_assert_eq!(started_from::<G>(typed).notation(), Some(notation.clone()));
            }
        }
        Ok(())
    });
    result.unwrap();
}

/// A notation with a few characters changed is refused, or starts a game that comes to an end.
pub fn damaged_notations_never_panic<G: Refereed>(choose: Chooser<G>) {
    let notations = notations_of_game::<G>(1, choose);
    let alphabet: Vec<char> = notations.concat().chars().chain("é-=9".chars()).collect();
    let change = (any::<prop::sample::Index>(), prop::sample::select(alphabet));
    let cases = (prop::sample::select(notations), prop::collection::vec(change, 1..4));

    let result = TestRunner::new(seeded_cases(300)).run(&cases, |(notation, changes)| {
        let mut characters: Vec<char> = notation.chars().collect();
        for (index, character) in changes {
            *index.get_mut(&mut characters) = character;
        }
        let damaged = String::from_iter(characters);
        let Ok(mut state) = G::GameState::from_notation(&damaged, 0) else { return Ok(()) };

        let mut random = seeded(0);
        while let Some((_, question)) = state.pending() {
            state.accept(&question.answer_with("x", |situation| choose(situation, &mut random)))?;
        }
        prop_assert!(state.outcome().is_some());
        Ok(())
    });
    result.unwrap();
}

/// Declares the tests of a game's notation, given its type and a [`Chooser`].
#[macro_export]
macro_rules! notation_suite {
    ($game:ty, $choose:expr) => {
        $crate::game_suite!($game, $choose,
            positions_survive_their_notation damaged_notations_never_panic);
    };
}
