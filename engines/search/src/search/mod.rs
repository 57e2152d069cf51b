//! The alpha-beta search.
//!
//! `searcher` starts the threads. Each thread runs `deepening` over the moves at the root, which
//! calls `alpha_beta` for the tree below each move.

mod alpha_beta;
mod correction;
mod deepening;
mod history;
mod idle_tables;
mod move_picker;
mod root;
mod searcher;
mod transposition_table;
mod window;

pub(crate) use idle_tables::SearchTables;
pub(crate) use root::DEFAULT_MAX_DEPTH;
pub use root::{Root, RootMove, SearchResult};
pub use searcher::Searcher;
