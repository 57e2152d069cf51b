//! Checks the safe plays against the reference model's corpus, and against a search with no bounds.

use std::time::Duration;

use proptest::prelude::*;
use serde_json::Value;
use turnwire_core::testing::seeded_cases;
use turnwire_core::{Budget, Engine, SearchLimits, corpus_test};
use turnwire_santorini::{Board, Color, Move, Play, Santorini, Situation, Squares};
use turnwire_santorini_engine::{LookAhead, Reading, catalog};

/// The question that a record of the corpus asks.
struct Case {
    board: Board,
    color: Color,
    turns: u8,
}

impl Case {
    fn read(record: &Value) -> Self {
        Self {
            board: record["board"].to_string().parse().unwrap(),
            color: if record["color"] == "white" { Color::White } else { Color::Blue },
            turns: record["n"].as_u64().unwrap() as u8,
        }
    }

    /// Even with no time, `engine` must take a win, and otherwise a safe play if there is one.
    fn assert_chooses_safely(&self, engine: &dyn Engine<Santorini>, safe_plays: &[Play]) {
        let Self { board, color, .. } = *self;
        let situation = Situation::Play { color, board };
        let chosen = engine.choose(&situation, &SearchLimits::new(Budget::of(Duration::ZERO)));
        assert_eq!(situation.judge(chosen), Ok(()));

        let Move::Play(play) = chosen else { return };
        assert!(safe_plays.is_empty() || safe_plays.contains(&play), "{play} in\n{board}");
        assert_eq!(play.build.is_some(), board.winning_steps(color).is_empty());
    }
}

fn check_look_ahead(record: &Value) {
    let case = Case::read(record);
    let Case { board, color, turns } = case;
    for (reading, key) in [(Reading::AnyLine, "any_line"), (Reading::Forced, "forced")] {
        let look_ahead = LookAhead { turns, reading };
        let safe_plays = look_ahead.safe_plays(&board, color);
        let notations: Vec<_> = safe_plays.iter().map(Play::notation).collect();
        assert_eq!(record[key], notations.join(" "), "{look_ahead:?}\n{board}");
        case.assert_chooses_safely(&look_ahead, &safe_plays);

        // With a configuration file, `best` keeps to the forced reading too.
        if reading == Reading::Forced {
            let config = tempfile::NamedTempFile::new().unwrap();
            std::fs::write(&config, format!("\u{feff}{{\"look-ahead\": {turns}}}\r\n")).unwrap();
            let best = catalog(config.path()).engine("best").unwrap();
            case.assert_chooses_safely(&*best, &safe_plays);
        }
    }
}

corpus_test!(safe_plays, "santorini", "lookahead.jsonl", check_look_ahead);

/// Checks `best` with no configured look-ahead, and about a hundredth of its usual second.
fn check_best(record: &Value) {
    let Case { board, color, turns } = Case::read(record);
    let best = catalog("absent".as_ref()).engine("best").unwrap();
    let choose = |board, color| {
        let limits = SearchLimits::new(Budget { nodes: Some(50_000), ..Budget::of(Duration::MAX) });
        match best.choose(&Situation::Play { color, board }, &limits) {
            Move::Play(play) => Some(play),
            _ => None,
        }
    };

    let safe_plays: Vec<&str> = record["forced"].as_str().unwrap().split_whitespace().collect();
    let is_safe = |play: &Play| safe_plays.contains(&play.notation().as_str());
    if !safe_plays.is_empty() {
        assert!(choose(board, color).is_some_and(|play| is_safe(&play)), "{color} in\n{board}");
    }

    // An unsafe play gives the opponent a forced win. As the opponent, `best` must win at once, or
    // leave no safe play.
    for blunder in board.plays(color).filter(|play| !is_safe(play)).step_by(5) {
        let after_blunder = board.play(color, blunder).unwrap();
        let reply = choose(after_blunder, color.opponent()).unwrap();
        let after_reply = after_blunder.play(color.opponent(), reply).unwrap();

        let wins_at_once = reply.build.is_none();
        let shorter = LookAhead { turns: turns - 1, reading: Reading::Forced };
        assert!(
            wins_at_once || (turns > 1 && shorter.safe_plays(&after_reply, color).is_empty()),
            "{reply} in\n{after_blunder}"
        );
    }
}

corpus_test!(best_misses_no_win_and_no_defence, "santorini", "lookahead.jsonl", check_best);

/// Whether `play` is safe, by the definition alone: every line is searched.
fn is_safe_by_full_search(board: &Board, us: Color, play: Play, look_ahead: LookAhead) -> bool {
    let opponent = us.opponent();
    let after_play = board.play(us, play).unwrap();
    if play.build.is_none() {
        return true;
    }
    if !after_play.winning_steps(opponent).is_empty() {
        return false;
    }
    if look_ahead.turns == 1 {
        return true;
    }

    let shorter = LookAhead { turns: look_ahead.turns - 1, ..look_ahead };
    after_play.plays(opponent).all(|reply| {
        let after_reply = after_play.play(opponent, reply).unwrap();
        if !after_reply.can_play(us) {
            return false;
        }
        let is_safe = |answer| is_safe_by_full_search(&after_reply, us, answer, shorter);
        match look_ahead.reading {
            Reading::Forced => after_reply.plays(us).any(is_safe),
            Reading::AnyLine => after_reply.plays(us).all(is_safe),
        }
    })
}

/// Boards with so many domes that even five turns can be searched in full.
fn cramped_boards() -> impl Strategy<Value = Board> {
    let height =
        prop_oneof![4 => Just(0_u8), 2 => Just(1), 1 => Just(2), 1 => Just(3), 14 => Just(4)];
    let shuffled_squares = Just(Squares::ALL.iter().collect::<Vec<_>>()).prop_shuffle();
    (prop::array::uniform25(height), shuffled_squares).prop_map(|(mut heights, squares)| {
        // The workers stand on the first four squares, which are lowered to level 0 or 1.
        let workers = &squares[..4];
        for square in workers {
            heights[square.index()] %= 2;
        }
        Board::new(heights, workers.try_into().unwrap()).unwrap()
    })
}

proptest! {
    #![proptest_config(seeded_cases(400))]

    #[test]
    fn the_bounds_never_change_the_answer(
        board in cramped_boards(),
        turns in 2..=5_u8,
        is_forced: bool,
    ) {
        let reading = if is_forced { Reading::Forced } else { Reading::AnyLine };
        let look_ahead = LookAhead { turns, reading };
        let expected: Vec<Play> = board
            .plays(Color::Blue)
            .filter(|&play| is_safe_by_full_search(&board, Color::Blue, play, look_ahead))
            .collect();
        prop_assert_eq!(look_ahead.safe_plays(&board, Color::Blue), expected);
    }
}
