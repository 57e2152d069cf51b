/// Where symmetry 0 to 7 of a square board takes a row and a column.
pub fn reflect([row, column]: [usize; 2], width: usize, symmetry: usize) -> [usize; 2] {
    let flip = |line: usize, bit: usize| if symmetry & bit == 0 { line } else { width - 1 - line };
    let (row, column) = (flip(row, 1), flip(column, 2));
    if symmetry & 4 == 0 { [row, column] } else { [column, row] }
}
