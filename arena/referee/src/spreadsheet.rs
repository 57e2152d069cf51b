//! Makes a user's text safe to put in a CSV file.

use turnwire_core::printable;

/// `text` as a cell. If a spreadsheet would run it as a formula, it gets an apostrophe.
pub fn spreadsheet_text(text: &str) -> String {
    let text = printable(text);
    let looks_like_formula = text.trim_start().starts_with(['=', '+', '-', '@']);
    if looks_like_formula { format!("'{text}") } else { text }
}
