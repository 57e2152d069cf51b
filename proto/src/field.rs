use std::fmt::Display;
use std::ops::RangeInclusive;

/// A field that is missing or wrong, by its path in the message.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{path}: {problem}")]
pub struct BadField {
    path: String,
    problem: String,
}

pub(crate) type Result<T> = std::result::Result<T, BadField>;

impl BadField {
    /// Says what is wrong with the field at `path`.
    pub fn new(path: &str, problem: impl Display) -> Self {
        Self { path: path.to_owned(), problem: problem.to_string() }
    }

    fn within(self, parent: impl Display) -> Self {
        let dot = if self.path.is_empty() { "" } else { "." };
        Self { path: format!("{parent}{dot}{}", self.path), ..self }
    }
}

impl From<BadField> for tonic::Status {
    fn from(bad: BadField) -> Self {
        Self::invalid_argument(bad.to_string())
    }
}

/// Reads a message that must be there.
pub(crate) fn required<M, T>(
    name: &str,
    field: Option<&M>,
    read: impl Fn(&M) -> Result<T>,
) -> Result<T> {
    read(field.ok_or_else(|| BadField::new(name, "is missing"))?).map_err(|bad| bad.within(name))
}

/// Reads each item of a repeated field.
pub(crate) fn each<M, T>(
    name: &str,
    items: &[M],
    read: impl Fn(&M) -> Result<T>,
) -> Result<Vec<T>> {
    let mut all = Vec::with_capacity(items.len().min(32));
    for (index, item) in items.iter().enumerate() {
        all.push(read(item).map_err(|bad| bad.within(format_args!("{name}[{index}]")))?);
    }
    Ok(all)
}

/// Reads a repeated field that has exactly `N` items.
pub(crate) fn exactly<M, T, const N: usize>(
    name: &str,
    items: &[M],
    read: impl Fn(&M) -> Result<T>,
) -> Result<[T; N]> {
    let wrong_count = |_| BadField::new(name, format_args!("needs {N} items, not {}", items.len()));
    each(name, items, read)?.try_into().map_err(wrong_count)
}

/// Reads a number that must be there.
pub(crate) fn number(name: &str, field: Option<u32>, range: RangeInclusive<u8>) -> Result<u8> {
    let value = field.ok_or_else(|| BadField::new(name, "is missing"))?;
    let out_of_range = || {
        BadField::new(
            name,
            format_args!("must be {} to {}, not {value}", range.start(), range.end()),
        )
    };
    u8::try_from(value).ok().filter(|value| range.contains(value)).ok_or_else(out_of_range)
}

/// Reads the `turns` field of a request to analyze.
pub fn read_turns(turns: Option<u32>) -> Result<usize> {
    number("turns", turns.or(Some(5)), 1..=100).map(usize::from)
}

/// Reads an enum whose values from 1 stand for `all`.
pub(crate) fn variant<T: Copy>(name: &str, value: i32, all: &[T]) -> Result<T> {
    match usize::try_from(value) {
        Ok(0) => Err(BadField::new(name, "is missing")),
        Ok(number) if number <= all.len() => Ok(all[number - 1]),
        _ => Err(BadField::new(name, format_args!("has the unknown value {value}"))),
    }
}
