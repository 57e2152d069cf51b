//! Reads a YAML file that anyone may have written.
//!
//! The loader has no limits of its own. Deep nesting would overflow its stack. It also copies a value
//! for each alias, so a few lines of aliases to aliases would fill the memory.

use std::collections::HashMap;

use yaml_rust2::parser::Parser;
use yaml_rust2::{Event, ScanError, Yaml, YamlLoader};

const MAX_DEPTH: usize = 64;
const MAX_COPIED_MEBIBYTES: usize = 256;
/// The parser gives this number to a value that no alias can name.
const NO_ANCHOR: usize = 0;

/// Why some text cannot be loaded.
#[derive(Debug, thiserror::Error)]
pub(crate) enum YamlError {
    #[error(transparent)]
    Syntax(#[from] ScanError),
    #[error("its values are nested more than {MAX_DEPTH} deep")]
    TooDeep,
    #[error("its aliases stand for more than {MAX_COPIED_MEBIBYTES} MiB")]
    TooLarge,
}

/// What a value would take once it is loaded.
#[derive(Clone, Copy, Default)]
struct Size {
    bytes: usize,
    /// How many lists or maps lie inside each other in it.
    depth: usize,
}

/// Adds up the sizes of a file's values, without loading them.
#[derive(Default)]
struct SizeCheck {
    /// The lists and maps that have not ended yet, each with its anchor and its size so far.
    open: Vec<(usize, Size)>,
    by_anchor: HashMap<usize, Size>,
    copied_bytes: usize,
}

/// The documents in `text`.
pub(crate) fn load(text: &str) -> Result<Vec<Yaml>, YamlError> {
    let mut parser = Parser::new_from_str(text);
    let mut check = SizeCheck::default();
    loop {
        match parser.next_token()? {
            (Event::StreamEnd, _) => return Ok(YamlLoader::load_from_str(text)?),
            (event, _) => check.add_event(event)?,
        }
    }
}

impl SizeCheck {
    fn add_event(&mut self, event: Event) -> Result<(), YamlError> {
        match event {
            Event::SequenceStart(anchor, _) | Event::MappingStart(anchor, _) => {
                self.open.push((anchor, Size { bytes: size_of::<Yaml>(), depth: 1 }));
            }
            Event::SequenceEnd | Event::MappingEnd => {
                let (anchor, size) = self.open.pop().unwrap_or_default();
                self.add_value(anchor, size)?;
            }
            Event::Scalar(text, _, anchor, _) => {
                self.add_value(anchor, Size { bytes: size_of::<Yaml>() + text.len(), depth: 0 })?;
            }
            Event::Alias(anchor) => {
                let size = self.by_anchor.get(&anchor).copied().unwrap_or_default();
                self.copied_bytes += size.bytes;
                self.add_value(NO_ANCHOR, size)?;
            }
            _ => {}
        }
        Ok(())
    }

    /// Adds a whole value to the list or the map that holds it.
    fn add_value(&mut self, anchor: usize, size: Size) -> Result<(), YamlError> {
        if anchor != NO_ANCHOR {
            self.by_anchor.insert(anchor, size);
            self.copied_bytes += size.bytes;
        }
        if self.copied_bytes > MAX_COPIED_MEBIBYTES << 20 {
            return Err(YamlError::TooLarge);
        }
        if self.open.len() + size.depth > MAX_DEPTH {
            return Err(YamlError::TooDeep);
        }

        if let Some((_, parent)) = self.open.last_mut() {
            parent.bytes += size.bytes;
            parent.depth = parent.depth.max(size.depth + 1);
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A file in which each of so many `lines` is a list of `copies` aliases to the line before.
    fn aliases(lines: usize, copies: usize) -> String {
        let mut text = "- &0 x\n".to_owned();
        for line in 1..=lines {
            let items = vec![format!("*{}", line - 1); copies];
            text += &format!("- &{line} [{}]\n", items.join(", "));
        }
        text
    }

    #[test]
    fn an_alias_stands_for_its_value() {
        assert_eq!(load(&aliases(2, 3)).unwrap()[0][2][2][2].as_str(), Some("x"));
    }

    #[test]
    fn aliases_that_would_fill_the_memory_are_refused() {
        assert!(matches!(load(&aliases(7, 9)), Err(YamlError::TooLarge)));
    }

    #[test]
    fn deep_nesting_is_refused_whether_it_is_written_out_or_made_of_aliases() {
        let nested = |depth| "- ".repeat(depth) + "x";
        assert!(load(&nested(MAX_DEPTH)).is_ok());
        for text in [nested(MAX_DEPTH + 1), nested(200_000), aliases(MAX_DEPTH, 1)] {
            assert!(matches!(load(&text), Err(YamlError::TooDeep)));
        }
    }
}
