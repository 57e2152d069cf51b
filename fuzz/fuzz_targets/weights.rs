//! An input damages a weights file. One that is accepted can be written again, and can choose a move.

#![no_main]

use std::path::Path;
use std::sync::LazyLock;

use libfuzzer_sys::arbitrary::{self, Arbitrary};
use turnwire_core::{Budget, Catalog, EngineSpec, SearchLimits, Stepwise};
use turnwire_fuzz::{Damage, InputFile, accepted};
use turnwire_search::{Architecture, BLOCK_SIZE, Weights, game_of_weights};

const NODES: u64 = 20;
/// Santorini's engine needs no network until both players have placed their workers.
const SETUP_MOVES: usize = 2;

static PARCHEESI: LazyLock<SoundFiles> = LazyLock::new(|| {
    let bare = include_bytes!("../../engines/parcheesi/src/lower_levels.bin");
    SoundFiles::new(turnwire_parcheesi_engine::training().architecture(), bare)
});
static SANTORINI: LazyLock<SoundFiles> = LazyLock::new(|| {
    let bare = include_bytes!("../../engines/santorini/src/lower_levels.bin");
    SoundFiles::new(turnwire_santorini_engine::training().architecture(), bare)
});
static TABLUT: LazyLock<SoundFiles> = LazyLock::new(|| {
    let bare = include_bytes!("../../engines/tablut/src/lower_levels.bin");
    SoundFiles::new(turnwire_tablut_engine::training().architecture(), bare)
});

/// One game's weights in each format.
struct SoundFiles {
    architecture: &'static Architecture,
    current: Vec<u8>,
    /// The first release's format, which has only numbers.
    bare: &'static [u8],
}

#[derive(Arbitrary, Debug)]
enum Input {
    Current(Damage),
    /// Each of these overwrites a part of the file.
    Bare(Vec<Overwrite>),
}

#[derive(Arbitrary, Debug)]
struct Overwrite {
    /// Counted from the end of the file, where the small layers are.
    first_word: u32,
    words: u16,
    value: [u8; 4],
}

libfuzzer_sys::fuzz_target!(|input: (u8, Input)| {
    let (game, input) = input;
    match game % 3 {
        0 => check(&input, &PARCHEESI, turnwire_parcheesi_engine::catalog),
        1 => check(&input, &SANTORINI, || turnwire_santorini_engine::catalog(Path::new(""))),
        _ => check(&input, &TABLUT, turnwire_tablut_engine::catalog),
    }
});

impl SoundFiles {
    fn new(architecture: &'static Architecture, bare: &'static [u8]) -> Self {
        Self { architecture, current: Weights::random(architecture, BLOCK_SIZE, 1).to_file(), bare }
    }

    fn damaged_by(&self, input: &Input) -> Vec<u8> {
        let overwrites = match input {
            Input::Current(damage) => return damage.apply_to(&self.current),
            Input::Bare(overwrites) => overwrites,
        };
        let mut file = self.bare.to_vec();
        let (words, _) = file.as_chunks_mut();
        for overwrite in overwrites {
            let end = words.len() - overwrite.first_word as usize % words.len();
            words[end.saturating_sub(overwrite.words.into())..end].fill(overwrite.value);
        }
        file
    }
}

fn check<G: Stepwise>(input: &Input, sound: &SoundFiles, catalog: fn() -> Catalog<G>) {
    let file = InputFile::new("weights.bin", &sound.damaged_by(input));
    let game = accepted(game_of_weights(&file.path));
    let Some(weights) = accepted(Weights::read(sound.architecture, &file.path)) else {
        assert!(!matches!(input, Input::Current(damage) if damage.changes_only_numbers()));
        return;
    };
    assert_eq!(game.unwrap(), G::NAME);
    let written = weights.to_file();
    assert!(Weights::built_in(sound.architecture, &written).to_file() == written);

    let mut position = G::opening(0);
    for _ in 0..SETUP_MOVES {
        let fallback = G::fallback(&G::situation(&position));
        G::play(&mut position, &fallback).unwrap();
    }
    let mut spec = EngineSpec::named("best");
    spec.options.weights = Some(file.path.clone());
    let engine = catalog().load(&spec).unwrap();
    let limits = SearchLimits::new(Budget::of_nodes(NODES));
    let chosen = engine.choose(&G::situation(&position), &limits);
    assert!(G::after(&position, &chosen).is_ok());
}
