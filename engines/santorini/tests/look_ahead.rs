//! The safe plays, against the reference model and against a search with no bounds.

use std::time::Duration;

use proptest::prelude::*;
use serde_json::Value;
use turnwire_core::testing::seeded_cases;
use turnwire_core::{Budget, Engine, SearchLimits, corpus_test};
use turnwire_santorini::{Board, Color, Move, Play, Situation, Squares};
use turnwire_santorini_engine::{LookAhead, Reading, catalog};

fn check_look_ahead(record: &Value) {
    let board: Board = record["board"].to_string().parse().unwrap();
    let color = Color::ALL[usize::from(record["color"] == "white")];
    let turns = record["n"].as_u64().unwrap() as u8;
    let assert_safe = |engine: &dyn Engine<_>, safe: &[Play]| {
        let situation = Situation::Play { color, board };
        let limits = SearchLimits::new(Budget::of(Duration::ZERO));
        let chosen = engine.choose(&situation, &limits);
        assert_eq!(situation.judge(chosen), Ok(()));
        let Move::Play(play) = chosen else { return };
        assert!(safe.is_empty() || safe.contains(&play), "{play} in\n{board}");
        assert_eq!(play.build.is_some(), board.winning_steps(color).is_empty());
    };
    for (reading, key) in [(Reading::AnyLine, "any_line"), (Reading::Forced, "forced")] {
        let look_ahead = LookAhead { turns, reading };
        let safe = look_ahead.safe_plays(&board, color);
        assert_eq!(
            record[key],
            safe.iter().map(Play::notation).collect::<Vec<_>>().join(" "),
            "{look_ahead:?}\n{board}"
        );
        assert_safe(&look_ahead, &safe);
        if reading == Reading::Forced {
            let config = tempfile::NamedTempFile::new().unwrap();
            std::fs::write(&config, format!("\u{feff}{{\"look-ahead\": {turns}}}\r\n")).unwrap();
            assert_safe(&*catalog(config.path()).engine("best").unwrap(), &safe);
        }
    }
}

corpus_test!(safe_plays, "santorini", "lookahead.jsonl", check_look_ahead);

/// With no look-ahead of its own, and a hundredth of its usual second.
fn check_best(record: &Value) {
    let board: Board = record["board"].to_string().parse().unwrap();
    let color = Color::ALL[usize::from(record["color"] == "white")];
    let turns = record["n"].as_u64().unwrap() as u8;
    let best = catalog("absent".as_ref()).engine("best").unwrap();
    let choose = |board, color| {
        let limits = SearchLimits::new(Budget { nodes: Some(50_000), ..Budget::of(Duration::MAX) });
        let Move::Play(play) = best.choose(&Situation::Play { color, board }, &limits) else {
            return None;
        };
        Some(play)
    };
    let safe: Vec<&str> = record["forced"].as_str().unwrap().split_whitespace().collect();
    let is_safe = |play: &Play| safe.contains(&play.notation().as_str());
    assert!(
        safe.is_empty() || choose(board, color).is_some_and(|play| is_safe(&play)),
        "{color} in\n{board}"
    );

    // Each other play hands over a win, which must be pressed home: after it nothing is safe.
    for blunder in board.plays(color).filter(|play| !is_safe(play)).step_by(5) {
        let board = board.play(color, blunder).unwrap();
        let reply = choose(board, color.opponent()).unwrap();
        let after = board.play(color.opponent(), reply).unwrap();
        let shorter = LookAhead { turns: turns - 1, reading: Reading::Forced };
        assert!(
            reply.build.is_none() || turns > 1 && shorter.safe_plays(&after, color).is_empty(),
            "{reply} in\n{board}"
        );
    }
}

corpus_test!(best_misses_no_win_and_no_defence, "santorini", "lookahead.jsonl", check_best);

fn is_safe(board: &Board, us: Color, play: Play, look_ahead: LookAhead) -> bool {
    let (after, them) = (board.play(us, play).unwrap(), us.opponent());
    let holds = |reply| {
        let board = after.play(them, reply).unwrap();
        let shorter = LookAhead { turns: look_ahead.turns - 1, ..look_ahead };
        let mut answers = board.plays(us).map(|answer| is_safe(&board, us, answer, shorter));
        board.can_play(us)
            && if look_ahead.reading == Reading::Forced {
                answers.any(|safe| safe)
            } else {
                answers.all(|safe| safe)
            }
    };
    play.build.is_none()
        || after.winning_steps(them).is_empty()
            && (look_ahead.turns == 1 || after.plays(them).all(holds))
}

/// Boards with so many domes that even five turns can be searched in full.
fn cramped_boards() -> impl Strategy<Value = Board> {
    let height =
        prop_oneof![4 => Just(0_u8), 2 => Just(1), 1 => Just(2), 1 => Just(3), 14 => Just(4)];
    let squares = Just(Squares::ALL.iter().collect::<Vec<_>>()).prop_shuffle();
    (prop::array::uniform25(height), squares).prop_map(|(mut heights, squares)| {
        squares[..4].iter().for_each(|square| heights[square.index()] %= 2);
        Board::new(heights, squares[..4].try_into().unwrap()).unwrap()
    })
}

proptest! {
    #![proptest_config(seeded_cases(400))]

    #[test]
    fn the_bounds_never_change_the_answer(board in cramped_boards(), turns in 2..=5_u8, is_forced: bool) {
        let look_ahead = LookAhead { turns, reading: if is_forced { Reading::Forced } else { Reading::AnyLine } };
        let expected: Vec<Play> = board.plays(Color::Blue).filter(|&play| is_safe(&board, Color::Blue, play, look_ahead)).collect();
        prop_assert_eq!(look_ahead.safe_plays(&board, Color::Blue), expected);
    }
}
