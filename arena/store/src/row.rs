//! Reads the enums that a row holds as text.

use rusqlite::Row;
use rusqlite::types::Type;
use turnwire_core::FaultKind;
use turnwire_referee::Score;

pub(crate) fn read_score(row: &Row<'_>, column: usize) -> rusqlite::Result<Score> {
    // The schema allows only these two words and `loss`.
    Ok(match row.get_ref(column)?.as_str()? {
        "win" => Score::Win,
        "draw" => Score::Draw,
        _ => Score::Loss,
    })
}

/// The kind of a forfeit, or `None` if the seat did not forfeit.
pub(crate) fn read_forfeit_kind(
    row: &Row<'_>,
    column: usize,
) -> rusqlite::Result<Option<FaultKind>> {
    let Some(name) = row.get_ref(column)?.as_str_or_null()? else { return Ok(None) };
    match name.parse::<FaultKind>() {
        Ok(kind) => Ok(Some(kind)),
        Err(error) => {
            Err(rusqlite::Error::FromSqlConversionFailure(column, Type::Text, Box::new(error)))
        }
    }
}
