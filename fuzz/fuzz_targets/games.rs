//! An input damages a file of self-play games. What is accepted must fit the network that learns it.

#![no_main]

use std::sync::{Arc, LazyLock};

use turnwire_fuzz::{Damage, InputFile, accepted};
use turnwire_search::{
    Architecture, BLOCK_SIZE, Examples, Network, Sample, SelfPlayOptions, Trainable, Weights,
    play_games,
};

/// With few examples in a file, each change is likely to meet an earlier one.
const EXAMPLES_PER_FILE: usize = 4;
/// A file that has been made longer has only zeros after its first examples.
const MAX_UNPACKED_EXAMPLES: usize = 2 * EXAMPLES_PER_FILE;
const TRAININGS: [fn() -> Box<dyn Trainable>; 3] = [
    turnwire_parcheesi_engine::training,
    turnwire_santorini_engine::training,
    turnwire_tablut_engine::training,
];

static SOUND_FILES: LazyLock<[Vec<u8>; 3]> =
    LazyLock::new(|| TRAININGS.map(|training| sound_file(&*training())));

libfuzzer_sys::fuzz_target!(|input: (u8, u32, Damage)| {
    let (game, symmetry, damage) = input;
    let game = usize::from(game) % TRAININGS.len();
    let training = TRAININGS[game]();
    let architecture = training.architecture();

    let file = InputFile::new("games.bin", &damage.apply_to(&SOUND_FILES[game]));
    let Some(examples) = accepted(Examples::read(architecture.game, &file.path)) else {
        assert!(!damage.changes_only_numbers());
        return;
    };
    let copy = InputFile::new("games.bin", &examples.to_file(architecture.game));
    assert_eq!(Examples::read(architecture.game, &copy.path).unwrap(), examples);

    for example in examples.0.iter().take(MAX_UNPACKED_EXAMPLES) {
        let mut sample = Sample::default();
        if training.unpack(example, symmetry, &mut sample).is_some() {
            check_sample(&sample, architecture);
        }
    }
});

/// A file with some positions from all parts of one game.
fn sound_file(training: &dyn Trainable) -> Vec<u8> {
    let architecture = training.architecture();
    let network = Arc::new(Network::new(&Weights::random(architecture, BLOCK_SIZE, 1)));
    let options = SelfPlayOptions { nodes: 20, is_network_new: true };
    let Examples(all) = play_games(training, &network, 1, 0..1, options, 1);
    let step = all.len().div_ceil(EXAMPLES_PER_FILE);
    Examples(all.into_iter().step_by(step).collect()).to_file(architecture.game)
}

fn check_sample(sample: &Sample, architecture: &Architecture) {
    assert!(sample.head < architecture.heads);
    for input in &sample.inputs {
        assert!(usize::from(input.input) < architecture.inputs);
    }
    for &key in sample.moves.as_flattened() {
        assert!(usize::from(key) < architecture.policy_keys);
    }
}
