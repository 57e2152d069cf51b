//! Reads the TOML files that people write: tournaments, rubrics and manifests.

mod file;
mod values;

pub use file::TomlFile;
pub use values::{Parsed, Switch, TimeSpan};
