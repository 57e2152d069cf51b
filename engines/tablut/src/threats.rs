//! The network's inputs that count each side's threats to capture.
//!
//! Whether a soldier can be taken depends on whole rows and columns, which is hard to learn from the
//! squares of the pieces. These inputs say so directly.

use turnwire_tablut::bits::{CAMPS, beside, between, reach};
use turnwire_tablut::{Board, Position, Side};

/// The inputs for `position`, in one word. `near_king` is the area around the king, and
/// `king_reach` has the squares to which he can move.
#[inline(always)]
pub(crate) fn threat_inputs(position: &Position, near_king: u128, king_reach: u128) -> u64 {
    let board = &position.board;
    let king = board.king().bit();
    let black = board.soldiers(Side::Black);
    let black_reach = reach(black, board.occupied());
    let white_reach = reach(board.soldiers(Side::White), board.occupied()) | king_reach;
    let black_captures = black_reach & capturing_squares(board, Side::Black);
    let white_captures = white_reach & capturing_squares(board, Side::White);

    // Each entry is a set of squares, and the most that are counted.
    let counts = [
        (black_captures, 3),
        (white_captures, 3),
        (black_captures & near_king, 2),
        (white_captures & near_king, 2),
        (white_captures & king_reach, 1),
        (black_reach & beside(king), 3),
        (king & between(black_reach, black_reach), 1),
        (king & between(black_reach, black | CAMPS), 1),
    ];

    // The first input is the side to move. Then a count of n sets the first n inputs of its entry.
    let mut inputs = position.side as u64;
    let mut first_input = 1;
    for (squares, max_count) in counts {
        let count = squares.count_ones().min(max_count);
        inputs |= ((1 << count) - 1) << first_input;
        first_input += max_count;
    }
    inputs
}

/// The squares on which an arriving piece of `side` would capture a soldier.
#[inline(always)]
fn capturing_squares(board: &Board, side: Side) -> u128 {
    Position { board: *board, side }.capturing_squares()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn inputs_of(rows: [&str; 9], side: Side) -> u64 {
        let board: Board = rows.join("/").parse().unwrap();
        threat_inputs(&Position { board, side }, 0, 0)
    }

    #[test]
    fn a_capture_counts_only_if_a_piece_can_reach_its_square() {
        const EMPTY: &str = ".........";
        let with_second_row =
            |row| ["..B......", row, "BW.......", EMPTY, "....K....", EMPTY, EMPTY, EMPTY, EMPTY];
        const BLACK_CAN_CAPTURE: u64 = 0b10;
        assert_eq!(inputs_of(with_second_row(EMPTY), Side::White) & 0xf, BLACK_CAN_CAPTURE);
        assert_eq!(inputs_of(with_second_row("..W......"), Side::White) & 0xf, 0);
    }
}
