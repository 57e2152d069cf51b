//! The tests that every game must pass. [`game_suite!`](crate::game_suite) declares them.

use std::collections::HashSet;

use proptest::prelude::*;
use proptest::test_runner::TestRunner;
use rand::seq::IndexedRandom;

use super::data::seeded_cases;
use super::streams::{check_any_stream, messages};
use crate::{
    Answer, Audit, Checkable, Dialler, Game, GameState, Opening, Outcome, PartialMove, Picture,
    Question, Random, Scene, Session, Wire, seeded,
};

/// Picks a legal move at random.
pub type Chooser<G> = fn(&<G as Game>::Situation, &mut Random) -> <G as Game>::Move;

/// A name that needs escaping in XML and in JSON.
const AWKWARD_NAME: &str = "a <\"Zoë\"> & b\nc";

/// Writes `question`, and checks that `session` reads the same one back. Returns the bytes.
fn send_question<G: Wire>(
    question: &Question<G>,
    session: &mut G::Session,
    chunk_size: usize,
) -> Vec<u8> {
    let mut bytes = Vec::new();
    G::write_question(question, &mut bytes);
    let read_back = match messages::<G>(&bytes, chunk_size).expect("our own framing").as_slice() {
        [] => session.implicit_question(),
        [message] => Some(session.read_question(message).expect("our own message")),
        _ => None,
    };
    assert_eq!(read_back.as_ref(), Some(question));
    bytes
}

/// Writes `answer`, and checks that it is read back the same. Returns the bytes.
fn send_answer<G: Wire>(question: &Question<G>, answer: &Answer<G>, chunk_size: usize) -> Vec<u8> {
    let mut bytes = Vec::new();
    G::write_answer(question, answer, &mut bytes);
    match messages::<G>(&bytes, chunk_size).expect("our own framing").as_slice() {
        [] => assert!(*answer == Answer::Acknowledged && !G::ACKNOWLEDGES_NOTIFICATIONS),
        [message] => assert_eq!(G::read_answer(question, message).as_ref(), Ok(answer)),
        several => panic!("{answer} was written as {} messages", several.len()),
    }
    bytes
}

/// The player's end of the wire, for each seat.
fn new_sessions<G: Wire>() -> Vec<G::Session> {
    (0..G::SEATS.len()).map(|seat| G::Session::new(Dialler::Player, seat)).collect()
}

/// Plays one game, with every question and answer written, split, and read back at the other end.
/// Returns all that the first seat sent and received.
fn play_over_the_wire<G: Wire>(seed: u64, chunk_size: usize, choose: Chooser<G>) -> Vec<u8> {
    let opening = if seed.is_multiple_of(2) { Opening::Standard } else { Opening::Varied };
    let mut state = G::GameState::new(seed, opening);
    let mut sessions = new_sessions::<G>();
    let mut random = seeded(seed);
    let mut transcript = Vec::new();

    while let Some((seat, question)) = state.pending() {
        let sent = send_question(&question, &mut sessions[seat], chunk_size);
        assert_eq!(question.judge(&question.fallback()), Ok(None), "{question}");

        let answer = question.answer_with(AWKWARD_NAME, |situation| choose(situation, &mut random));
        let reply = send_answer(&question, &answer, chunk_size);
        assert_eq!(state.accept(&answer), Ok(None), "{answer} in\n{question}");

        if seat == 0 {
            transcript.extend(sent);
            transcript.extend(reply);
        }
    }
    assert!(state.outcome().is_some(), "{state}");
    transcript
}

/// Random games end, and each of their messages means the same at both ends of the wire.
pub fn games_survive_the_wire<G: Wire>(choose: Chooser<G>) {
    let cases = (any::<u64>(), 1..200_usize);
    let result = TestRunner::new(seeded_cases(24)).run(&cases, |(seed, chunk_size)| {
        play_over_the_wire::<G>(seed, chunk_size, choose);
        Ok(())
    });
    result.unwrap();
}

