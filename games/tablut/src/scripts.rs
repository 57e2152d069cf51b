//! Short conversations that test whether a client knows each message and each rule.

use turnwire_core::{Question, Script, ShowsRule};

use crate::bits::CAMPS;
use crate::illegal_moves::with_broken_rules;
use crate::{
    Board, IllegalMove, Move, Pawn, Position, Side, Situation, Square, State, Tablut, Turn,
};

/// A board that is set up to test one rule, and so cannot follow from the opening.
///
/// The mover has few legal moves, and most of the moves that look natural break the rule.
struct RuleTest {
    name: &'static str,
    mover: Side,
    king: &'static str,
    white_soldiers: &'static [&'static str],
    /// There are always at least two, since the official random client crashes with one.
    black_soldiers: &'static [&'static str],
    /// Recognises a turn of a real game in which the same rule could be broken.
    shown_by: ShowsRule<Tablut>,
}

const RULE_TESTS: [RuleTest; 6] = [
    RuleTest {
        name: "a piece cannot jump",
        mover: Side::White,
        king: "c3",
        white_soldiers: &[],
        black_soldiers: &["c2", "b3", "d3", "c5"],
        shown_by: |situation, _| {
            with_broken_rules(situation.position())
                .any(|(_, rule)| matches!(rule, IllegalMove::Blocked { .. }))
        },
    },
    RuleTest {
        name: "the king cannot return to the throne, or cross it",
        mover: Side::White,
        king: "e3",
        white_soldiers: &[],
        black_soldiers: &["d3", "f3", "a1"],
        shown_by: |situation, _| {
            let king = situation.position().board.king();
            stopped_by_throne(situation).any(|stopped| stopped.from == king)
        },
    },
    RuleTest {
        name: "white cannot enter or cross a camp",
        mover: Side::White,
        king: "c5",
        white_soldiers: &[],
        black_soldiers: &["c4", "c6", "i9"],
        shown_by: |situation, _| {
            situation.position().side == Side::White && stopped_by_camp(situation).next().is_some()
        },
    },
    RuleTest {
        name: "black cannot cross the throne",
        mover: Side::Black,
        king: "c7",
        white_soldiers: &["d4", "f4"],
        black_soldiers: &["e4", "i9"],
        shown_by: |situation, _| {
            situation.position().side == Side::Black
                && stopped_by_throne(situation).next().is_some()
        },
    },
    RuleTest {
        name: "black cannot return to a camp",
        mover: Side::Black,
        king: "c7",
        white_soldiers: &["b3", "d3", "a2", "c1"],
        black_soldiers: &["a1", "a3"],
        shown_by: |situation, _| {
            situation.position().side == Side::Black
                && stopped_by_camp(situation).any(|stopped| !stopped.from.is_in(CAMPS))
        },
    },
    RuleTest {
        name: "black cannot enter the opposite camp",
        mover: Side::Black,
        king: "c7",
        white_soldiers: &["a3"],
        black_soldiers: &["a4", "a5"],
        shown_by: |situation, _| {
            situation.position().side == Side::Black
                && stopped_by_camp(situation).any(|stopped| stopped.from.is_in(CAMPS))
        },
    },
];

impl RuleTest {
    fn script(&self) -> Script<Tablut> {
        let board = self.board();
        let script = new_script(self.name, board, Position { board, side: self.mover });
        Script { shown_by: Some(self.shown_by), ..script }
    }

    fn board(&self) -> Board {
        let square = |name: &str| name.parse::<Square>().expect("a square");
        let mut pieces = vec![(square(self.king), Pawn::King)];
        for name in self.white_soldiers {
            pieces.push((square(name), Pawn::White));
        }
        for name in self.black_soldiers {
            pieces.push((square(name), Pawn::Black));
        }
        Board::new(pieces).expect("a possible board")
    }
}

/// The scripts that test each side's first move, and then those that test the rules.
pub(crate) fn all() -> Vec<Script<Tablut>> {
    let mut scripts = vec![
        new_script("white's name and first move", Board::OPENING, Position::OPENING),
        new_script("black waits for its turn", Board::OPENING, position_after(&["e3-h3"])),
    ];
    scripts.extend(RULE_TESTS.iter().map(RuleTest::script));
    scripts
}

/// An easy board that cannot be the first of a game. A correct client fails on it only if it keeps
/// track of the game.
pub(crate) fn history_probe(side: Side) -> Script<Tablut> {
    let board = position_after(&["e3-h3", "d1-b1", "e7-b7", "f9-h9"]).board;
    new_script("a board out of sequence", board, Position { board, side })
}

/// Asks for a name and for one move in `position`, and then announces a draw.
///
/// Black is first told that white is to move on `previous_board`, as it would be in a game.
fn new_script(name: &'static str, previous_board: Board, position: Position) -> Script<Tablut> {
    let situation = Situation::new(position, &[]).expect("a position with a move");

    let mut questions = vec![Question::Greet(position.side)];
    if position.side == Side::Black {
        questions.push(Question::Notify(State { board: previous_board, turn: Turn::White }));
    }
    questions.push(Question::Choose(situation));
    questions.push(Question::Notify(State { board: position.board, turn: Turn::Draw }));
    Script { name, seat: position.side.seat(), questions, shown_by: None }
}

/// The position after these moves from the opening.
fn position_after(moves: &[&str]) -> Position {
    let mut position = Position::OPENING;
    for notation in moves {
        let (next, _wins) = position.after(notation.parse().expect("a move"));
        position = next;
    }
    position
}

/// The moves that are illegal because the throne is in their way.
fn stopped_by_throne(situation: &Situation) -> impl Iterator<Item = Move> {
    with_broken_rules(situation.position())
        .filter(|(_, rule)| matches!(rule, IllegalMove::Throne(_)))
        .map(|(illegal_move, _)| illegal_move)
}

/// The moves that are illegal because a camp is in their way.
fn stopped_by_camp(situation: &Situation) -> impl Iterator<Item = Move> {
    with_broken_rules(situation.position())
        .filter(|(_, rule)| matches!(rule, IllegalMove::Camp { .. }))
        .map(|(illegal_move, _)| illegal_move)
}
