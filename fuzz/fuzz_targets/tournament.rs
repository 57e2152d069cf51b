//! An input is a tournament file, and each string in it may be a player. Nothing is played.

#![no_main]

use turnwire_competition::tournament::TournamentFile;
use turnwire_fuzz::{InputFile, accepted};
use turnwire_referee::PlayerSpec;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let input = InputFile::new("cup.toml", bytes);
    if let Some(file) = accepted(TournamentFile::read(&input.path)) {
        assert!(file.sandbox().hidden.contains(&input.path));
        accepted(file.check_can_split(2));
        accepted::<()>(Err(file.unknown_game(&["tablut"])));
    }

    // The store keeps each player as text, so that text must mean the same player.
    for text in String::from_utf8_lossy(bytes).split('"') {
        if let Some(player) = accepted(text.parse::<PlayerSpec>()) {
            let written = player.to_string();
            assert_eq!(written.parse::<PlayerSpec>().unwrap().to_string(), written);
        }
    }
});
