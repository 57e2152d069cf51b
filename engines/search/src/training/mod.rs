//! Training the evaluation network from nothing but the rules.
//!
//! In each generation the network plays itself, and is then trained on the latest games. The same
//! seed gives the same weights, on any number of threads and however often the run is resumed.

mod checkpoint;
mod game_record;
mod run;
mod self_play;
mod trainer;

pub use run::{Generation, Training, TrainingRun};
