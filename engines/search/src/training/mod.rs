//! Training a network from nothing but the rules.
//!
//! There are two steps. [`play_games`] has a network play itself, which gives examples. [`learn`]
//! then fits a network to examples. Each gives the same result for the same seed, on any number of
//! threads.

mod adam;
mod backpropagation;
mod learning;
mod self_play;
mod trainable;
mod two_players;

#[cfg(feature = "testing")]
pub(crate) use backpropagation::Backpropagation;
pub use learning::{LearningPlan, Losses, learn, measure_losses};
pub use trainable::{
    Sample, SelfPlayOptions, Trainable, TrainingDefaults, play_games, play_test_match,
};
pub use two_players::TwoPlayerTraining;
