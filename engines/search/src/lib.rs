//! What Turnwire's engines share. For two players and no chance: a selective alpha-beta search, its
//! integer network, and their training by self-play. For four players and dice: [`chances`].
//!
//! This crate is internal, and any release may change it. Build on `turnwire` instead.

mod adam;
mod analysis;
pub mod chances;
mod evaluation;
mod instructions;
mod level;
mod measure;
mod node;
mod parallel;
mod score;
mod search;
mod symmetry;
#[cfg(feature = "testing")]
pub mod testing;
mod training;

pub use adam::falling_rate;
pub use analysis::{Analysis, Variation};
pub use evaluation::Weights;
pub use instructions::Instructions;
pub use level::Level;
pub use measure::Speed;
pub use node::{Kind, MOTIFS, Node, Step, fingerprint};
pub use parallel::thread_pool;
pub use score::Score;
pub use search::{Found, Line, Pruning, Reduction, Root, Searcher, Tuning};
pub use symmetry::reflect;
pub use training::{Generation, Training, TrainingRun};
