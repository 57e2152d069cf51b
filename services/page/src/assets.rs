//! The files of the `assets` folder, built into the program.

use include_dir::{Dir, include_dir};

static FILES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/assets");

/// The text of the file with this name, if there is one.
pub(crate) fn text(name: &str) -> Option<&'static str> {
    FILES.get_file(name)?.contents_utf8()
}
