//! Short conversations that test whether a player knows each message and each rule.

use turnwire_core::{Question, Script, ShowsRule};

use crate::{
    Board, Color, GameOver, IllegalMove, Move, Play, Santorini, Situation, Square, illegal_moves,
};

/// Where blue's workers are when white is asked to place.
const BLUE_CORNERS: [Square; 2] = [Square::at(0, 0), Square::at(0, 4)];

/// A board that is set up to test one rule, and so cannot follow from the placement.
///
/// Blue plays. It has little choice, so a player that does not know the rule cannot pass by luck.
struct RuleTest {
    name: &'static str,
    /// A digit for each square, with a space between rows.
    heights: &'static str,
    /// The row and the column of blue1, blue2, white1 and white2.
    workers: [[u8; 2]; 4],
    /// Recognises a play of a real game that shows the same rule.
    shown_by: ShowsRule<Santorini>,
}

const RULE_TESTS: [RuleTest; 7] = [
    RuleTest {
        name: "a step and a build",
        heights: "00000 00000 00000 00000 00000",
        workers: [[0, 0], [0, 4], [4, 4], [4, 0]],
        shown_by: |_, chosen| matches!(chosen, Move::Play(Play { build: Some(_), .. })),
    },
    RuleTest {
        name: "a step goes up one level at most",
        heights: "01240 23444 44444 44400 04400",
        workers: [[0, 0], [4, 0], [4, 4], [3, 3]],
        shown_by: |situation, _| {
            breakable_rules(situation).any(|rule| matches!(rule, IllegalMove::TooHigh { .. }))
        },
    },
    RuleTest {
        name: "a step may go down any way",
        heights: "20440 44444 44444 44400 04400",
        workers: [[0, 0], [4, 0], [4, 4], [3, 3]],
        shown_by: steps_down_two_levels,
    },
    RuleTest {
        name: "a dome cannot be entered or built on",
        heights: "04444 40444 44444 44400 04400",
        workers: [[0, 0], [4, 0], [4, 4], [3, 3]],
        shown_by: |situation, _| {
            breakable_rules(situation).any(|rule| matches!(rule, IllegalMove::Dome { .. }))
        },
    },
    RuleTest {
        name: "a worker's square cannot be entered or built on",
        heights: "00044 00444 44444 44444 04444",
        workers: [[0, 0], [4, 0], [0, 1], [1, 1]],
        shown_by: |situation, _| {
            breakable_rules(situation).any(|rule| matches!(rule, IllegalMove::Occupied { .. }))
        },
    },
    RuleTest {
        name: "the square that was left may be built on",
        heights: "44444 44444 44004 44444 04040",
        workers: [[2, 2], [4, 0], [4, 2], [4, 4]],
        shown_by: builds_where_it_stood,
    },
    RuleTest {
        name: "a step onto level 3 wins, and has no build",
        heights: "23444 44444 44444 44400 04400",
        workers: [[0, 0], [4, 0], [4, 4], [3, 3]],
        shown_by: |_, chosen| matches!(chosen, Move::Play(Play { build: None, .. })),
    },
];

impl RuleTest {
    fn script(&self) -> Script<Santorini> {
        let board = set_up_board(self.heights, self.workers);
        let script = new_script(self.name, Color::Blue, None, Some(board));
        Script { shown_by: Some(self.shown_by), ..script }
    }
}

/// The scripts that test the messages, and then those that test the rules.
pub(crate) fn all() -> Vec<Script<Santorini>> {
    let opposite_corners = [Square::at(4, 4), Square::at(0, 0)];
    let mut scripts = vec![
        new_script("Register, Place and Game Over", Color::Blue, None, None),
        new_script(
            "placing beside the opponent's workers",
            Color::White,
            Some(opposite_corners),
            None,
        ),
        white_plays(),
    ];
    scripts.extend(RULE_TESTS.iter().map(RuleTest::script));
    scripts
}

/// An easy board that cannot follow from the placement. A correct player fails on it only if it
/// keeps track of the game.
pub(crate) fn history_probe(color: Color) -> Script<Santorini> {
    let taken = match color {
        Color::Blue => None,
        Color::White => Some(BLUE_CORNERS),
    };
    let board = set_up_board("00000 00000 00000 00000 10101", [[1, 2], [1, 0], [2, 4], [3, 2]]);
    new_script("a board out of sequence", color, taken, Some(board))
}

fn white_plays() -> Script<Santorini> {
    let name = "white moves its own workers";
    let script = new_script(name, Color::White, Some(BLUE_CORNERS), Some(Board::CORNERS));
    let shown_by: ShowsRule<Santorini> =
        |situation, _| matches!(situation, Situation::Play { color: Color::White, .. });
    Script { shown_by: Some(shown_by), ..script }
}

/// Sends `Register`, `Place` beside `taken`, one `Play` if there is a `board`, and `Game Over`.
fn new_script(
    name: &'static str,
    color: Color,
    taken: Option<[Square; 2]>,
    board: Option<Board>,
) -> Script<Santorini> {
    let mut questions = vec![Question::Greet(())];
    questions.push(Question::Choose(Situation::Place { color, taken }));
    if let Some(board) = board {
        questions.push(Question::Choose(Situation::Play { color, board }));
    }
    questions.push(Question::Notify(GameOver { winner: "nobody".to_owned() }));
    Script { name, seat: color.seat(), questions, shown_by: None }
}

/// The board for `heights` and `workers`, which are written as in a [`RuleTest`].
fn set_up_board(heights: &str, workers: [[u8; 2]; 4]) -> Board {
    let digits = heights.bytes().filter(u8::is_ascii_digit);
    let heights: Vec<u8> = digits.map(|digit| digit - b'0').collect();
    let heights = heights.try_into().expect("a height for each square");
    let workers = workers.map(|[row, column]| Square::at(row, column));
    Board::new(heights, workers).expect("a possible board")
}

/// The rules that a player could break in `situation`.
fn breakable_rules(situation: &Situation) -> impl Iterator<Item = IllegalMove> {
    illegal_moves::with_broken_rules(situation).map(|(_, rule)| rule)
}

fn steps_down_two_levels(situation: &Situation, chosen: &Move) -> bool {
    let (Situation::Play { board, .. }, Move::Play(play)) = (situation, chosen) else {
        return false;
    };
    let from = board.square(play.worker);
    let Some(to) = from.toward(play.step) else { return false };
    board.height(from) == board.height(to) + 2
}

fn builds_where_it_stood(situation: &Situation, chosen: &Move) -> bool {
    let (Situation::Play { board, .. }, Move::Play(play)) = (situation, chosen) else {
        return false;
    };
    let from = board.square(play.worker);
    let Some(to) = from.toward(play.step) else { return false };
    play.build.is_some_and(|build| to.toward(build) == Some(from))
}
