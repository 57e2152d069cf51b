//! The tests that every game inherits, and helpers for its own. These panic on failure.

use std::path::Path;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use rand::seq::IndexedRandom;
use serde_json::Value;

use crate::{
    Answer, Audit, Checkable, Dialler, Framer, GameState, Opening, PartialMove, Picture,
    ProtocolError, Question, Random, Scan, Scene, Session, Wire, seeded,
};

/// Settings for a property test that gives the same cases on every run.
pub fn seeded_cases(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

/// The JSON values in a file: one a line, or the items of one array.
pub fn records(path: impl AsRef<Path>) -> Vec<Value> {
    let path = path.as_ref();
    let text =
        std::fs::read_to_string(path).unwrap_or_else(|error| panic!("{}: {error}", path.display()));
    let records: Vec<Value> = serde_json::from_str(&text).unwrap_or_else(|_| {
        text.lines().map(|line| serde_json::from_str(line).expect("a JSON line")).collect()
    });
    assert!(!records.is_empty(), "{} is empty", path.display());
    records
}

/// The messages in `stream`, when it arrives `piece` bytes at a time.
pub fn messages<G: Wire>(stream: &[u8], piece: usize) -> Result<Vec<Vec<u8>>, ProtocolError> {
    let (mut framer, mut buffer, mut found) = (G::Framer::default(), Vec::new(), Vec::new());
    for piece in stream.chunks(piece) {
        buffer.extend_from_slice(piece);
        loop {
            let used = match framer.scan(&buffer)? {
                Scan::Partial(_) => break,
                Scan::Skip(used) => used,
                Scan::Message(range) => {
                    found.push(buffer[range.clone()].to_vec());
                    range.end
                }
            };
            buffer.drain(..used);
            framer = G::Framer::default();
        }
    }
    Ok(found)
}

/// The questions that a listening player in the first seat hears in `stream`.
pub fn hear<G: Wire>(stream: impl AsRef<[u8]>) -> Result<Vec<Question<G>>, ProtocolError> {
    let mut session = G::Session::new(Dialler::Administrator, 0);
    messages::<G>(stream.as_ref(), usize::MAX)?
        .iter()
        .map(|message| session.read_question(message))
        .collect()
}

/// Feeds any bytes to both ends of a wire. Whatever is understood must be answered legally.
pub fn survive<G: Wire>(stream: &[u8]) {
    let Ok(found) = messages::<G>(stream, usize::MAX) else { return };
    assert_eq!(messages::<G>(stream, 3).as_ref(), Ok(&found), "splitting the stream changed it");
    let mut session = G::Session::new(Dialler::Player, 0);
    let mut asked: Vec<_> = session.implicit_question().into_iter().collect();
    for message in &found {
        for question in asked.iter().rev().take(3) {
            if let Ok(answer) = G::read_answer(question, message) {
                _ = question.judge(&answer);
            }
        }
        match session.read_question(message) {
            Ok(question) => {
                assert_eq!(question.judge(&question.fallback()), Ok(None), "{question}");
                asked.push(question);
            }
            Err(error) => assert!(!error.0.contains(char::is_control), "{error:?}"),
        }
    }
}

/// Plays one game, with every question and answer printed, split, and read back at the other end.
/// Returns all that the first seat sent and received.
fn play_over_the_wire<G: Wire>(seed: u64, piece: usize, choose: Chooser<G>) -> Vec<u8> {
    let mut table = G::GameState::new(
        seed,
        if seed.is_multiple_of(2) { Opening::Standard } else { Opening::Varied },
    );
    let mut sessions: Vec<_> =
        (0..G::SEATS.len()).map(|seat| G::Session::new(Dialler::Player, seat)).collect();
    let (mut random, mut transcript) = (seeded(seed), Vec::new());
    while let Some((seat, question)) = table.pending() {
        let (mut sent, mut reply) = (Vec::new(), Vec::new());
        G::write_question(&question, &mut sent);
        let heard = match messages::<G>(&sent, piece).expect("our own framing").as_slice() {
            [] => sessions[seat].implicit_question(),
            [message] => Some(sessions[seat].read_question(message).expect("our own message")),
            _ => None,
        };
        assert_eq!(heard.as_ref(), Some(&question));
        assert_eq!(question.judge(&question.fallback()), Ok(None), "{question}");

        let answer =
            question.answer_with("a <\"Zoë\"> & b\nc", |situation| choose(situation, &mut random));
        G::write_answer(&question, &answer, &mut reply);
        match messages::<G>(&reply, piece).expect("our own framing").as_slice() {
            [message] => assert_eq!(G::read_answer(&question, message).as_ref(), Ok(&answer)),
            none => assert!(
                none.is_empty() && answer == Answer::Acknowledged && !G::ACKNOWLEDGES_NOTIFICATIONS
            ),
        }
        assert_eq!(table.accept(&answer), Ok(None), "{answer} in\n{question}");
        if seat == 0 {
            transcript.extend([sent, reply].concat());
        }
    }
    assert!(table.outcome().is_some(), "{table}");
    transcript
}

/// Picks a legal move at random.
pub type Chooser<G> = fn(&<G as crate::Game>::Situation, &mut Random) -> <G as crate::Game>::Move;

/// Random games end, and each of their messages means the same at both ends of the wire.
pub fn games_survive_the_wire<G: Wire>(choose: Chooser<G>) {
    let run =
        TestRunner::new(seeded_cases(24)).run(&(any::<u64>(), 1..200_usize), |(seed, piece)| {
            play_over_the_wire::<G>(seed, piece, choose);
            Ok(())
        });
    run.unwrap();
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
    let run = TestRunner::new(seeded_cases(1000)).run(&damage, |damage| {
        let mut stream = transcript.clone();
        damage.into_iter().for_each(|(at, byte)| stream[at] = byte);
        survive::<G>(&stream);
        Ok(())
    });
    run.unwrap();
}

/// Whichever questions go unanswered, the game still comes to an end.
pub fn games_end_despite_ejections<G: Wire>(choose: Chooser<G>) {
    let run =
        TestRunner::new(seeded_cases(64)).run(&(any::<u64>(), 1..30_usize), |(seed, every)| {
            let (mut table, mut random) =
                (G::GameState::new(seed, Opening::Standard), seeded(seed));
            for asked in 1..10_000 {
                let Some((_, question)) = table.pending() else { break };
                if asked % every == 0 {
                    table.eject();
                } else {
                    table.accept(
                        &question.answer_with("x", |situation| choose(situation, &mut random)),
                    )?;
                }
            }
            prop_assert!(table.pending().is_none() && table.outcome().is_some());
            Ok(())
        });
    run.unwrap();
}

/// Players who never vary play a different game for nearly every seed.
pub fn varied_games_differ<G: Wire>(_: Chooser<G>) {
    let course = |seed| {
        let mut table = G::GameState::new(seed, Opening::Varied);
        let asked = std::iter::from_fn(|| {
            let (_, question) = table.pending()?;
            table.accept(&question.fallback()).expect("the fallback is legal");
            Some(question.to_string())
        });
        asked.take(12).collect::<String>()
    };
    let different = (0..100).map(course).collect::<std::collections::HashSet<_>>().len();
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

/// Our own referee passes the audit, and its games give a chance to make every kind of mistake.
pub fn our_referee_passes_the_audit<G: Checkable>(choose: Chooser<G>) {
    let mut unmade = G::ILLEGAL_MOVE_KINDS.to_vec();
    for seed in 0..20 {
        let mut table = G::GameState::new(seed, Opening::Standard);
        let mut audit = G::Audit::default();
        let mut random = seeded(seed);
        while let Some((seat, question)) = table.pending() {
            assert_eq!(audit.check_question(seat, &question), Ok(()));
            let answer = question.answer_with(G::SEATS[seat], |situation| {
                for (kind, mistake) in
                    if unmade.is_empty() { Vec::new() } else { G::illegal_moves(situation) }
                {
                    assert!(
                        G::judge(situation, &mistake).is_err(),
                        "{kind}: {mistake} in\n{situation}"
                    );
                    unmade.retain(|&other| other != kind);
                }
                choose(situation, &mut random)
            });
            audit.record_answer(seat, &question, &answer);
            table.accept(&answer).expect("a legal move");
        }
        assert!(audit.is_over());
    }
    assert_eq!(unmade, [""; 0]);
}

/// Pointing at whatever is on offer makes legal moves, and the backdrop has every shape that is drawn.
pub fn games_can_be_played_by_pointing<G: Picture>(_: Chooser<G>) {
    let (backdrop, spots) = (G::backdrop(), G::spots().len());
    let assert_drawn = |scene: &Scene| {
        for (shape, _) in scene.pieces.iter().chain(&scene.props) {
            assert!(backdrop.contains(&format!(r#"id="{shape}""#)), "{shape}");
        }
    };
    assert!(G::SEATS.iter().all(|seat| backdrop.contains(&format!(r#"id="seat-{seat}""#))));
    for seed in 0..4 {
        let (mut table, mut random) = (G::GameState::new(seed, Opening::Standard), seeded(seed));
        while let Some((seat, question)) = table.pending() {
            let answer = question.answer_with("x", |situation| {
                let mut picks = Vec::new();
                loop {
                    match G::partial_move(situation, &picks).expect("each pick was on offer") {
                        PartialMove::Done(chosen) => return chosen,
                        PartialMove::Open { scene, options, .. } => {
                            assert_drawn(&scene);
                            assert!(
                                scene.mover == Some(seat)
                                    && options.iter().all(|&option| option < spots)
                            );
                            let stray = (0..=spots).find(|spot| !options.contains(spot));
                            assert_eq!(
                                G::partial_move(situation, &[&picks, stray.as_slice()].concat()),
                                None
                            );
                            picks.push(*options.choose(&mut random).expect("an option"));
                        }
                    }
                }
            });
            if let Answer::Move(chosen) = &answer {
                assert_drawn(&G::scene(&question, Some(chosen)).expect("a move has a board"));
            }
            assert_eq!(table.accept(&answer), Ok(None), "{answer} in\n{question}");
        }
    }
}

/// Declares the tests that every game must pass, given its type and a [`Chooser`].
#[macro_export]
macro_rules! game_suite {
    ($game:ty, $choose:expr) => {
        $crate::game_suite!($game, $choose, games_survive_the_wire damaged_messages_never_panic games_end_despite_ejections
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

/// Declares a test of the sample of a corpus in `tests/data`, and an ignored one of all of it.
#[macro_export]
macro_rules! corpus_test {
    ($name:ident, $game:literal, $file:literal, $check:expr) => {
        mod $name {
            use super::*;

            #[test]
            fn sample() {
                $crate::testing::records(concat!("tests/data/", $file)).iter().for_each($check);
            }

            #[test]
            #[ignore = "needs ../shared"]
            fn whole() {
                $crate::testing::records(concat!("../../../shared/", $game, "/", $file))
                    .iter()
                    .for_each($check);
            }
        }
    };
}
