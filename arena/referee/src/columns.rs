//! Text in aligned columns, for a terminal.

use std::io::Write;

use tabwriter::TabWriter;
use turnwire_core::printable;

/// Aligns `rows` under `header`. Control characters in a cell are escaped, so that they cannot
/// break the layout or reach the terminal.
pub fn columns<const N: usize>(
    header: [&str; N],
    rows: impl IntoIterator<Item = [String; N]>,
) -> String {
    let rows = std::iter::once(header.map(str::to_owned)).chain(rows);
    columns_of_rows(rows.map(Vec::from))
}

/// The same, for a table whose columns vary from one run to the next. The first row is the header.
pub fn columns_of_rows(rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let mut writer = TabWriter::new(Vec::new());
    for row in rows {
        write_row(&mut writer, &row);
    }

    let aligned = writer.into_inner().unwrap_or_default();
    String::from_utf8_lossy(&aligned).trim_end().to_owned()
}

fn write_row(writer: &mut TabWriter<Vec<u8>>, row: &[String]) {
    let cells: Vec<String> = row.iter().map(|cell| printable(cell)).collect();
    writeln!(writer, "{}", cells.join("\t")).expect("text can be written to memory");
}
