//! The search, the network and the training that Turnwire's engines share.
//!
//! Every game evaluates positions with a [`Network`], and trains it by being [`Trainable`]. A game
//! for two players with no chance implements [`Node`]. It then gets a selective alpha-beta search
//! ([`Searcher`]), and its training ready made ([`TwoPlayerTraining`]).
//!
//! This crate is internal, and any release may change it. Build on `turnwire` instead.

mod analysis;
mod evaluator;
mod files;
mod instructions;
mod level;
mod margins;
mod measure;
mod moves;
mod network;
mod node;
mod openings;
mod parallel;
mod score;
mod search;
mod symmetry;
#[cfg(feature = "testing")]
pub mod testing;
mod training;
mod tuning;

pub use analysis::{Analysis, Variation};
pub use files::{Example, Examples, FileError, game_of_bare_weights, game_of_weights};
pub use instructions::Instructions;
pub use level::Level;
pub use margins::{AdjustableMargin, MarginError, set_margins};
pub use measure::Speed;
pub use network::{Accumulator, Architecture, BLOCK_SIZE, InputCount, MAX_WIDTH, Network, Weights};
pub use node::{HISTORY_SIZE, LegalMove, MAX_MOVES, MoveKind, Node, PackedMove, hash_words};
pub use openings::Balance;
pub use parallel::parallel_map;
pub use score::Score;
pub use search::{Root, RootMove, SearchResult, Searcher};
pub use symmetry::{SYMMETRIES, apply_symmetry};
pub use training::{
    LearningPlan, Losses, Sample, SelfPlayOptions, Trainable, TrainingDefaults, TwoPlayerTraining,
    learn, measure_losses, play_games, play_test_match,
};
pub use tuning::{PolicyTuning, Pruning, Reduction, Tuning};