/// A real conversation, with a few bytes changed, never panics either end.
pub fn damaged_messages_never_panic<G: Wire>(choose: Chooser<G>) {
    let mut transcript = play_over_the_wire::<G>(2, usize::MAX, choose);
    transcript.truncate(6000);
    let byte = prop_oneof![
        any::<u8>(),
        b'0'..=b'9',
        prop::sample::select(b"<>/!?&[]{},\"\\ \n".as_slice())
    ];
    let damage = prop::collection::vec((0..transcript.len(), byte), 1..4);
    let result = TestRunner::new(seeded_cases(1000)).run(&damage, |damage| {
        let mut stream = transcript.clone();
        for (index, byte) in damage {
            stream[index] = byte;
        }
        check_any_stream::<G>(&stream);
        Ok(())
    });
    result.unwrap();
}

/// Whichever questions go unanswered, the game still comes to an end.
pub fn games_end_despite_ejections<G: Wire>(choose: Chooser<G>) {
    let cases = (any::<u64>(), 1..30_usize);
    let result = TestRunner::new(seeded_cases(64)).run(&cases, |(seed, ejection_interval)| {
        let mut state = G::GameState::new(seed, Opening::Standard);
        let mut random = seeded(seed);
        for number in 1..10_000 {
            let Some((_, question)) = state.pending() else { break };
            if number % ejection_interval == 0 {
                state.eject();
            } else {
                let answer = question.answer_with("x", |situation| choose(situation, &mut random));
                state.accept(&answer)?;
            }
        }
        prop_assert!(state.pending().is_none() && state.outcome().is_some());
        Ok(())
    });
    result.unwrap();
}

/// A game that is declared a draw at any move ends as one, and its players can read how it ends.
pub fn a_declared_draw_ends_the_game<G: Wire>(choose: Chooser<G>) {
    for mut moves_left in 0..5 {
        let mut state = G::GameState::new(0, Opening::Standard);
        let mut sessions = new_sessions::<G>();
        let mut random = seeded(0);
        while let Some((seat, question)) = state.pending() {
            if matches!(question, Question::Choose(_)) && state.outcome().is_none() {
                if moves_left == 0 {
                    state.declare_draw();
                    continue;
                }
                moves_left -= 1;
            }
            send_question(&question, &mut sessions[seat], usize::MAX);
            let answer = question.answer_with("x", |situation| choose(situation, &mut random));
            state.accept(&answer).expect("a legal move");
        }
        assert_eq!(state.outcome(), Some(Outcome::Drawn));
    }
}

/// Players who never vary play a different game for nearly every seed.
pub fn varied_games_differ<G: Wire>(_: Chooser<G>) {
    let first_questions = |seed| {
        let mut state = G::GameState::new(seed, Opening::Varied);
        let questions = std::iter::from_fn(|| {
            let (_, question) = state.pending()?;
            state.accept(&question.fallback()).expect("the fallback is legal");
            Some(question.to_string())
        });
        questions.take(12).collect::<String>()
    };
    let different = (0..100).map(first_questions).collect::<HashSet<_>>().len();
    assert!(different >= 98, "only {different} of 100 games differ");
}

/// Every script keeps the order of messages, and can be answered.
pub fn scripts_are_fair<G: Checkable>(_: Chooser<G>) {
    for script in G::scripts().into_iter().chain((0..G::SEATS.len()).flat_map(G::history_probe)) {
        let mut session = G::Session::new(Dialler::Administrator, script.seat);
        for question in &script.questions {
            let mut sent = Vec::new();
            G::write_question(question, &mut sent);
            for message in messages::<G>(&sent, usize::MAX).expect("our own framing") {
                assert!(session.read_question(&message).is_ok(), "{}", script.name);
            }
            assert_eq!(question.judge(&question.fallback()), Ok(None), "{}", script.name);
        }
    }
}

/// Each rule that a set-up position tests can also be shown by a legal move in that position.
pub fn set_up_positions_show_their_rules<G: Checkable>(choose: Chooser<G>) {
    for script in G::scripts() {
        let Some(shows_rule) = script.shown_by else { continue };
        let is_shown = script.questions.iter().any(|question| {
            let Question::Choose(situation) = question else { return false };
            (0..50).any(|seed| shows_rule(situation, &choose(situation, &mut seeded(seed))))
        });
        assert!(is_shown, "{}", script.name);
    }
}

