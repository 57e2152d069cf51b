//! An input is a submission's `turnwire.toml`. Its commands are read, and never run.

#![no_main]

use turnwire_fuzz::{InputFile, accepted};
use turnwire_submissions::{Class, Commands, parse_player};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let manifest = InputFile::new("turnwire.toml", bytes);
    let class = Class::of_one(manifest.folder.path()).unwrap();
    let work = tempfile::tempdir().unwrap();
    let copy = work.path().join("copy");

    // Whatever a student writes, it must not stop the grading of the others.
    let prepared = class.submissions[0].prepare(&Commands::default(), &copy, work.path()).unwrap();
    if let Some(prepared) = accepted(prepared) {
        assert_eq!(parse_player(&prepared.player.to_string()).unwrap(), prepared.player);
    }
});
