use turnwire_search::Score;
use turnwire_tablut::bits::{EDGE, beside, reach};
use turnwire_tablut::{Board, Side};

/// White starts with half as many soldiers, so the opening is level.
const WHITE_SOLDIER: Score = 160;
const BLACK_SOLDIER: Score = 80;
/// Each square that the king reaches in one move, and each edge square that he reaches in two.
const KING_MOVE: Score = 5;
const WAY_OUT: Score = 30;
/// Each black soldier beside the king.
const BESIEGER: Score = 35;
/// Each edge square that he could get to if white's own soldiers stepped aside.
const GAP: Score = 3;
/// About what the gaps are worth at the opening.
const OPENING_GAPS: Score = 60;

/// How much better white stands than black.
pub(crate) fn for_white(board: &Board) -> Score {
    let count = |bits: u128| bits.count_ones() as Score;
    let (king, black) = (board.king().bit(), board.soldiers(Side::Black));
    let others = board.occupied() & !king;
    let king_moves = reach(king, others);
    let unblocked = reach(reach(king, black), black);
    WHITE_SOLDIER * count(board.soldiers(Side::White)) - BLACK_SOLDIER * count(black)
        + KING_MOVE * count(king_moves)
        + WAY_OUT * count(reach(king_moves, others) & EDGE)
        - BESIEGER * count(beside(king) & black)
        + GAP * count(reach(unblocked, black) & EDGE)
        - OPENING_GAPS
}