/// Our own referee passes the audit, and its games give a chance for every kind of illegal move.
pub fn our_referee_passes_the_audit<G: Checkable>(choose: Chooser<G>) {
    let mut unseen_kinds = G::ILLEGAL_MOVE_KINDS.to_vec();
    for seed in 0..20 {
        let mut state = G::GameState::new(seed, Opening::Standard);
        let mut audit = G::Audit::default();
        let mut random = seeded(seed);
        while let Some((seat, question)) = state.pending() {
            assert_eq!(audit.check_question(seat, &question), Ok(()));
            if let Question::Choose(situation) = &question
                && !unseen_kinds.is_empty()
            {
                for (kind, illegal) in G::illegal_moves(situation) {
                    let verdict = G::judge(situation, &illegal);
                    assert!(verdict.is_err(), "{kind}: {illegal} in\n{situation}");
                    unseen_kinds.retain(|&other| other != kind);
                }
            }
            let answer =
                question.answer_with(G::SEATS[seat], |situation| choose(situation, &mut random));
            audit.record_answer(seat, &question, &answer);
            state.accept(&answer).expect("a legal move");
        }
        assert!(audit.is_over());
    }
    assert!(unseen_kinds.is_empty(), "{unseen_kinds:?}");
}

fn assert_shapes_are_defined(backdrop: &str, scene: &Scene) {
    for (shape, _) in scene.pieces.iter().chain(&scene.props) {
        assert!(backdrop.contains(&format!(r#"id="{shape}""#)), "{shape}");
    }
}

/// Makes a move by clicking on offered spots at random. Any other spot must be refused.
fn click_out_a_move<G: Picture>(
    situation: &G::Situation,
    seat: usize,
    backdrop: &str,
    random: &mut Random,
) -> G::Move {
    let spot_count = G::spots().len();
    let mut picks = Vec::new();
    loop {
        let (scene, options) = match G::partial_move(situation, &picks).expect("each was offered") {
            PartialMove::Done(chosen) => return chosen,
            PartialMove::Open { scene, options, .. } => (scene, options),
        };
        assert_shapes_are_defined(backdrop, &scene);
        assert_eq!(scene.mover, Some(seat));
        assert!(options.iter().all(|&option| option < spot_count));

        let mut wrong_picks = picks.clone();
        wrong_picks.extend((0..=spot_count).find(|spot| !options.contains(spot)));
        assert_eq!(G::partial_move(situation, &wrong_picks), None);

        picks.push(*options.choose(random).expect("an option"));
    }
}

/// Clicking on whatever is offered makes legal moves, and the backdrop defines every shape.
pub fn games_can_be_played_by_pointing<G: Picture>(_: Chooser<G>) {
    let backdrop = G::backdrop();
    assert!(G::SEATS.iter().all(|seat| backdrop.contains(&format!(r#"id="seat-{seat}""#))));
    for seed in 0..4 {
        let mut state = G::GameState::new(seed, Opening::Standard);
        let mut random = seeded(seed);
        while let Some((seat, question)) = state.pending() {
            let answer = question.answer_with("x", |situation| {
                click_out_a_move::<G>(situation, seat, &backdrop, &mut random)
            });
            if let Answer::Move(chosen) = &answer {
                let scene = G::scene(&question, Some(chosen)).expect("a move has a board");
                assert_shapes_are_defined(&backdrop, &scene);
            }
            assert_eq!(state.accept(&answer), Ok(None), "{answer} in\n{question}");
        }
    }
}

/// Declares the tests that every game must pass, given its type and a [`Chooser`].
#[macro_export]
macro_rules! game_suite {
    ($game:ty, $choose:expr) => {
        $crate::game_suite!($game, $choose,
            games_survive_the_wire damaged_messages_never_panic games_end_despite_ejections
            a_declared_draw_ends_the_game
            varied_games_differ scripts_are_fair set_up_positions_show_their_rules
            our_referee_passes_the_audit games_can_be_played_by_pointing);
    };
    ($game:ty, $choose:expr, $($test:ident)+) => {
        $(#[test]
        fn $test() {
            $crate::testing::$test::<$game>($choose);
        })+
    };
}
