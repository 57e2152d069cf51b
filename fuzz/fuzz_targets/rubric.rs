//! An input is a rubric.

#![no_main]

use turnwire_fuzz::{InputFile, accepted};
use turnwire_grading::Rubric;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let input = InputFile::new("rubric.toml", bytes);
    if let Some(rubric) = accepted(Rubric::read(Some(&input.path), 2)) {
        accepted(rubric.check_engines(&turnwire_tablut_engine::catalog()));
    }
});
