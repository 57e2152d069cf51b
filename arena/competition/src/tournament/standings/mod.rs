//! A tournament's standings, as text, JSON, CSV and a cross table.

mod columns;
mod compute;
mod machines;
mod output;
mod pseudonyms;
mod table;
mod waiting_entrants;

pub use self::columns::ExtraColumn;
pub use self::machines::Machines;
pub use self::table::Standings;
