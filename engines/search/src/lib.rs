//! The search, networks and training that Turnwire's engines share.
//!
//! A game for two players with no chance implements [`Node`]. It then gets a selective alpha-beta
//! search ([`Searcher`]), an integer network that evaluates positions ([`Weights`]), and training
//! by self-play ([`Training`]). A game for four players with dice uses [`chances`].
//!
//! This crate is internal, and any release may change it. Build on `turnwire` instead.

mod adam;
mod analysis;
pub mod chances;
mod evaluation;
mod instructions;
mod level;
mod margins;
mod measure;
mod moves;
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
mod weights_file;

pub use adam::cosine_annealing;
pub use analysis::{Analysis, Variation};
pub use evaluation::Weights;
pub use instructions::Instructions;
pub use level::Level;
pub use margins::{AdjustableMargin, MarginError, set_margins};
pub use measure::Speed;
pub use node::{HISTORY_SIZE, LegalMove, MoveKind, Node, PackedMove, hash_words};
pub use openings::Balance;
pub use parallel::{parallel_map, thread_pool};
pub use score::Score;
pub use search::{Root, RootMove, SearchResult, Searcher};
pub use symmetry::{SYMMETRIES, apply_symmetry};
pub use training::{Generation, Training, TrainingRun};
pub use tuning::{Pruning, Reduction, Tuning};
pub use weights_file::{FileLayout, WeightsError, game_of_weights};
