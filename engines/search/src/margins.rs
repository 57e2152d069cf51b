//! Changes the numbers of a search by their names.

use std::ops::RangeInclusive;

use turnwire_core::{Margin, excerpt};

/// One number of a search that a user may set.
pub struct AdjustableMargin<'a> {
    /// Its name in an engine's options.
    pub name: &'static str,
    /// The number itself.
    pub value: &'a mut i32,
    /// The values with which the search works.
    pub range: RangeInclusive<i32>,
}

/// A margin that cannot be set.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum MarginError {
    #[error("this engine has no option {}; it has weights, {}", excerpt(name), known.join(", "))]
    Unknown { name: String, known: Vec<&'static str> },
    #[error("{name} is {} to {}, not {value}", range.start(), range.end())]
    OutOfRange { name: &'static str, range: RangeInclusive<i32>, value: i32 },
}

/// Gives each of the `wanted` values to the one of `adjustable` that has its name.
pub fn set_margins(
    adjustable: &mut [AdjustableMargin<'_>],
    wanted: &[Margin],
) -> Result<(), MarginError> {
    for Margin { name, value } in wanted {
        let Some(margin) = adjustable.iter_mut().find(|margin| margin.name == name) else {
            let known = adjustable.iter().map(|margin| margin.name).collect();
            return Err(MarginError::Unknown { name: name.clone(), known });
        };
        if !margin.range.contains(value) {
            let range = margin.range.clone();
            return Err(MarginError::OutOfRange { name: margin.name, range, value: *value });
        }
        *margin.value = *value;
    }
    Ok(())
}
