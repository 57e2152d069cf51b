//! The rotations and reflections of a square board.

/// How many ways there are to rotate and reflect a square.
pub const SYMMETRIES: usize = 8;

// A symmetry is a number from 0 to 7. Each of its three bits asks for one reflection.
const FLIP_ROWS: usize = 1;
const FLIP_COLUMNS: usize = 2;
const TRANSPOSE: usize = 4;

/// The row and column to which `symmetry` takes a square, on a board that is `width` squares wide.
pub fn apply_symmetry(
    [mut row, mut column]: [usize; 2],
    width: usize,
    symmetry: usize,
) -> [usize; 2] {
    if symmetry & FLIP_ROWS != 0 {
        row = width - 1 - row;
    }
    if symmetry & FLIP_COLUMNS != 0 {
        column = width - 1 - column;
    }
    if symmetry & TRANSPOSE != 0 { [column, row] } else { [row, column] }
}
