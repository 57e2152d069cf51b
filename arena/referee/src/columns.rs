use std::io::Write;

use tabwriter::TabWriter;
use turnwire_core::printable;

/// Rows of cells as aligned text. Whatever a cell holds stays text.
pub fn columns<const N: usize>(
    header: [&str; N],
    rows: impl IntoIterator<Item = [String; N]>,
) -> String {
    let mut table = TabWriter::new(Vec::new());
    for row in std::iter::once(header.map(str::to_owned)).chain(rows) {
        writeln!(table, "{}", row.map(|cell| printable(&cell)).join("\t"))
            .expect("text can be written to memory");
    }
    String::from_utf8_lossy(&table.into_inner().unwrap_or_default()).trim_end().to_owned()
}
