//! Reads and checks the fields of a message. An error gives the path to the field that is wrong.
//!
//! Each function takes the field's `name` for that path. The name is empty for an item of a list,
//! or for a whole message, since the caller adds that part of the path.

use std::fmt::Display;
use std::ops::RangeInclusive;

/// The most items for which memory is reserved before any of a repeated field has been checked.
const MAX_RESERVED_ITEMS: usize = 32;
/// How many turns an analysis ranks if its request does not say.
const DEFAULT_TURN_COUNT: u32 = 5;
const MAX_TURN_COUNT: u8 = 100;

/// A field that is missing or wrong, by its path in the message.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{path}: {problem}")]
pub struct BadField {
    path: String,
    problem: String,
}

pub(crate) type FieldResult<T> = Result<T, BadField>;

impl BadField {
    /// Says what is wrong with the field at `path`.
    pub fn new(path: &str, problem: impl Display) -> Self {
        Self { path: path.to_owned(), problem: problem.to_string() }
    }

    /// Says that the field at `path` is not set.
    pub fn missing(path: &str) -> Self {
        Self::new(path, "is missing")
    }

    /// Puts `parent` at the start of the path.
    fn within(self, parent: impl Display) -> Self {
        let dot = if self.path.is_empty() { "" } else { "." };
        Self { path: format!("{parent}{dot}{}", self.path), ..self }
    }
}

impl From<BadField> for tonic::Status {
    fn from(bad_field: BadField) -> Self {
        Self::invalid_argument(bad_field.to_string())
    }
}

/// Reads a message that must be there.
pub(crate) fn read_message<Message, T>(
    name: &str,
    field: Option<&Message>,
    read: impl Fn(&Message) -> FieldResult<T>,
) -> FieldResult<T> {
    let message = field.ok_or_else(|| BadField::missing(name))?;
    read(message).map_err(|error| error.within(name))
}

/// Reads each item of a repeated field.
pub(crate) fn read_list<Item, T>(
    name: &str,
    items: &[Item],
    read: impl Fn(&Item) -> FieldResult<T>,
) -> FieldResult<Vec<T>> {
    let mut values = Vec::with_capacity(items.len().min(MAX_RESERVED_ITEMS));
    for (index, item) in items.iter().enumerate() {
        let value = read(item).map_err(|error| error.within(format_args!("{name}[{index}]")))?;
        values.push(value);
    }
    Ok(values)
}

/// Reads a repeated field that must have exactly `N` items.
pub(crate) fn read_array<Item, T, const N: usize>(
    name: &str,
    items: &[Item],
    read: impl Fn(&Item) -> FieldResult<T>,
) -> FieldResult<[T; N]> {
    let values = read_list(name, items, read)?;
    let count = values.len();
    values.try_into().map_err(|_| BadField::new(name, format_args!("needs {N} items, not {count}")))
}

/// Reads a number that must be there, and within `range`.
pub(crate) fn read_number(
    name: &str,
    field: Option<u32>,
    range: RangeInclusive<u8>,
) -> FieldResult<u8> {
    let value = field.ok_or_else(|| BadField::missing(name))?;
    match u8::try_from(value) {
        Ok(number) if range.contains(&number) => Ok(number),
        _ => {
            let problem = format!("must be {} to {}, not {value}", range.start(), range.end());
            Err(BadField::new(name, problem))
        }
    }
}

/// Reads an enum. Its value 1 stands for the first of `variants`, since 0 means "not set".
pub(crate) fn read_enum<T: Copy>(name: &str, value: i32, variants: &[T]) -> FieldResult<T> {
    match usize::try_from(value) {
        Ok(0) => Err(BadField::missing(name)),
        Ok(number) if number <= variants.len() => Ok(variants[number - 1]),
        _ => Err(BadField::new(name, format_args!("has the unknown value {value}"))),
    }
}

/// Reads the `turns` field of a request to analyze, which says how many turns to rank.
pub fn read_turn_count(turns: Option<u32>) -> FieldResult<usize> {
    let turns = turns.unwrap_or(DEFAULT_TURN_COUNT);
    read_number("turns", Some(turns), 1..=MAX_TURN_COUNT).map(usize::from)
}
