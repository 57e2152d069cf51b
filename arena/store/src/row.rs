//! Reads the values of our own types from a row.

use std::time::Duration;

use rusqlite::Row;
use rusqlite::types::Type;
use turnwire_core::FaultKind;
use turnwire_referee::{Machine, Score, ThinkingTime};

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

/// Reads `timed_moves`, `total_micros`, `longest_micros` and `allowed_micros`, from `column` on.
pub(crate) fn read_thinking_time(row: &Row<'_>, column: usize) -> rusqlite::Result<ThinkingTime> {
    let duration = |micros: i64| Duration::from_micros(micros as u64);
    Ok(ThinkingTime {
        moves: row.get(column)?,
        total: duration(row.get(column + 1)?),
        longest: duration(row.get(column + 2)?),
        allowed: row.get::<_, Option<i64>>(column + 3)?.map(duration),
    })
}

/// Reads `machine` and `nodes_per_second`, from `column` on.
pub(crate) fn read_machine(row: &Row<'_>, column: usize) -> rusqlite::Result<Option<Machine>> {
    let Some(name) = row.get(column)? else { return Ok(None) };
    Ok(Some(Machine { name, nodes_per_second: row.get::<_, i64>(column + 1)? as u64 }))
}
